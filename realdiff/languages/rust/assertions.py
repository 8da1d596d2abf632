"""Finds what a test's assertions expect."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from realdiff.languages.rust.syntax import child, field, macro_name, one_line, split_tokens
from realdiff.languages.syntax.grammar import Assertion, descendants, is_name, text_of
from realdiff.languages.syntax.outlining import Definition

_COMPARISONS = frozenset(["==", "!=", "<", "<=", ">", ">="])
# These only dress up a literal.
_BUILDERS = frozenset("from into new to_owned to_string to_vec unwrap from_millis from_secs".split())
_SNAPSHOTS = ("expect", "str")
_Row = tuple[str, ...]


def assertions(test: Node) -> Iterator[Assertion]:
    variables: dict[str, Node] = {}
    for node in descendants(test):
        if node.type == "let_declaration" and (value := field(node, "value")):
            variables[text_of(field(node, "pattern"))] = value
        elif node.type == "macro_invocation" and (expected := _of_macro(node)):
            held = (variables.get(text_of(token)) for token in expected)
            expected += [value for value in held if value and not _calls(_leaves(value))]
            words = (text_of(each) for top in expected for each in descendants(top) if is_name(each))
            yield Assertion(expected, [word for word in words if word[0].isupper() or word.startswith("is_")])


def changed_rows(old: Sequence[Definition], new: Sequence[Definition], helpers: Container[str]) -> list[_Row]:
    """The rows of tables that start the same on both sides and end otherwise. One that is only added pins nothing."""
    before, after = (
        {row for each in side for node in each.nodes for row in _rows(node, helpers)} for side in (old, new)
    )
    gone = {row[:-1] for row in before - after}
    return [row for row in after - before if len(row) > 1 and row[:-1] in gone]


def _rows(top: Node, helpers: Container[str]) -> Iterator[_Row]:
    """A row is a tuple or a struct in a list, or what an attribute or one of the tests' own helpers is given."""
    for node in descendants(top):
        groups: list[Node | None] = []
        if node.type == "array_expression":
            groups += [each if each.type == "tuple_expression" else field(each, "body") for each in node.named_children]
        elif node.type == "attribute" or text_of(field(node, "function")).rpartition("::")[2] in helpers:
            groups.append(field(node, "arguments"))
        elif node.type == "macro_invocation" and (tree := child(node, "token_tree")):
            cells = split_tokens(tree, ",") if macro_name(node) == "vec" else []
            groups += [cell[-1] for cell in cells if len(cell) == 1 or text_of(cell[-1]).startswith("{")]
            groups += [tree] * (macro_name(node) in helpers)
        for group in filter(None, groups):
            yield tuple(" ".join(map(one_line, cell)) for cell in split_tokens(group, ",", "=>"))


def _of_macro(invocation: Node) -> list[Node]:
    name, tree = macro_name(invocation), child(invocation, "token_tree")
    operands = split_tokens(tree, ",") if tree else []
    if operands and name in _SNAPSHOTS:
        return operands[0]
    if not operands or "assert" not in name:
        return []
    return _of_condition(operands[0]) if name.endswith("assert") else _of_pair(operands[:2])


def _leaves(node: Node) -> list[Node]:
    return [each for each in descendants(node) if not each.child_count]


def _of_condition(tokens: list[Node]) -> list[Node]:
    for position, token in enumerate(tokens):
        if token.type in _COMPARISONS and tokens[position - 1].type != "::":
            return [token, *_of_pair([tokens[:position], tokens[position + 1 :]])]
    negation = [token for token in tokens[:1] if token.type == "!"]
    if len(tokens) >= 3 and text_of(tokens[-3]) == "matches":
        return [*negation, *_of_pair(split_tokens(tokens[-1], ",")[:2])]
    # The last method is the check, as in `.is_err()` or `.contains("text")`.
    return [*negation, *tokens[-2:]] if len(tokens) > 3 and tokens[-3].type == "." else negation


def _of_pair(operands: list[list[Node]]) -> list[Node]:
    """The expected value is the operand that calls nothing, and by custom the second."""
    constants = [operand for operand in operands if not _calls(operand)]
    literals = [operand for operand in constants if not (operand and _is_variable(operand[0]))]
    return (literals or constants or [[]])[-1] if len(operands) > 1 else []


def _is_variable(token: Node) -> bool:
    return is_name(token) and text_of(token)[0].islower() and text_of(token) != "vec"


def _calls(tokens: list[Node]) -> bool:
    for name, following in pairwise(tokens):
        is_call = _is_variable(name) and text_of(following).startswith("(")
        if is_call and text_of(name) not in _BUILDERS:
            return True
    return any(_calls(token.children) for token in tokens if token.type == "token_tree")
