"""Parses JavaScript and TypeScript, and knows the shapes that their grammars share."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser

from realdiff.languages.syntax.grammar import text_of

FUNCTION_DECLARATIONS = frozenset(["function_declaration", "generator_function_declaration"])
FUNCTIONS = FUNCTION_DECLARATIONS | {"function_expression", "generator_function", "arrow_function", "method_definition"}
CLASSES = frozenset(["class_declaration", "abstract_class_declaration", "class"])
FIELDS = frozenset(["field_definition", "public_field_definition"])
DECLARATIONS = frozenset(["lexical_declaration", "variable_declaration", "using_declaration"])
CALLS = frozenset(["call_expression", "new_expression"])
# What only the type checker reads.
TYPES = frozenset(
    "interface_declaration type_alias_declaration ambient_declaration function_signature method_signature "
    "abstract_method_signature index_signature type_annotation type_arguments type_parameters type_query "
    "implements_clause asserts_annotation type_predicate_annotation".split()
)
WRAPPERS = frozenset(["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"])
_INSTRUCTION = re.compile(rb"@(?:jest|vitest)-environment|@jsx|@ts-(?:nocheck|ignore|expect-error)")


@cache
def _language(dialect: str) -> Language:
    if dialect == "js":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as typescript

    return Language(typescript.language_tsx() if dialect == "tsx" else typescript.language_typescript())


def parse(path: str, content: bytes) -> Node:
    dialect = "tsx" if path.endswith(".tsx") else "ts" if path.endswith("ts") else "js"
    root = Parser(_language(dialect)).parse(content).root_node
    if root.has_error and dialect == "js":
        # Flow's annotations are mostly TypeScript's.
        annotated = Parser(_language("tsx")).parse(content).root_node
        return root if annotated.has_error else annotated
    return root


def is_comment(node: Node) -> bool:
    return node.type in ("comment", "html_comment") and not _INSTRUCTION.search(node.text or b"")


def parts_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def end_of(node: Node) -> int:
    """Of its last token. Where a semicolon is left out, the grammar gives a node the comments that follow it."""
    while tokens := [child for child in node.children if not child.is_extra]:
        node = tokens[-1]
    return node.end_byte


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS:
        node = parts_of(node)[0]
    return node


def string_in(node: Node | None) -> str | None:
    """What a string literal says, escapes aside."""
    return text_of(node)[1:-1] if node and node.type == "string" else None


def key_of(definition: Node) -> str:
    """The name of a method, a field or an entry of an object."""
    node = next(filter(None, map(definition.child_by_field_name, ("name", "property", "key"))), None)
    return string_in(node) or "".join(text_of(node).split()).replace("Symbol.", "@@")


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The identifiers that a parameter list, or the left of a declaration, binds."""
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif pattern.type in ("formal_parameters", "object_pattern", "array_pattern", "rest_pattern"):
        for part in pattern.named_children:
            yield from bound_names(part)
    elif pattern.type != "comment":
        inner = next(filter(None, map(pattern.child_by_field_name, ("pattern", "left", "value"))), None)
        yield from bound_names(inner)


def parameter_list(function: Node) -> Node | None:
    return function.child_by_field_name("parameters") or function.child_by_field_name("parameter")


def callee_of(call: Node) -> Node | None:
    return call.child_by_field_name("function") or call.child_by_field_name("constructor")


def arguments_of(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


def required_module(value: Node | None) -> str | None:
    """The `x` of `require("x")`, `require("x").y` and `await import("x")`."""
    while value and (value := unwrapped(value)).type in ("member_expression", "await_expression"):
        value = parts_of(value)[0]
    if value and value.type == "call_expression" and text_of(callee_of(value)) in ("require", "import"):
        return string_in(next(iter(arguments_of(value)), None))
    return None
