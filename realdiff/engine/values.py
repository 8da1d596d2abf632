"""A recorded value: a table of nodes that refer to each other by position."""

import json
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw

Item = Any
"""A JSON atom, `[n]` for node n, `[]` for something left unread, or `{"number": text}`."""

ROOT = [0]
CONTENT = "*"
_EMPTY = [["record", "", [], []]]
_FINGERPRINT_DEPTH = 3
_split = msgspec.json.Decoder(list[Raw]).decode


class Node:
    __slots__ = ("items", "keys", "kind", "size", "type")

    def __init__(self, kind: str, type_name: str, keys: list[Any] | None, items: list[Item], size: int = 0) -> None:
        self.kind, self.type, self.keys, self.items = kind, type_name, keys, items
        self.size = size or len(items)

    @property
    def name(self) -> str:
        """The type without its module, which a move changes."""
        return self.type.rpartition(":")[2].rpartition("<locals>.")[2]

    @property
    def is_cut(self) -> bool:
        return self.size > len(self.items)

    def entries(self) -> Iterator[tuple[Any, Item]]:
        return zip(range(len(self.items)) if self.keys is None else self.keys, self.items, strict=False)


class Value:
    def __init__(self, encoded: Raw | bytes) -> None:
        self._encoded = bytes(encoded)
        self._table: list[list[Any]] | None = None
        self._fingerprints: dict[tuple[int, int], Hashable] = {}

    @property
    def table(self) -> list[list[Any]]:
        if self._table is None:
            self._table = json.loads(self._encoded) if self._encoded else _EMPTY
        return self._table

    @property
    def root(self) -> Node:
        return Node(*self.table[0])

    def equals(self, other: "Value") -> bool:
        return self._encoded == other._encoded

    @cached_property
    def lines(self) -> list[Raw]:
        return _split(self._encoded) if self._encoded else []

    @cached_property
    def _referrers(self) -> list[int]:
        """For each node, the one through which it is first reached."""
        table = self.table
        referrers, queue = [-1] * len(table), [0]
        for number in queue:
            kind, _, keys, items = table[number][:4]
            for item in [*items, *keys] if kind == "map" else items:
                if type(item) is list and item and referrers[item[0]] < 0:
                    referrers[item[0]] = number
                    queue.append(item[0])
        return referrers

    def nodes_leading_to_edits(self, other: "Value") -> set[int]:
        """Those that are spelled otherwise at the same position in `other`, and those on the way to them."""
        own, theirs = self.lines, other.lines
        unequal = [number for number, line in enumerate(own) if number >= len(theirs) or line != theirs[number]]
        found = {0}
        for number in unequal:
            while number not in found and number >= 0:
                found.add(number)
                number = self._referrers[number]
        return found

    def node(self, item: Item) -> Node | None:
        return Node(*self.table[item[0]]) if type(item) is list and item else None

    def is_cut(self) -> bool:
        return any(len(node) > 4 or [] in node[3] for node in self.table)

    def has_opaque(self) -> bool:
        return any(node[0] == "opaque" for node in self.table)

    def fingerprint(self, item: Item, depth: int = _FINGERPRINT_DEPTH) -> Hashable:
        """Equal for equal items, whichever value they are in, and different for most others."""
        if type(item) is str or item is None:
            return item
        if type(item) is not list:
            return (repr(item),)
        if not item:
            return ()
        known = self._fingerprints.get((item[0], depth))
        if known is None:
            node = Node(*self.table[item[0]])
            parts: list[Hashable] = []
            if depth or node.kind == "text":
                parts = [self.fingerprint(each, depth - 1) for each in node.items]
                if node.kind == "map":
                    parts = list(
                        zip([self.fingerprint(key, depth - 1) for key in node.keys or ()], parts, strict=False)
                    )
                elif node.kind == "record":
                    parts = list(zip(node.keys or (), parts, strict=False))
            content = tuple(parts) if node.kind in ("list", "text") else frozenset(parts)
            known = self._fingerprints[item[0], depth] = (node.name, hash(content))
        return known
