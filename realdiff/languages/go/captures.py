"""Finds what a function shares with its surroundings: the variables that it captures, and the channels it feeds."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.go.grammar import (
    FUNCTIONS,
    ancestors,
    elements,
    field_text,
    find_all,
    names_in,
    parameter_names,
    specs_of,
)
from realdiff.languages.syntax.grammar import text_of

_ALL_PARAMETERS = ("receiver", "parameters", "result")


def captured_by(literal: Node) -> list[str]:
    """In the order of their declarations, which an edit of the literal's own body leaves alone."""
    if literal.type != "func_literal":
        return []
    named = set(map(text_of, find_all(literal, "identifier"))) - {"_", *parameter_names(literal, *_ALL_PARAMETERS)}
    visible: list[str] = []
    inner = literal
    for scope in ancestors(literal):
        if scope.parent is None:
            break
        visible = [*_declared_in(scope, inner), *visible]
        inner = scope
    return [name for name in dict.fromkeys(visible) if name in named]


def outlets_of(function: Node) -> list[int]:
    """The lines on which it sends on a channel that is not its own. For a case, that is the line of its `select`."""
    sends = find_all(function, "send_statement") if b"<-" in (function.text or b"") else []
    if not sends:
        return []
    given = {*parameter_names(function, "receiver", "parameters"), *captured_by(function)}
    lines = set()
    for send in sends:
        above = list(ancestors(send))
        owner = next(each for each in above if each.type in (*FUNCTIONS, "func_literal"))
        if owner == function and given.intersection(re.findall(r"\w+", field_text(send, "channel"))[:1]):
            statements = [send, above[1]] if above[0].type == "communication_case" else [send]
            lines |= {each.start_point[0] + 1 for each in statements}
    return sorted(lines)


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
