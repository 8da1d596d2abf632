"""What an edit of Java source is taken to touch."""

import random

import pytest

from realdiff.edits.harness import add_test_edits
from realdiff.edits.model import Edits
from realdiff.edits.source import FilePair, add_source_edits
from realdiff.languages.instrumented.product import Product
from realdiff.languages.java.definitions import parse
from realdiff.languages.java.edited_tests import add_edited_rows, add_users
from realdiff.languages.syntax.grammar import descendants
from tests.support.sources import both_sides

SAMPLE = """
package shop;
import java.util.*;
class Cart<T> {
    static final Comparator<String> ORDER = (a, b) -> 0;
    private int weight = 5;
    enum Size { BIG { int grams() { return 2; } }; int grams() { return 1; } }
    record Line(String name, int count) { Line { count++; } }
    interface Priced { int price(); default int twice() { return 2 * price(); } }
    void put(final Map.Entry<String, T>[] entries, int grams[], @Deprecated String... names) { Runnable r = () -> {}; }
    void put(T item) { String text = "a  b"; }
}
"""


def sources(marked, is_test=False):
    sides = zip(("base", "change"), both_sides({"file": marked}), strict=True)
    return {side: parse(files["file"].encode(), is_test) for side, files in sides}


def pair_of(sides):
    return FilePair(dict.fromkeys(sides, "A.java"), {side: source.outline() for side, source in sides.items()})


def edits_of(marked):
    edits = Edits()
    add_source_edits(edits, [pair_of(sources(marked))], lambda file, name: name)
    return edits


def edited_tests(marked):
    edits, sides = Edits(), sources(f"class A {{ {marked} }}", is_test=True)
    add_test_edits(edits, [pair_of(sides)], lambda path: True)
    add_edited_rows(edits.tests, "A.java", sides)
    return edits.tests


def test_members_are_named_with_their_erased_parameter_types():
    assert [member.name for member in parse(SAMPLE.encode(), False).members] == [
        "Cart.Cart",
        "Cart.ORDER",
        "Cart.Size.BIG.grams",
        "Cart.Size.grams",
        "Cart.Line.Line(String, int)",
        "Cart.Priced.twice",
        "Cart.put(Entry[], int[], String[])",
        "Cart.put(T)",
    ]


def test_a_type_variable_is_compiled_to_its_bound():
    source = parse(b"class A<K extends Comparable<K> & B, V> { <T extends K> void put(T t, V[] v, C c) {} }", False)
    assert source.members[0].types == ["Comparable", "Object[]", "C"]


@pytest.mark.parametrize("seed", range(5))
def test_comments_layout_and_line_endings_are_no_edit(seed):
    chance, source = random.Random(seed), parse(SAMPLE.encode(), False)
    tokens = [
        node.text
        for node in descendants(source.root)
        if node.type == "string_literal" or not (node.child_count or node.parent.type == "string_literal")
    ]
    respaced = b"".join(token + chance.choice([b" ", b"\r\n", b" /** x */ ", b" // y\n"]) for token in tokens)
    assert parse(b"\xef\xbb\xbf" + respaced, False).outline().digest == source.outline().digest


def test_an_edit_to_any_token_is_noticed():
    source, content = parse(SAMPLE.encode(), False), SAMPLE.encode()
    kinds = ("identifier", "type_identifier", "decimal_integer_literal", "string_fragment")
    for node in (each for each in descendants(source.root) if each.type in kinds and each.start_point[0] > 2):
        edited = parse(content[: node.end_byte] + b"1" + content[node.end_byte :], False)
        edits = Edits()
        add_source_edits(edits, [pair_of({"base": source, "change": edited})], lambda file, name: name)
        assert edits.members or edits.names or edits.unbounded or edits.imports_changed, node.text


@pytest.mark.parametrize(
    "marked",
    [
        'class A { @Column("<<a|b>>") int size; }',
        "class A { <<|@Transactional>> void run() {} }",
        "class A { int size; <<|int weight;>> }",
        "enum A { ONE<<|, TWO>> }",
        "class A extends <<B|C>> {}",
        "class A { static { <<one|two>>(); } }",
        "import <<java.util|java.sql>>.*; class A {}",
    ],
)
def test_what_reflection_or_loading_can_show_may_reach_any_code(marked):
    assert edits_of(marked).unbounded


def test_a_body_and_an_annotation_for_the_compiler_reach_only_their_member():
    edits = edits_of("class A { <<|@Override>> int one() { return <<1|2>>; } int two() { return 2; } }")
    assert (list(edits.members), edits.names, edits.unbounded) == (["A.one"], {}, "")


def test_a_static_block_edits_the_fields_that_it_names():
    assert set(edits_of("class A { static int a, b; static { a = <<1|2>>; } }").names) == {"a"}


def test_constructors_read_the_initialisers_and_an_enums_methods_its_constants():
    source = parse(b"enum A { ONE; int size = Limits.MOST; A() {} int twice() { return 2; } }", False)
    words = {probe.name: probe.member.words for probe in Product({"A": source}, lambda file, name: name).probes}
    assert {"MOST", "size"} <= words["A.A"]
    assert "ONE" in words["A.twice"]


@pytest.mark.parametrize(
    ("body", "is_assertion"),
    [
        ("assertEquals(<<1|2>>, cost(5));", True),
        ("assertEquals(1, cost(<<5|6>>));", False),
        ("assertThat(cost(5)).isEqualTo(<<1|2>>);", True),
        ("assertThat(cost(<<5|6>>)).isEqualTo(1);", False),
        ("assertThat(cost(5), is(<<1|2>>));", True),
        ("assertTrue(cost(5) > <<1|2>>);", True),
        ("assertEquals(Size.<<BIG|SMALL>>, size());", True),
        ('assertEquals(new BigDecimal("<<1|2>>"), cost(5));', True),
        ("assertThrows(<<A|B>>Exception.class, () -> cost(5));", True),
        ("assertThrows(AException.class, () -> cost(<<5|6>>));", False),
        ("int expected = <<1|2>>; assertEquals(expected, cost(5));", True),
        ("assertEquals(1, <<cost|price>>(5));", False),
    ],
)
def test_an_edited_expectation_is_told_from_an_edited_input(body, is_assertion):
    tests = edited_tests(f"@Test void costs() {{ {body} }}")
    assert (tests.inputs, bool(tests.assertions)) == ({"A.java::A.costs"}, is_assertion)


@pytest.mark.parametrize(
    ("rows", "is_assertion"),
    [
        ('@CsvSource({"1, <<2|3>>"})', True),
        ('@CsvSource({"<<1|5>>, 2"})', False),
        ('@CsvSource({"1, 2"<<|, "5, 10">>})', False),
        ('static Object rows() { return List.of(arguments(1, <<2|3>>)); } @MethodSource("rows")', True),
        (
            '@DataProvider(name = "a") Object rows() { return new int[] {<<1|5>>, 2}; } @Test(dataProvider = "a")',
            False,
        ),
    ],
)
def test_a_row_is_an_assertion_only_where_it_keeps_its_inputs(rows, is_assertion):
    tests = edited_tests(f"{rows} void costs(int n, int total) {{ assertEquals(total, cost(n)); }}")
    assert "A.java::A.costs" in tests.inputs
    assert ("A.java::A.costs" in tests.assertions) == is_assertion


def test_an_edited_set_up_reaches_the_subclasses_in_other_files():
    tests = edited_tests("@BeforeEach void prepare() { size = <<1|2>>; }")
    texts = {"B.java": "class B extends A {}", "C.java": "class C extends B {}", "D.java": "class D {}"}
    add_users(tests, list(texts), texts.get)
    assert tests.whole_files == {"A.java", "B.java", "C.java"}
