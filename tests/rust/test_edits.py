"""What an edit is taken to reach, before anything is compiled."""

import pytest

from realdiff.edits.model import Edits
from realdiff.edits.source import FilePair, add_source_edits
from realdiff.languages.instrumented.product import Product
from realdiff.languages.rust.assertions import changed_rows
from realdiff.languages.rust.compile_time import add_compile_time_edits
from realdiff.languages.rust.outliner import parse
from realdiff.sides import SIDES
from tests.support.sources import both_sides


def sources(marked, is_test_file=False):
    texts = both_sides({"a.rs": marked})
    return {side: parse(files["a.rs"].encode(), is_test_file) for side, files in zip(SIDES, texts, strict=True)}


def edits_of(marked):
    edits, sides = Edits(), sources(marked)
    outlines = {side: source.outline() for side, source in sides.items()}
    add_source_edits(edits, [FilePair(dict.fromkeys(SIDES, "a.rs"), outlines)], lambda file, name: name)
    product = Product({"a.rs": sides["change"]}, lambda file, name: name)
    product.add_indirect_edits(edits)
    while add_compile_time_edits(product, edits):
        product.add_indirect_edits(edits)
    return edits


@pytest.mark.parametrize(
    "marked",
    [
        "<<|/// Why.\n>>fn a() -> u8 { 1<<| /* so */>> }",
        "<<|\ufeff>>fn a() {<<\n|\r\n>>}",
        "fn a() {}\n#[cfg(test)]\nmod tests { use super::<<a|*>>; <<|#[test] fn it() {}>> }",
        "/// ```\n/// a(<<1|2>>);\n/// ```\nfn a(_: u8) {}",
    ],
)
def test_comments_layout_and_tests_leave_the_product_unedited(marked):
    old, new = (source.outline() for source in sources(marked).values())
    assert old.digest == new.digest


@pytest.mark.parametrize(
    ("marked", "member"),
    [
        ("impl<T> Cart<T> { fn put(&self) { <<1|2>>; } fn get(&self) {} }", "Cart.put"),
        ("impl<'a> fmt::Display for Cart<'a> { fn fmt(&self) { <<1|2>>; } }", "<Cart as Display>.fmt"),
        ("trait Shape { fn area(&self) { <<1|2>>; } }", "Shape.area"),
        ("mod inner { fn a() { fn b() { <<1|2>>; } } }", "inner.a.<locals>.b"),
        ("macro_rules! m { () => { fn a() { <<1|2>>; } } }", "m!.a"),
    ],
)
def test_an_edit_in_a_body_marks_that_member_alone(marked, member):
    edits = edits_of(marked)
    assert (list(edits.members), edits.unbounded) == ([member], "")


@pytest.mark.parametrize(
    "marked",
    [
        "use rounding::<<Floor|Ceiling>>; fn a(n: f64) -> f64 { n.rounded() }",
        "use <<old|new>>::*;",
        "#[derive(PartialOrd)] struct A { <<x: u8, y: u8|y: u8, x: u8>> }",
        '#[derive(Serialize)] struct A { #[serde(rename = "<<x|y>>")] a: u8 }',
        "const N: u8 = <<1|2>>; #[derive(Parser)] struct A { #[arg(default_value_t = N)] a: u8 }",
        "type Money = <<u8|u32>>; #[derive(Serialize)] struct A(Money);",
        "const fn n() -> u8 { <<1|2>> } fn a() -> u8 { const { n() } }",
        "const fn n() -> isize { <<1|2>> } enum A { B = n() }",
        "#[derive(displaydoc::Display)] enum Fault {\n/// too <<low|small>>\nLow }",
        "getter!(rate, <<2|3>>);",
        "<<|impl Provided for A {}>>",
    ],
)
def test_an_edit_that_no_probe_would_see_widens_the_tracing(marked):
    assert edits_of(marked).unbounded


def test_a_constant_that_is_computed_by_an_edited_function_is_edited():
    edits = edits_of("const fn n() -> u8 { <<1|2>> } const fn m() -> u8 { n() } const A: u8 = m(); const B: u8 = A;")
    assert (set(edits.names), edits.unbounded) == ({"A", "B"}, "")


@pytest.mark.parametrize(
    ("body", "is_pinning"),
    [
        ("assert_eq!(cost(1), <<2|3>>);", True),
        ("assert_eq!(<<2|3>>, cost(1));", True),
        ("assert!(cost(1).<<is_ok|is_err>>());", True),
        ("assert!(matches!(cost(1), Err(<<Low|High>>)));", True),
        ('let wanted = vec!["<<a|b>>".to_owned()]; assert_eq!(cost(1), wanted);', True),
        ('check(cost(1), expect![["<<a|b>>"]]);', True),
        ("check(1, <<2|3>>);", True),
        ("for (n, wanted) in vec![(1, <<2|3>>)] {}", True),
        ("for row in [Row { n: 1, wanted: <<2|3>> }] {}", True),
        ("assert_eq!(cost(<<1|2>>), 2);", False),
        ("let found = cost(<<1|2>>); assert_eq!(found, 2);", False),
        ("assert_eq!(<<cost|price>>(1), 2);", False),
        ("cost(1, <<2|3>>);", False),
        ("check(<<1|2>>, 3);", False),
        ("for (n, wanted) in [(1, 2)<<|, (3, 4)>>] {}", False),
    ],
)
def test_only_an_edit_of_what_is_expected_pins_a_change(body, is_pinning):
    old, new = sources(f"#[test] fn it() {{ {body} }}", is_test_file=True).values()
    before, after = (set(source.outline().members["it"].expectations) for source in (old, new))
    assert bool(after - before or changed_rows(old.members, new.members, {"check"})) == is_pinning
