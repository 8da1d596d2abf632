"""Finds what a Java test expects, in the styles of JUnit, TestNG, Hamcrest, AssertJ, Truth and Mockito."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.java.grammar import LITERALS, annotations, elements, field_text, find_all, spelled
from realdiff.languages.syntax.grammar import Assertion, text_of

_CHECK = re.compile(r"(assert|expect|verify|check)([A-Z]\w*)?|then")
_FLUENT = re.compile(r"assertThat\w*|assertWithMessage|verify|then")
_EXPECTED = re.compile(r"^(want|exp(ect|$|[A-Z_]))|Expect|EXPECT")
_MAKES_VALUES = re.compile(
    r"of\w*|valueOf|asList|entry|parse|singleton\w*|empty\w*|is|not|equalTo|closeTo|has\w+|contains\w*|\w+Than\w*"
    r"|(starts|ends)With|\w*[nN]ullValue|instanceOf|eq"
)
_PLAIN = frozenset(["identifier", "field_access", "true", "false"])
_MADE_OF_PARTS = ("unary", "binary", "parenthesized", "cast", "array_initializer")


def assertions(member: Node) -> Iterator[Assertion]:
    for call in find_all(member, "method_invocation"):
        arguments = elements(call.child_by_field_name("arguments"))
        if _is_check(call):
            stated = [each for argument in arguments for each in _stated_in(argument)]
            yield Assertion(stated, [field_text(call, "name"), *_constants_in(stated)])
    for statement in find_all(member, "assert_statement"):
        yield Assertion(list(_stated_in(elements(statement)[0])))
    for variable in find_all(member, "variable_declarator"):
        if _EXPECTED.search(field_text(variable, "name")) and (value := variable.child_by_field_name("value")):
            yield Assertion([value], _constants_in([value]))
    if test := annotations(member).get("Test"):
        for thrown in find_all(test, "class_literal"):
            yield Assertion([thrown], [text_of(thrown)])


def _is_check(call: Node) -> bool:
    """An assertion, or a link in the chain that follows a fluent one."""
    if _CHECK.fullmatch(field_text(call, "name")):
        return (
            not _FLUENT.fullmatch(field_text(call, "name")) or len(elements(call.child_by_field_name("arguments"))) > 1
        )
    link = call.child_by_field_name("object")
    while link and link.type == "method_invocation":
        if _FLUENT.fullmatch(field_text(link, "name")):
            return True
        link = link.child_by_field_name("object")
    return False


def _stated_in(node: Node) -> Iterator[Node]:
    """The parts that are written out, as opposed to computed by a call that may reach the product."""
    if _is_stated(node):
        yield node
    elif node.type in ("binary_expression", "unary_expression", "parenthesized_expression"):
        yield from (operator for operator in node.children if not operator.is_named)
        yield from (each for part in elements(node) for each in _stated_in(part))
    elif node.type == "method_invocation" and field_text(node, "name") in ("equals", "contains", "startsWith"):
        yield from filter(_is_stated, elements(node.child_by_field_name("arguments")))


def _is_stated(node: Node) -> bool:
    if node.type in _PLAIN or node.type in LITERALS or node.type.endswith(("_literal", "_type", "type_identifier")):
        return True
    arguments = elements(node.child_by_field_name("arguments"))
    if node.type == "method_invocation":
        receiver = field_text(node, "object")
        is_static = not receiver or bool(re.fullmatch(r"[A-Z]\w*", receiver))
        return is_static and bool(_MAKES_VALUES.fullmatch(field_text(node, "name"))) and all(map(_is_stated, arguments))
    if node.type == "object_creation_expression":
        return all(map(_is_stated, arguments))
    if node.type == "array_creation_expression":
        return all(map(_is_stated, elements(node.child_by_field_name("value"))))
    return node.type.startswith(_MADE_OF_PARTS) and all(map(_is_stated, elements(node)))


def _constants_in(nodes: list[Node]) -> list[str]:
    """Classes and the constants of enums are values in themselves."""
    names = (each for node in nodes for each in find_all(node, "identifier", "type_identifier"))
    return [text_of(each) for each in names if text_of(each)[0].isupper()]


def table_rows(test: Node, providers: list[Node]) -> list[tuple[str, ...]]:
    """The cells of each row that a parameterized test is given, as they are written."""
    rows = []
    if table := annotations(test).get("CsvSource"):
        lines = (line for each in find_all(table, "string_literal") for line in text_of(each).strip('"').splitlines())
        rows += [tuple(cell.strip() for cell in re.split(r"[,|;]", line)) for line in lines]
    for provider in providers:
        for row in find_all(provider, "argument_list", "array_initializer"):
            rows.append(tuple(spelled([cell]) for cell in elements(row)))
    return rows
