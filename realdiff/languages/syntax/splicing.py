"""Puts text into source without moving any line."""

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node


class Splice(NamedTuple):
    start: int
    end: int
    text: str
    order: tuple[int, int] = (0, 0)
    """Among splices at one place: what closes goes first, inner before outer; then what opens, outer before inner."""


def before(node: Node, text: str) -> Splice:
    return Splice(node.start_byte, node.start_byte, text, (1, node.start_byte - node.end_byte))


def after(node: Node, text: str) -> Splice:
    return Splice(node.end_byte, node.end_byte, text, (-1, node.end_byte - node.start_byte))


def around(node: Node, opening: str, closing: str) -> list[Splice]:
    return [before(node, opening), after(node, closing)]


def inside(block: Node, opening: str, closing: str = "") -> list[Splice]:
    """Just within a block's braces."""
    first, last = block.start_byte + 1, block.end_byte - 1
    return [Splice(first, first, opening), Splice(last, last, closing)]


def instead_of(node: Node, text: str) -> Splice:
    return Splice(node.start_byte, node.end_byte, text, (2, 0))


def spliced(source: bytes, splices: Iterable[Splice]) -> bytes:
    """Splices of equal place and order stand as they were given. Line breaks in what is replaced are kept."""
    pieces, position = [], 0
    for splice in sorted(splices, key=lambda each: (each.start, each.order)):
        if splice.start < position or "\n" in splice.text:
            raise ValueError(f"a splice at byte {splice.start} overlaps another, or adds a line")
        breaks = b"\n" * source.count(b"\n", splice.start, splice.end)
        pieces += [source[position : splice.start], splice.text.encode(), breaks]
        position = splice.end
    return b"".join([*pieces, source[position:]])
