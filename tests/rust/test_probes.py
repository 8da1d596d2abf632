"""Probes change nothing that a program can see, on seeded random functions."""

import random

from tests.rust.sample import SHOP

PRELUDE = """
    use std::cell::RefCell;
    thread_local!(pub static LOG: RefCell<Vec<u32> > = RefCell::default());
    pub struct Noisy(pub u32);
    impl Drop for Noisy { fn drop(&mut self) { LOG.with_borrow_mut(|log| log.push(self.0)) } }
    macro_rules! leave { ($n:expr) => { if $n % 5 == 4 { return None; } } }
    pub fn block_on<F: std::future::Future>(future: F) -> F::Output {
        match std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
            std::task::Poll::Ready(result) => result,
            std::task::Poll::Pending => unreachable!(),
        }
    }
"""
PARAMETERS = [
    ("_: Noisy", "Noisy(#)"),
    ("a#: Noisy", "Noisy(#)"),
    ("mut a#: Noisy", "Noisy(#)"),
    ("ref a#: Noisy", "Noisy(#)"),
    ("a#: &mut Noisy", "&mut Noisy(#)"),
    ("(a#, _): (Noisy, Noisy)", "(Noisy(#), Noisy(#0))"),
    ("[_, a#]: [Noisy; 2]", "[Noisy(#), Noisy(#0)]"),
]
STATEMENTS = [
    "let _local = Noisy(#);",
    "if n % 3 == 0 { return Some(Noisy(#).0); }",
    "n.checked_sub(Noisy(#).0 % 3)?;",
    "leave!(n);",
    "let _ = (|| { return Noisy(#); })();",
    "'inner: { if n > 2 { break 'inner; } Noisy(#); }",
    "LOG.with_borrow_mut(|log| log.push(line!() - FIRST));",
]
ENDINGS = ["Some(n)", "Some(Noisy(#).0)", "match Noisy(#).0 { 0 => None, other => Some(other) }"]


def numbered(text, chance):
    return text.replace("#", str(chance.randrange(1, 10**6)))


def function_and_call(name, chance):
    pairs = [
        numbered("\0".join(each), chance).split("\0") for each in chance.choices(PARAMETERS, k=chance.randrange(4))
    ]
    body = [*chance.choices(STATEMENTS, k=chance.randrange(4)), chance.choice(ENDINGS)]
    parameters, arguments = ("".join(f", {pair[index]}" for pair in pairs) for index in (0, 1))
    is_async = chance.random() < 0.3
    lines = "\n".join(numbered(line, chance) for line in body)
    call = f"{name}(n{arguments})"
    function = f"pub {'async ' * is_async}fn {name}(n: u32{parameters}) -> Option<u32> {{\n{lines}\n}}"
    return function, f"block_on({call})" if is_async else call


def test_results_lines_and_the_order_of_drops_are_those_of_the_code_without_probes(crate):
    """The same functions stand in the product, and in the tests, where they get no probes."""
    chance = random.Random(8)
    functions, calls = zip(*(function_and_call(f"f{number}", chance) for number in range(60)), strict=True)
    steps = "\n".join(f"let result = {call}; seen.push((result, LOG.take()));" for call in calls)
    code = "\n".join([PRELUDE, "const FIRST: u32 = line!();", *functions])
    code += "\npub fn story() -> Vec<(Option<u32>, Vec<u32>)> {"
    code += f"let mut seen = vec![]; for n in 0..5 {{ {steps} }} seen }}"
    test = "\n#[test] fn same() { assert_eq!(story(), shop::costs::story()); shop::rates::rate(); }"
    run = crate.sides(SHOP | {"src/costs.rs": code, "tests/costs.rs": code + test}).compare("--exhaustive")
    assert (run.exit_code, run.members("expected"), run.tests("disturbed")) == (0, ["rate"], []), run
    assert "Not traced" not in run.stdout
