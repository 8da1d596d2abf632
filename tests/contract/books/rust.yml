needs: [cargo]
project:
  Cargo.toml: |
    [package]
    name = "shop"
    version = "1.0.0"
    edition = "2021"
  src/lib.rs: |
    pub mod PKG { pub mod app; pub mod core; }
  tests/all/main.rs: |
    mod PKG;
layout:
  core: {file: src/PKG/core.rs}
  app: {file: src/PKG/app.rs, head: "use super::core;\n"}
  test: {file: tests/all/PKG.rs, head: "use shop::PKG::{app, core};\n"}
cases:
  returned:
    core: &rate |
      pub fn rate() -> u32 { <<2|3>> }
    app: |
      pub fn cost() -> u32 { core::rate() * 100 }
      pub fn bill() -> u32 { cost() + 1 }
    test: |
      #[test] fn positive() { assert!(app::bill() > 0); }
      #[test] fn bounded() { assert!(app::bill() < 1000); }
  absorbed:
    core: *rate
    app: |
      pub fn cost() -> bool { core::rate() > 0 }
    test: |
      #[test] fn it() { assert!(app::cost()); }
  refactored:
    core: |
      mod tools;
      pub fn rate() -> u32 { <<tools::twice(2)|half() + half()>> }
      <<|fn half() -> u32 { tools::twice(1) }>>
    app: &cost |
      pub fn cost() -> u32 { core::rate() * 100 }
    files:
      src/PKG/core/tools.rs: |
        pub fn twice(n: u32) -> u32 { n * 2 }
    test: &costs |
      #[test] fn it() { assert!(app::cost() > 0); }
  commented:
    core: |
      <<|/// For each item.
      >>pub fn rate() -> u32 {<< 2 |
          2 // Not three.
      >>}
    app: *cost
    test: *costs
  mutated:
    core: |
      #[derive(Default)]
      pub struct Cart { weight: u32 }
      impl Cart {
          pub fn put(&mut self, grams: u32) { self.weight <<+=|=>> grams; }
      }
    app: |
      pub fn fill(cart: &mut core::Cart) { cart.put(250); cart.put(400); }
    test: |
      #[test] fn it() { app::fill(&mut core::Cart::default()); }
  failure:
    core: |
      pub fn check(_n: u32) -> Result<u32, Box<dyn std::error::Error> > { Err("too <<small|low>>")? }
    app: |
      pub fn order(n: u32) -> Result<u32, Box<dyn std::error::Error> > { Ok(core::check(n)? + 1) }
    test: |
      #[test] fn it() { assert!(app::order(0).is_err()); }
  collections:
    core: |
      pub type Stock = std::collections::HashMap<String, u32>;
      pub fn stock() -> Stock {
          ('a'..='i').map(|name| (name.to_string(), 1)).chain([("tea".into(), <<5|7>>)]).collect()
      }
    app: |
      pub fn shelf() -> Vec<core::Stock> { vec![core::stock()] }
    test: |
      #[test] fn it() { assert!(!app::shelf().is_empty()); }
  cyclic:
    core: |
      pub fn size() -> u32 { <<1|2>> }
    app: |
      use std::{cell::OnceCell, rc::Rc};
      pub struct Link { size: u32, next: OnceCell<Rc<Link> > }
      pub fn ring() -> Rc<Link> {
          let link = Rc::new(Link { size: core::size(), next: OnceCell::new() });
          let _ = link.next.set(link.clone());
          link
      }
    test: |
      #[test] fn it() { app::ring(); }
  noisy:
    core: |
      pub fn fee() -> u32 { <<311|422>> }
    app: &receipt |
      use std::hash::{BuildHasher, RandomState};
      pub struct Receipt { id: u64, at: std::time::SystemTime, due: u32 }
      pub fn receipt() -> Receipt {
          let id = RandomState::new().hash_one(std::process::id());
          Receipt { id, at: std::time::SystemTime::now(), due: 1000 + core::fee() }
      }
    test: &receipts |
      #[test] fn it() { app::receipt(); }
  random:
    core: |
      pub fn fee() -> u32 { <<311|300 + 11>> }
    app: *receipt
    test: *receipts
  secret:
    core: |
      pub fn lookup() -> String { ["violet-", "<<marmot-71|walrus-38>>"].concat() }
    app: |
      pub struct Headers { api_token: Option<String> }
      pub fn headers() -> Headers { Headers { api_token: Some(core::lookup()) } }
    test: |
      #[test] fn it() { app::headers(); }
  concurrent:
    core: *rate
    app: &cost_of |
      pub fn cost<T>(_given: T) -> u32 { core::rate() * 100 }
    test: |
      #[test] fn it() {
          std::thread::scope(|scope| (0..3).for_each(|n| drop(scope.spawn(move || app::cost(n)))));
      }
  polite:
    core: *rate
    app: *cost_of
    test: |
      use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
      static READS: AtomicU32 = AtomicU32::new(0);
      struct Touchy;
      impl std::fmt::Debug for Touchy {
          fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { READS.fetch_add(1, SeqCst); Ok(()) }
      }
      #[test] fn it() {
          app::cost((Touchy, Box::new(Touchy) as Box<dyn std::fmt::Debug>, std::num::Wrapping(Touchy)));
          assert_eq!(READS.load(SeqCst), 0);
      }
  printed:
    core: |
      pub fn greet() { print!("<<hello|goodbye>>"); }
    test: |
      #[test] fn it() { core::greet(); }
  saved:
    core: |
      mod store;
      pub fn archive(path: &std::path::Path) { store::save(path, "<<full|part>>") }
    files:
      src/PKG/core/store.rs: |
        pub fn save(path: &std::path::Path, text: &str) { std::fs::write(path, text).unwrap() }
    test: |
      #[test] fn it() { core::archive(&std::env::temp_dir().join("a.txt")); }
  widened:
    core: |
      pub struct Item { price: u32<<|, stock: u32>> }
      pub fn make() -> Item { Item { price: 5<<|, stock: 1>> } }
    app: |
      pub fn wrap() -> core::Item { core::make() }
    test: |
      #[test] fn it() { app::wrap(); }
  moved:
    core: |
      <<pub fn rate() -> u32 { 2 }|mod rates;
      pub use rates::rate;>>
    files:
      <<|src/PKG/core/rates.rs>>: |
        pub fn rate() -> u32 { 2 }
    app: *cost
    test: *costs
  pinned:
    core: *rate
    app: *cost
    test: |
      #[test] fn it() { assert_eq!(app::cost(), <<200|300>>); }
  reparameterised:
    core: |
      pub fn rate() -> u32 { <<2|1 + 1>> }
    app: |
      pub fn cost(n: u32) -> u32 { core::rate() * n }
    test: |
      #[test] fn it() { assert!(app::cost(<<5|6>>) > 0); }
  unreached:
    core: |
      pub fn rate() -> u32 { 2 }
      pub fn spare() -> u32 { <<1|2>> }
    app: *cost
    test: *costs
  constant:
    core: |
      pub const LIMIT: u32 = <<50|75>>;
    app: |
      pub fn limit() -> u32 { core::LIMIT }
    test: &limits |
      #[test] fn it() { assert!(app::limit() > 0); }
  derived:
    core: |
      pub const UNIT: u32 = <<50|75>>;
    app: |
      static DOUBLE: u32 = core::UNIT * 2;
      pub fn limit() -> u32 { DOUBLE }
    test: *limits
  remembered:
    core: |
      pub static SETTING: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
      pub fn configure() { *SETTING.lock().unwrap() = <<8|9>>; }
    app: |
      pub fn level() -> u32 { *core::SETTING.lock().unwrap() }
    test: |
      #[test] fn it() { core::configure(); assert!(app::level() > 0); }
  data:
    app: |
      pub fn colour() -> String {
          std::fs::read_to_string(format!("{}/src/PKG/{}.txt", env!("CARGO_MANIFEST_DIR"), "colour")).unwrap()
      }
      pub fn paint() -> String { colour() }
    files:
      src/PKG/colour.txt: <<red|blue>>
    test: |
      #[test] fn it() { assert!(!app::paint().is_empty()); }
  broken:
    core: *rate
    app: *cost
    test: |
      #[test] fn exact() { assert_eq!(app::cost(), 200); }
      #[test] fn loose() { assert!(app::cost() > 0); }
  crashed:
    core: |
      pub fn guard() { <<|std::process::exit(0)>> }
      pub fn rate() -> u32 { <<2|3>> }
    app: *cost
    test: |
      #[test] fn first() { core::guard(); }
      #[test] fn second() { assert!(app::cost() > 0); }
  deleted:
    core: |
      pub fn rate() -> u32 { 2 }
    app: *cost
    test: |
      #[test] fn stays() { assert!(app::cost() > 0); }
      <<#[test] fn gone() { assert!(core::rate() > 0); }|>>
