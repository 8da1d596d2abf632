"""Finds what a test's assertions expect."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from realdiff.languages.rust.syntax import child, macro_name, split_tokens
from realdiff.languages.syntax.grammar import Assertion, descendants, is_name, text_of

_COMPARISONS = frozenset(["==", "!=", "<", "<=", ">", ">="])
# These only dress up a literal.
_BUILDERS = frozenset("from into new to_owned to_string to_vec unwrap from_millis from_secs".split())


def assertions(test: Node) -> Iterator[Assertion]:
    for node in descendants(test):
        if node.type == "macro_invocation" and "assert" in macro_name(node) and (tree := child(node, "token_tree")):
            operands = split_tokens(tree, ",")
            is_condition = macro_name(node).endswith("assert")
            if operands and (expected := _of_condition(operands[0]) if is_condition else _of_pair(operands[:2])):
                words = (text_of(each) for top in expected for each in descendants(top) if is_name(each))
                yield Assertion(expected, [word for word in words if word[0].isupper() or word.startswith("is_")])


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
