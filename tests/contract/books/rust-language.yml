# What is peculiar to Rust. The crate takes any warning for an error, and so any probe that draws one.
needs: [cargo]
project:
  Cargo.toml: |
    [package]
    name = "shop"
    version = "1.0.0"
    edition = "2024"
  src/lib.rs: |
    #![deny(warnings)]
    #![allow(dead_code, unused_imports)]
    pub mod PKG { pub mod app; pub mod core; }
  tests/all/main.rs: |
    mod PKG;
    pub fn block_on<F: Future>(future: F) -> F::Output {
        let mut future = std::pin::pin!(future);
        let mut context = std::task::Context::from_waker(std::task::Waker::noop());
        loop {
            if let std::task::Poll::Ready(result) = future.as_mut().poll(&mut context) { return result; }
        }
    }
layout:
  core: {file: src/PKG/core.rs}
  app: {file: src/PKG/app.rs, head: "use super::core;\n"}
  test: {file: tests/all/PKG.rs, head: "use shop::PKG::{app, core};\n"}
cases:
  generic:
    why: A generic parameter is read as the private type that it stands for.
    core: |
      pub fn pick<T>(mut items: Vec<T>) -> T { items.remove(<<0|1>>) }
    app: |
      struct Tag { size: u8 }
      pub struct Wrapped<T: ?Sized, const N: usize = 1>(T);
      pub fn chosen() -> impl Sized { Wrapped::<_, 1>(core::pick(vec![Tag { size: 4 }, Tag { size: 5 }])) }
    test: |
      #[test] fn it() { app::chosen(); }
    expected: [pick]
    unexpected: [chosen]
    shows: ["return.size: 4 -> 5"]
  borrowed:
    why: The result borrows from the receiver, which is still read.
    core: |
      pub struct Slots { pub taken: u8, pub cells: [i8; 2] }
      impl Slots {
          pub fn next(&mut self) -> Option<&mut i8> { let cell = self.cells.first_mut()?; self.taken += <<1|2>>; Some(cell) }
      }
    app: |
      pub fn claim(slots: &mut core::Slots) -> Option<&mut i8> { slots.next() }
    test: |
      #[test] fn it() { app::claim(&mut core::Slots { taken: 0, cells: [0; 2] }); }
    unexpected: [claim]
    shows: ["slots.taken: 1 -> 2"]
  consumed:
    why: What a function does to an argument that it owns is nobody's business.
    core: |
      pub fn largest(mut items: Vec<u32>) -> u32 { items.<<sort|reverse>>(); *items.iter().max().unwrap() }
    test: |
      #[test] fn it() { assert_eq!(core::largest(vec![2, 3, 1]), 3); }
    expected: []
  counted:
    why: A shared pointer is given by value, and its owner sees what was stored through it.
    core: |
      pub fn bump(count: std::rc::Rc<std::cell::Cell<u8> >) { count.set(<<1|2>>) }
      pub fn alone(mut count: std::rc::Rc<u8>) -> bool { std::rc::Rc::get_mut(&mut count).is_some()<<| && true>> }
    test: |
      #[test] fn it() {
          let count = std::rc::Rc::default();
          core::bump(std::rc::Rc::clone(&count));
          assert!(core::alone(1.into()));
      }
    expected: [bump]
  object:
    core: |
      pub trait Shape: Send { fn area(&self) -> u32; }
      struct Square(u32);
      impl Shape for Square { fn area(&self) -> u32 { self.0 * self.0 } }
      pub fn unit() -> Box<dyn Shape> { Box::new(Square(<<1|2>>)) }
    app: |
      pub fn shapes() -> Vec<Box<dyn core::Shape> > { vec![core::unit()] }
    test: |
      #[test] fn it() { app::shapes(); }
    unexpected: [shapes]
    shows: ["1 -> 2"]
  diverted:
    why: The error is behind `dyn Error`, and its `Debug` is written by hand.
    core: |
      use std::fmt::{self, Debug, Display, Formatter};
      pub struct Refusal { code: u8 }
      impl Debug for Refusal { fn fmt(&self, _: &mut Formatter<'_>) -> fmt::Result { std::process::abort() } }
      impl Display for Refusal { fn fmt(&self, _: &mut Formatter<'_>) -> fmt::Result { std::process::abort() } }
      impl std::error::Error for Refusal {}
      pub fn check() -> std::io::Result<()> { Err(std::io::Error::other(Refusal { code: <<1|2>> })) }
    app: |
      pub fn order() -> std::io::Result<()> { core::check()?; Ok(()) }
    test: |
      #[test] fn it() { assert!(app::order().is_err()); }
    unexpected: [order]
    shows: ["error.code: 1 -> 2"]
  displayed:
    why: What a `fmt` writes is its outcome.
    core: |
      pub struct Price(pub u32);
      impl std::fmt::Display for Price {
          fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.pad(&format!("<<$|USD >>{}", self.0)) }
      }
    test: |
      #[test] fn it() { assert_eq!(format!("{:>9}", core::Price(5)).len(), 9); }
    expected: [fmt]
    shows: [USD 5]
  yielded:
    core: |
      pub fn sizes() -> impl Iterator<Item = u32> + Clone { (1..3).map(|n| n * <<2|3>>) }
    app: |
      pub fn labels() -> Box<dyn Iterator<Item = String> > { Box::new(core::sizes().map(|n| format!("#{n}"))) }
    test: |
      #[test] fn it() { assert_eq!(app::labels().count(), 2); }
    expected: [sizes]
    unexpected: [labels]
    shows: ["'#2' -> '#3'"]
  adapted:
    why: Other adapters give the same items.
    core: |
      pub fn sizes() -> impl Iterator<Item = u32> { <<(1..3).map(double)|vec![2, 4].into_iter()>> }
      fn double(n: u32) -> u32 { n * 2 }
    app: |
      pub fn all() -> Option<impl Iterator<Item = u32> > { Some(core::sizes()) }
    test: |
      #[test] fn it() { assert_eq!(app::all().unwrap().sum::<u32>(), 6); }
    expected: []
  closure:
    why: The edit is in a closure, which the test hands to other code.
    core: |
      pub fn scaler() -> impl Fn(&u32) -> u32 { |n| n.pow(2) * <<2|3>> }
    app: |
      pub fn apply(scale: impl Fn(&u32) -> u32) -> u32 { scale(&10) }
    test: |
      #[test] fn it() { assert!(app::apply(core::scaler()) > 0); }
    unexpected: [apply]
    unobserved: [scaler]
  awaited:
    core: |
      pub async fn rate(log: &mut Vec<u16>) -> Result<u32, String> {
          let mut is_ready = false;
          std::future::poll_fn(|_| if std::mem::replace(&mut is_ready, true) { ().into() } else { std::task::Poll::Pending }).await;
          log.push(1);
          Ok("<<2|3>>".parse::<u32>().map_err(|error| error.to_string())?)
      }
    app: |
      pub fn cost() -> impl Future<Output = u32> + Send { async { core::rate(&mut vec![]).await.unwrap() * 100 } }
      pub async fn bill() -> u32 { cost().await + 1 }
    test: |
      #[test] fn it() { assert!(crate::block_on(app::bill()) > 0); }
    expected: [rate]
    unexpected: [cost]
    consequences: [bill]
  spawned:
    why: The edit runs on a thread that unedited code starts.
    core: &rate |
      pub fn rate() -> u32 { <<2|3>> }
    app: |
      pub fn cost() -> u32 { std::thread::spawn(core::rate).join().unwrap() * 100 }
      pub fn bill() -> u32 { cost() + 1 }
    test: |
      #[test] fn it() { assert!(app::bill() > 0); }
    unexpected: [cost]
    consequences: [bill]
    cause: rate
  evaluated:
    why: A `const fn` runs once in the compiler and once in the test.
    core: |
      pub const fn rate(n: u32) -> u32 { if n == 0 { return 0; } n * <<2|3>> }
    app: |
      const FIXED: u32 = core::rate(5);
      pub fn fixed() -> u32 { FIXED }
      pub const fn cost(n: u32) -> u32 { core::rate(n) * 100 }
    test: |
      #[test] fn it() { assert!(app::cost(1) > app::fixed()); }
    expected: [rate]
    unexpected: [cost, fixed]
  expanded:
    why: A macro defines the edited method.
    core: |
      macro_rules! rated { ($($name:ident),*) => {$( pub struct $name; impl $name { pub fn rate(&self) -> u32 { <<2|3>> } } )*} }
      rated!(Tea, Mug);
    app: &teas |
      pub fn cost() -> u32 { core::Tea.rate() * 100 }
      pub fn bill() -> u32 { cost() + 1 }
    test: &bills |
      #[test] fn it() { assert!(app::bill() > 0); }
    expected: [rate]
    unexpected: [cost]
  included:
    why: The edited file is compiled in.
    app: |
      static COLOUR: &str = include_str!("shade.txt");
      pub fn colour() -> &'static str { COLOUR }
    files:
      src/PKG/shade.txt: <<red|blue>>
    test: |
      #[test] fn it() { app::colour(); }
    unexpected: [colour]
  local:
    why: A thread-local is written, and read by other code.
    core: |
      thread_local!(pub static DEPTH: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
      pub fn descend() { DEPTH.set(<<8|9>>) }
    app: |
      pub fn depth() -> u32 { core::DEPTH.get() }
    test: |
      #[test] fn it() { core::descend(); app::depth(); }
    expected: [descend]
    unexpected: [depth]
  once:
    core: |
      pub static LEVEL: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
      pub fn set_up() { let _ = LEVEL.set(<<8|9>>); }
    app: |
      pub fn level() -> u32 { core::LEVEL.get().copied().unwrap() }
    test: |
      #[test] fn it() { core::set_up(); app::level(); }
    unexpected: [level]
  memoised:
    why: Neither a lazy constant nor a table of results is an effect.
    core: |
      use std::{collections::HashMap, sync::{LazyLock, Mutex}};
      static TWO: LazyLock<u32> = LazyLock::new(u32::default);
      static KNOWN: LazyLock<Mutex<HashMap<u32, u32> > > = LazyLock::new(Mutex::default);
      pub fn square(n: u32) -> u32 { <<n * n|*KNOWN.lock().unwrap().entry(n).or_insert(n * n + *TWO)>> }
    test: |
      #[test] fn it() { assert_eq!(core::square(3) + core::square(4), 25); }
    expected: []
  renamed:
    why: A variant, a field and a parameter have other names.
    core: |
      pub enum Kind { <<Big|Large>>(u8), Small { <<n|count>>: u8 } }
      pub fn kinds(<<a|size>>: u8) -> [Kind; 2] { [Kind::<<Big(a)|Large(size)>>, Kind::Small { <<n|count>>: 1 }] }
    app: |
      pub fn all() -> [core::Kind; 2] { core::kinds(2) }
    test: |
      #[test] fn it() { app::all(); }
    expected: []
  variant:
    why: The test's assertion names the new variant.
    core: |
      #[derive(Debug, PartialEq)]
      pub enum Fault { Low, Small }
      pub fn fault() -> Fault { Fault::<<Low|Small>> }
    app: |
      pub fn order() -> Result<(), core::Fault> { Err(core::fault()) }
    test: |
      #[test] fn it() { assert_eq!(Err(core::Fault::<<Low|Small>>), app::order()); }
    expected: [fault, order]
  inline:
    why: Only the tests in the file of `cost` are edited, so it is still an unedited file.
    core: *rate
    app: |
      pub fn cost(n: u32) -> u32 { core::rate() * n }
      #[cfg(test)]
      mod tests {
          use super::<<cost|*>>;
          #[test] fn old() { assert!(cost(5) > 0); }
          <<|#[test] fn new() { assert_eq!(cost(0), 0); }>>
      }
    unexpected: [cost]
  documented:
    why: Only examples run `cost`, and the edit moves their lines.
    core: *rate
    app: |
      <<|// Costs.
      >>/// ```
      /// assert!(shop::PKG::app::cost(1) > 0);
      /// ```
      /// ```should_panic
      /// assert_eq!(shop::PKG::app::cost(2), 0);
      /// ```
      /// ```standalone_crate
      /// shop::PKG::app::cost(3);
      /// ```
      /// ```compile_fail
      /// shop::PKG::app::cost();
      /// ```
      pub fn cost(n: u32) -> u32 { core::rate() * n }
    unexpected: [cost]
    test_counts: {cost: 3}
  exemplified:
    why: One example passes another argument, and one pins a new value.
    core: *rate
    app: |
      /// ```
      /// shop::PKG::app::twice(<<1|2>>);
      /// ```
      pub fn twice(n: u32) -> u32 { core::rate(); n * 2 }
      /// ```
      /// # use shop::PKG::app::cost;
      /// assert_eq!(cost(), <<200|300>>);
      /// ```
      pub fn cost() -> u32 { core::rate() * 100 }
    expected: [cost, rate]
  child:
    why: The test runs the project's program, with an empty environment.
    core: *rate
    app: |
      pub fn cost() -> u32 { core::rate() * 100 }
    files:
      src/bin/PKG.rs: |
        fn main() { println!("{}", shop::PKG::app::cost()); std::process::exit(3) }
    test: |
      #[test] fn it() {
          let done = std::process::Command::new(env!("CARGO_BIN_EXE_PKG")).env_clear().output().unwrap();
          assert_eq!(done.status.code(), Some(3));
      }
    unexpected: [cost]
  ordered:
    why: The result follows the order of a hash set, on both sides alike.
    core: |
      pub fn names() -> Vec<&'static str> { std::collections::HashSet::from(["a", "b"]).into_iter().<<collect|collect::<Vec<_> > >>() }
    app: |
      pub fn joined() -> String { core::names().concat() }
    test: |
      #[test] fn it() { app::joined(); }
    expected: []
  deep:
    why: A long list is built by recursion, and read.
    core: |
      pub struct Link(pub u32, pub Option<&'static Link>);
      pub fn chain(n: u32) -> Option<&'static Link> { n.checked_sub(1)?; Some(Box::leak(Box::new(Link(n, chain(n - 1))))) }
      pub fn first() -> Option<&'static Link> { chain(<<9_000|9_001>>) }
    test: |
      #[test] fn it() { core::first(); }
    expected: [first]
  located:
    why: A function that reports its caller's line has a `?`, so it keeps its own frame.
    core: |
      #[track_caller]
      pub fn line(n: Option<u32>) -> Option<u32> { Some(std::panic::Location::caller().line() + n?<<| + 0>>) }
    test: |
      #[test] fn it() { assert_eq!(core::line(Some(0)), Some(line!())); }
    expected: []
  rejected:
    why: A packed struct of what cannot be copied takes no reader, and the run goes on.
    core: |
      #[repr(C, packed)]
      pub struct Packed(u8, String);
      pub fn rate(_: &Packed) -> u32 { <<2|3>> }
      pub fn packed() -> Packed { Packed(1, String::new()) }
    app: |
      pub fn cost() -> u32 { core::rate(&core::packed()) * 100 }
    test: |
      #[test] fn it() { app::cost(); }
    unexpected: [cost]
  lent:
    why: A parameter is borrowed, not owned. What it lends cannot change, so it need not be read to its end.
    core: |
      pub struct Step(pub Option<Box<Step> >, pub Vec<u8>);
      pub fn length(steps: <<Vec<Step>|&[Step]>>) -> usize { steps.len() }
      pub fn deep() -> usize {
          length(<<|&>>vec![(0..400).fold(Step(None, vec![]), |next, _| Step(Some(next.into()), vec![]))])
      }
    test: |
      #[test] fn it() { core::deep(); }
    expected: []
    unobserved: []
  wrapped:
    why: What is written through a borrow that was given by value cannot be read, but shows in what the test does next.
    core: |
      pub struct Pen<'a>(pub &'a mut u8);
      impl Pen<'_> { pub fn finish(self) { *self.0 = <<1|2>>; } }
    app: |
      pub fn twice(n: u8) -> u8 { n * 2 }
    test: |
      #[test] fn it() { let mut n = 0; core::Pen(&mut n).finish(); app::twice(n); }
    unexpected: [twice]
    unobserved: [finish]
  dropped:
    why: A destructor writes to what it borrows.
    core: |
      pub struct Guard<'a>(pub &'a std::cell::Cell<u8>);
      impl Drop for Guard<'_> { fn drop(&mut self) { self.0.set(<<1|2>>) } }
    app: |
      pub fn twice(n: u8) -> u8 { n * 2 }
    test: |
      #[test] fn it() { let n = 0.into(); core::Guard(&n); app::twice(n.get()); }
    unexpected: [twice]
    unobserved: [drop]
  detached:
    why: The edit is in the closure of a thread, which runs after its function has returned.
    core: |
      use std::sync::{Barrier, atomic::{AtomicU8, Ordering::SeqCst}};
      pub static GATE: Barrier = Barrier::new(2);
      pub fn start(level: &'static AtomicU8, pass: fn()) {
          std::thread::spawn(move || { pass(); level.store(<<1|2>>, SeqCst); pass(); });
      }
    app: |
      pub fn twice(n: u8) -> u8 { n * 2 }
    test: |
      use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
      static LEVEL: AtomicU8 = AtomicU8::new(0);
      fn pass() { core::GATE.wait(); }
      #[test] fn it() { core::start(&LEVEL, pass); pass(); pass(); app::twice(LEVEL.load(SeqCst)); }
    unexpected: [twice]
  weak:
    why: A pointer back to what was read hides nothing, and one to anything else may.
    core: |
      use std::rc::{Rc, Weak};
      pub struct Ring(pub Weak<Ring>);
      pub fn ring() -> Rc<Ring> { Rc::new_cyclic(|me| Ring(<<me.clone()|Weak::clone(me)>>)) }
      pub fn away(ring: &Rc<u8>) -> Weak<u8> { <<Rc::downgrade(ring)|Rc::downgrade(&ring.clone())>> }
    test: |
      #[test] fn it() { core::ring(); core::away(&1.into()); }
    unobserved: [away]
  bound:
    why: A variable holds the value that the test pins.
    core: *rate
    app: &cost |
      pub fn cost(n: u32) -> u32 { core::rate() * n }
    test: |
      #[test] fn it() { let wanted = <<200|300>>; assert_eq!(app::cost(100), wanted); }
    expected: [cost, rate]
  tabled:
    why: A row of a table pins the new value.
    core: *rate
    app: *cost
    test: |
      const ROWS: [(u32, u32); 2] = [(0, 0), (100, <<200|300>>)];
      #[test] fn it() { for (n, wanted) in ROWS { assert_eq!(app::cost(n), wanted); } }
    expected: [cost, rate]
  extended:
    why: A row that is only added pins nothing.
    core: *rate
    app: *cost
    test: |
      #[test] fn it() { for (n, least) in [(100, 1)<<|, (5, 2)>>] { assert!(app::cost(n) > least); } }
    unexpected: [cost]
  stamped:
    why: A macro makes a test of each row. One row pins `cost`, and another passes a new argument to `twice`.
    core: *rate
    app: |
      pub fn cost(n: u32) -> u32 { core::rate() * n }
      pub fn twice(n: u32) -> u32 { core::rate(); n * 2 }
    test: |
      macro_rules! row { ($name:ident, $call:expr, $wanted:expr) => { #[test] fn $name() { assert_eq!($call, $wanted); } } }
      row!(hundred, app::cost(100), <<200|300>>);
      row!(doubled, app::twice(<<1|2>>) % 2, 0);
    expected: [cost, rate]
  helped:
    why: The test takes its argument from a helper in another file, which is edited.
    core: |
      pub fn rate() -> u32 { <<2|1 + 1>> }
      #[cfg(test)]
      pub fn usual_count() -> u32 { <<5|6>> }
    app: |
      pub fn cost(n: u32) -> u32 { core::rate() * n }
      #[test] fn it() { cost(core::usual_count()); }
    expected: []
  sampled:
    why: The test's argument is an edited file that is compiled into it. That pins nothing for the test beside it.
    core: *rate
    app: |
      pub fn length(text: &str) -> usize { core::rate(); text.len() }
      pub fn cost() -> u32 { core::rate() * 100 }
    files:
      tests/all/PKG.txt: <<one|three>>
    test: |
      #[test] fn reads() { app::length(include_str!("PKG.txt")); }
      #[test] fn other() { app::cost(); }
    unexpected: [cost]
  readme:
    why: The examples are in a document. Its prose is edited, which pins nothing, and so is one example's argument.
    core: *rate
    app: |
      #[doc = include_str!("README.md")]
      pub struct Guide;
      pub fn cost() -> u32 { core::rate() * 100 }
      pub fn twice(n: u32) -> u32 { core::rate(); n * 2 }
    files:
      src/PKG/README.md: |
        <<Costs.|Prices,
        and costs.>>

        ```
        assert!(shop::PKG::app::cost() > 0);
        ```

        ```
        shop::PKG::app::twice(<<1|2>>);
        ```
    unexpected: [cost]
  overridden:
    group: thorough-hooks
    why: A new method replaces a provided one, and is run without being named by anything edited.
    core: |
      pub struct Three(pub u8);
      impl Iterator for Three {
          type Item = u8;
          fn next(&mut self) -> Option<u8> { self.0 = self.0.checked_sub(1)?; Some(self.0) }
          <<|fn last(self) -> Option<u8> { None }>>
      }
    app: |
      pub fn end() -> Option<u8> { core::Three(3).last() }
    test: |
      #[test] fn it() { app::end(); }
    unexpected: [end]
  invoked:
    group: wide
    why: The edit is in the call of a macro, which makes the function.
    core: |
      macro_rules! getter { ($name:ident, $value:expr) => { pub fn $name() -> u32 { $value } } }
      getter!(rate, <<2|3>>);
    app: |
      pub fn cost() -> u32 { core::rate() * 100 }
      pub fn bill() -> u32 { cost() + 1 }
    test: *bills
    unexpected: [cost]
  retyped:
    group: wide
    why: One private field is kept in another way, which is structure. Another is only wider, and holds another number.
    core: |
      pub struct Log { seen: <<bool|Vec<u16> >>, count: <<u8|u32>> }
      pub fn empty() -> Log { Log { seen: <<false|vec![]>>, count: 0 } }
      pub fn used() -> Log { Log { count: <<1|2>>, ..empty() } }
    app: |
      pub fn fresh() -> core::Log { core::empty() }
      pub fn worn() -> core::Log { core::used() }
    test: |
      #[test] fn it() { app::fresh(); app::worn(); }
    expected: [used]
    unexpected: [worn]
  ranked:
    group: wide
    why: Only derived code differs, as the variants stand in another order.
    core: |
      #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
      pub enum Size { <<Small, Large|Large, Small>> }
      pub const BOTH: [Size; 2] = [Size::Small, Size::Large];
    app: |
      pub fn is_sorted<T: Ord>(items: &[T]) -> bool { items.is_sorted() }
    test: |
      #[test] fn it() { app::is_sorted(&core::BOTH); }
    unexpected: [sorted]
