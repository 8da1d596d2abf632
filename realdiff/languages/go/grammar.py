"""Parses Go, and answers the small questions about its syntax that several modules ask."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_go
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from realdiff.languages.syntax.grammar import text_of

_LANGUAGE = Language(tree_sitter_go.language())
_NEW = re.compile(rb"\bnew\(")
_GENERIC_METHOD = re.compile(rb"^func ?\([^()]*\) ?[\w\x80-\xff]+(?=\[)", re.MULTILINE)
_BRACKET = re.compile(rb"[\[\]]")
_DIRECTIVE = re.compile(rb"//(go:(?!generate|fix)\w|export |line | \+build )")
_EXAMPLE_OUTPUT = re.compile(rb"(//|/\*)\s*(unordered )?output:", re.IGNORECASE)
FUNCTIONS = ("function_declaration", "method_declaration")


def with_unix_lines(content: bytes) -> bytes:
    """The compiler drops carriage returns too, even in a raw string."""
    return content.replace(b"\r\n", b"\n")


def parse_tree(content: bytes) -> Node:
    root = Parser(_LANGUAGE).parse(content).root_node
    if not root.has_error:
        return root
    # The grammar allows `new` only a type. Under another name of the same length it is a call like any other.
    older = bytearray(_NEW.sub(b"neW(", content))
    for start, end in method_type_parameters(content):
        older[start:end] = re.sub(rb"[^\n]", b" ", content[start:end])
    return Parser(_LANGUAGE).parse(bytes(older)).root_node


def method_type_parameters(content: bytes) -> list[tuple[int, int]]:
    """Where they start and end. The grammar has none, so they are blank in the tree."""
    spans = []
    for method in _GENERIC_METHOD.finditer(content):
        depth = 0
        for bracket in _BRACKET.finditer(content, method.end()):
            depth += 1 if bracket[0] == b"[" else -1
            if not depth:
                spans.append((method.end(), bracket.end()))
                break
    return spans


@cache
def _query(kind: str) -> Query:
    return Query(_LANGUAGE, f"({kind}) @found")


def find_all(node: Node, kind: str) -> list[Node]:
    """In the order of the source, the node itself included."""
    found = QueryCursor(_query(kind)).captures(node).get("found", [])
    return sorted(found, key=lambda each: (each.start_byte, -each.end_byte))


def ancestors(node: Node) -> Iterator[Node]:
    above = node.parent
    while above:
        yield above
        above = above.parent


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def elements(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def names_in(declaration: Node) -> list[Node]:
    """Of a parameter, a field, or one line of a `var` or `const`."""
    return [each for each in declaration.children_by_field_name("name") if each.is_named]


def specs_of(declaration: Node) -> list[Node]:
    inside = elements(declaration)
    return elements(inside[0]) if inside and inside[0].type.endswith("_spec_list") else inside


def parameter_names(function: Node, *fields: str) -> list[str]:
    """Those that its body can use, in `receiver`, `parameters` or `result`."""
    lists = (function.child_by_field_name(field) for field in fields)
    declarations = (each for found in lists if found and found.type == "parameter_list" for each in elements(found))
    return [name for each in declarations for name in map(text_of, names_in(each)) if name != "_"]


def comments_above(node: Node) -> list[Node]:
    found = []
    while (above := node.prev_named_sibling) and above.type == "comment":
        found.append(node := above)
    return found[::-1]


def is_directive(comment: Node) -> bool:
    return bool(_DIRECTIVE.match(comment.text or b""))


def is_expected_output(comment: Node) -> bool:
    """Whether it is in the block that says what an example must print."""
    return any(_EXAMPLE_OUTPUT.match(each.text or b"") for each in (comment, *comments_above(comment)))


def is_comment(node: Node) -> bool:
    """One that the go command acts on is none."""
    if node.type != "comment" or is_directive(node):
        return False
    function = next((each for each in ancestors(node) if each.type in FUNCTIONS), None)
    if function:
        return not (field_text(function, "name").startswith("Example") and is_expected_output(node))
    below = node.next_named_sibling
    while below and below.type == "comment":
        below = below.next_named_sibling
    return not (below and below.type.startswith("import_") and b'"C"' in (below.text or b""))
