"""Small questions about Rust's syntax tree."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser, Range

from realdiff.languages.syntax.grammar import descendants, text_of

LITERALS = frozenset(["string_literal", "raw_string_literal", "char_literal"])
_RUST = Language(tree_sitter_rust.language())
_CONDITION = re.compile(r"#\[\s*cfg\s*\(")


class Attributed(NamedTuple):
    """The grammar makes attributes the siblings of what they stand before."""

    node: Node
    attributes: Sequence[Node]

    @property
    def conditions(self) -> str:
        """Its `cfg` attributes, for whatever is generated from it."""
        return "".join(f"{each} " for each in map(one_line, self.attributes) if _CONDITION.match(each))


def parse_tree(content: bytes, within: Range | None = None) -> Node:
    return Parser(_RUST, included_ranges=[within] if within else None).parse(content).root_node


def is_comment(node: Node) -> bool:
    return node.type in ("line_comment", "block_comment")


def attributed(parent: Node | None, *, skipped: Sequence[str] = ()) -> Iterator[Attributed]:
    attributes: list[Node] = []
    for child in parent.named_children if parent else ():
        if child.type == "attribute_item":
            attributes.append(child)
        elif not (is_comment(child) or child.type in skipped):
            yield Attributed(child, attributes)
            attributes = []


def documentation(item: Node) -> list[Node]:
    """The documentation comments above an item, and in it."""
    above, node = [], item.prev_sibling
    while node and (is_comment(node) or node.type == "attribute_item"):
        above.append(node)
        node = node.prev_sibling
    return [each for each in [*above, *descendants(item)] if is_comment(each) and field(each, "outer")]


def one_line(node: Node | None, replaced: Sequence[tuple[Node, str]] = ()) -> str:
    """Its source with no comments or line breaks, and with other text for some of the nodes in it."""
    if node is None:
        return ""
    source, others = node.text or b"", {each.id: text for each, text in replaced}
    pieces, position, waiting = [], 0, [node]
    while waiting:
        each = waiting.pop()
        if each.id in others or is_comment(each):
            pieces += [source[position : each.start_byte - node.start_byte], others.get(each.id, " ").encode()]
            position = each.end_byte - node.start_byte
        else:
            waiting += reversed(each.children)
    return " ".join(b"".join([*pieces, source[position:]]).decode(errors="replace").split())


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def child(node: Node, kind: str) -> Node | None:
    return next((each for each in node.children if each.type == kind), None)


def name_of(node: Node) -> str:
    return text_of(field(node, "name")).removeprefix("r#")


def macro_name(invocation: Node) -> str:
    return text_of(field(invocation, "macro")).rpartition("::")[2]


def has_modifier(function: Node, modifier: str) -> bool:
    modifiers = child(function, "function_modifiers")
    return modifiers is not None and child(modifiers, modifier) is not None


def split_tokens(tree: Node, *separators: str) -> list[list[Node]]:
    """What lies between a token tree's brackets, in parts."""
    parts: list[list[Node]] = [[]]
    for token in tree.children[1:-1]:
        if token.type in separators:
            parts.append([])
        elif not is_comment(token):
            parts[-1].append(token)
    return [part for part in parts if part]
