"""Finds what a Go test expects. The language has no assertion, so this goes by the usual idioms."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from realdiff.languages.go.grammar import ancestors, elements, field_text, find_all, is_comment, names_in
from realdiff.languages.syntax.grammar import Assertion, text_of

_FAILS = re.compile(rb"\.(Error|Fatal)f?\(|\.Fail(Now)?\(")
_CHECKER = re.compile(
    r"(^|\.)(assert|require|check|expect|must|verify|equal)|\.(To|Should|ToNot|NotTo)$", re.IGNORECASE
)
_MATCHER = re.compile(
    r"\.(\w*Equal\w*|Diff|Compare|Is|Contains\w*|Has(Pre|Suf)fix|Len|Exactly|JSONEq|InDelta|True|False)$"
)
_EXPECTED = re.compile(r"^(want|exp(ect|$|[A-Z_])|golden|out(put)?$|res(ult)?$)|Want|Expect")
_PLAIN = frozenset(["identifier", "selector_expression", "true", "false", "nil", "composite_literal"])


def assertions(member: Node) -> Iterator[Assertion]:
    for statement in find_all(member, "if_statement"):
        consequence = statement.child_by_field_name("consequence")
        if consequence and _FAILS.search(consequence.text or b""):
            yield from _comparisons(statement.child_by_field_name("condition"))
    for call in find_all(member, "call_expression"):
        if _is_check(call):
            function = call.child_by_field_name("function")
            assert function is not None
            arguments = filter(_is_stated, elements(call.child_by_field_name("arguments")))
            yield Assertion([function.child_by_field_name("field") or function, *arguments])
    for kind, left, right in (("short_var_declaration", "left", "right"), ("var_spec", "name", "value")):
        for each in find_all(member, kind):
            values = elements(each.child_by_field_name(right))
            names = elements(each.child_by_field_name(left)) or names_in(each)
            pairs = zip(names, values, strict=False)
            yield from (Assertion([value]) for name, value in pairs if _EXPECTED.search(text_of(name)))
    if field_text(member, "name").startswith("Example"):
        yield from (Assertion([each]) for each in find_all(member, "comment") if not is_comment(each))


def _is_check(call: Node) -> bool:
    """A helper with a name like `check` is often given the inputs too, so it counts only beside a computed value."""
    function, arguments = field_text(call, "function"), elements(call.child_by_field_name("arguments"))
    if _MATCHER.search(function):
        return True
    is_library = function.startswith(("assert.", "require.", "Expect("))
    return bool(_CHECKER.search(function)) and (is_library or not all(map(_is_stated, arguments)))


def _comparisons(condition: Node | None) -> Iterator[Assertion]:
    for comparison in find_all(condition, "binary_expression") if condition else ():
        operator = comparison.child_by_field_name("operator")
        if operator and operator.type in ("==", "!=", "<", "<=", ">", ">="):
            yield Assertion([operator, *filter(_is_stated, elements(comparison))])


def _is_stated(node: Node) -> bool:
    """Whether it is written out, as opposed to computed by a call that may reach the product."""
    if node.type in _PLAIN or node.type.endswith("_literal"):
        return node.type != "func_literal"
    if node.type == "call_expression":
        is_conversion = re.fullmatch(
            r"u?int\d*|float\d+|byte|rune|string|Equal|errors\.New", field_text(node, "function")
        )
        return bool(is_conversion) and all(map(_is_stated, elements(node.child_by_field_name("arguments"))))
    return node.type.startswith(("unary", "binary", "parenthesized")) and all(map(_is_stated, elements(node)))


def table_rows(definition: Node) -> dict[str, str]:
    """For the inputs of each row of a table of cases, what it expects."""
    rows = {}
    for row in find_all(definition, "literal_value"):
        cells = _cells(row)
        if expected := [cell for name, cell in cells if _EXPECTED.search(name)]:
            inputs = [cell for name, cell in cells if not _EXPECTED.search(name)]
            rows[_spelled(inputs)] = _spelled(expected)
    return rows


def _cells(row: Node) -> list[tuple[str, Node]]:
    cells = elements(row)
    if cells and cells[0].type == "keyed_element":
        return [(field_text(cell, "key"), cell) for cell in cells]
    table = next((each for each in ancestors(row) if each.type == "composite_literal"), None)
    row_type = table.child_by_field_name("type") if table else None
    structs = find_all(row_type, "field_declaration_list") if row_type else []
    names = [text_of(name) for field in elements(structs[0]) for name in names_in(field)] if structs else []
    is_row = row.parent and row.parent.parent and table and len(names) == len(cells) and row.parent != table
    return list(zip(names, cells, strict=True)) if is_row else []


def _spelled(cells: list[Node]) -> str:
    return " ".join(" ".join(map(text_of, cells)).split())
