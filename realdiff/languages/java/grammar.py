"""Small questions about Java's syntax tree."""

import re
from collections.abc import Iterable, Iterator

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from realdiff.languages.syntax.grammar import descendants, text_of

LITERALS = frozenset(["string_literal", "character_literal"])
_JAVA = Language(tree_sitter_java.language())


def parse_tree(content: bytes) -> Node:
    return Parser(_JAVA).parse(content).root_node


def field_text(node: Node, field: str) -> str:
    return text_of(node.child_by_field_name(field))


def elements(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []


def find_all(node: Node, *kinds: str) -> Iterator[Node]:
    return (each for each in descendants(node) if each.type in kinds)


def modifiers(node: Node) -> list[Node]:
    """Its keywords and annotations."""
    return [each for child in node.children if child.type == "modifiers" for each in child.children]


def annotations(node: Node) -> dict[str, Node]:
    found = (each for each in modifiers(node) if each.type.endswith("annotation"))
    return {field_text(each, "name").rpartition(".")[2]: each for each in found}


def spelled(nodes: Iterable[Node]) -> str:
    """Without comments or layout."""
    leaves = (each for node in nodes for each in descendants(node) if not each.child_count)
    return " ".join(text_of(each) for each in leaves if not each.type.endswith("comment")).replace("\r\n", "\n")


def parameters(node: Node) -> list[tuple[str, str]]:
    """The name of each, and the simple name of its type without type arguments."""
    found = []
    for each in elements(node.child_by_field_name("parameters")):
        if each.type == "formal_parameter":
            kind, named = each.child_by_field_name("type"), each
        elif each.type == "spread_parameter":
            *_, kind, named = (part for part in elements(each) if not part.type.endswith("annotation"))
        else:
            continue
        depth = (each.type == "spread_parameter") + field_text(named, "dimensions").count("[")
        found.append((field_text(named, "name"), _erased(kind) + "[]" * depth))
    return found


def compiled_type(written: str, scope: Node | None) -> str:
    """A type variable becomes its bound."""
    name, bracket, rest = written.partition("[")
    while scope:
        for variable in elements(scope.child_by_field_name("type_parameters")):
            parts = [each for each in elements(variable) if not each.type.endswith("annotation")]
            if parts and text_of(parts[0]) == name:
                bound = _erased(elements(parts[1])[0]) if len(parts) > 1 else "Object"
                return compiled_type(bound, scope if bound != name else None) + bracket + rest
        scope = scope.parent
    return written


def _erased(kind: Node | None) -> str:
    if kind is None:
        return ""
    if kind.type == "array_type":
        return _erased(kind.child_by_field_name("element")) + "[]" * field_text(kind, "dimensions").count("[")
    if inner := [each for each in elements(kind) if each.type != "type_arguments"]:
        return _erased(inner[-1])
    return re.sub(r"\s", "", text_of(kind))
