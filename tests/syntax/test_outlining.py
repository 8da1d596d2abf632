"""Outlines and splices, on the Go grammar with the plainest reading of it."""

import random

import pytest
import tree_sitter_go
from tree_sitter import Language, Parser

from realdiff.languages.syntax.grammar import Grammar, descendants, text_of
from realdiff.languages.syntax.outlining import Definition, Source
from realdiff.languages.syntax.splicing import Splice, around, spliced

GRAMMAR = Grammar(frozenset(["interpreted_string_literal", "raw_string_literal"]))
CODE = """package shop

var limit = 50

func rate(n int) string {
	return join("a b", `c
d`, (n + 1) * limit)
}
"""


def parse(code):
    root = Parser(Language(tree_sitter_go.language())).parse(code.encode()).root_node
    functions = [node for node in root.children if node.type == "function_declaration"]
    members = [Definition("member", text_of(node.child_by_field_name("name")), node) for node in functions]
    return Source(root, GRAMMAR, members)


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("return ", "return /* why */  "), ("package", "\ufeffpackage")]
)
def test_comments_and_layout_are_no_edit(old, new):
    assert parse(CODE.replace(old, new)).outline().digest == parse(CODE).outline().digest


@pytest.mark.parametrize(("old", "new"), [("a b", "a  b"), ("(n + 1) * limit", "n + (1 * limit)"), ("+", "-")])
def test_any_other_edit_marks_its_member_alone(old, new):
    before, after = parse(CODE).outline(), parse(CODE.replace(old, new)).outline()
    assert before.members["rate"].digest != after.members["rate"].digest
    assert before.statements == after.statements


def test_an_edit_that_nothing_claims_is_a_statement():
    assert parse(CODE.replace("50", "75")).outline().statements != parse(CODE).outline().statements


def test_a_renamed_member_keeps_its_body():
    assert (
        parse(CODE.replace("rate", "fee")).outline().members["fee"].body == parse(CODE).outline().members["rate"].body
    )


@pytest.mark.parametrize("seed", range(20))
def test_splices_nest_in_whatever_order_they_are_given(seed):
    generator = random.Random(seed)
    spans = {(node.start_byte, node.end_byte): node for node in descendants(parse(CODE).root)}
    nodes = generator.sample([node for node in spans.values() if node.text], 12)
    result = spliced(
        CODE.encode(), [each for n, node in enumerate(nodes) for each in around(node, f"<{n}>", f"</{n}>")]
    )
    text, opened = result.decode(), []
    for tag in (piece.partition(">")[0] for piece in text.split("<")[1:]):
        if tag.startswith("/"):
            assert opened.pop() == tag[1:]
        else:
            opened.append(tag)
    assert (opened, text.count("\n")) == ([], CODE.count("\n"))


def test_a_replacement_keeps_the_lines_after_it_in_place():
    assert spliced(b"a(\n1\n)\nb", [Splice(1, 6, "()")]) == b"a()\n\n\nb"
