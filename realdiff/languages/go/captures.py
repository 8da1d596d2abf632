"""Finds the variables that a function literal captures, which are inputs as much as its arguments are."""

from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.go.grammar import (
    FUNCTIONS,
    ancestors,
    elements,
    find_all,
    names_in,
    parameter_names,
    specs_of,
)
from realdiff.languages.syntax.grammar import text_of

_ALL_PARAMETERS = ("receiver", "parameters", "result")


def captured_by(literal: Node) -> list[str]:
    """In the order of their declarations, which an edit of the literal's own body leaves alone."""
    named = set(map(text_of, find_all(literal, "identifier"))) - {"_", *parameter_names(literal, *_ALL_PARAMETERS)}
    visible: list[str] = []
    inner = literal
    for scope in ancestors(literal):
        if scope.parent is None:
            break
        visible = [*_declared_in(scope, inner), *visible]
        inner = scope
    return [name for name in dict.fromkeys(visible) if name in named]


def _declared_in(scope: Node, inner: Node) -> Iterator[str]:
    """The variables that `scope` has declared by the time that it comes to `inner`."""
    if scope.type in (*FUNCTIONS, "func_literal"):
        yield from parameter_names(scope, *_ALL_PARAMETERS)
    if scope.type == "type_switch_statement" and inner.type.endswith("_case"):
        yield from map(text_of, elements(scope.child_by_field_name("alias")))
    if scope.type != "source_file":
        for earlier in scope.named_children:
            if earlier.end_byte <= inner.start_byte:
                yield from map(text_of, _declared_by(earlier))


def _declared_by(statement: Node) -> list[Node]:
    match statement.type:
        case "for_clause":
            initializer = statement.child_by_field_name("initializer")
            return _declared_by(initializer) if initializer else []
        case "short_var_declaration" | "range_clause" | "receive_statement":
            declares = any(token.type == ":=" for token in statement.children)
            return elements(statement.child_by_field_name("left")) if declares else []
        case "var_declaration":
            return [name for spec in specs_of(statement) for name in names_in(spec)]
    return []
