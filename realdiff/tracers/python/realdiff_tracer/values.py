"""Reads values into the contract's node tables, nearest first, within a budget."""

from typing import Any

from .nodes import ATOMS_PER_UNIT, LONG_TEXT, Node, all_atoms, all_strings, identity
from .shapes import Shapes, type_name

CUT = ()
# Why a value is partial: it holds something unreadable, or more than the budget allows.
OPAQUE, TRUNCATED = 1, 2
BULK = 24
CHARACTERS_PER_UNIT = 256

# One unit is about one field. The first read of a member in a test may be huge; the next ones share a pool.
FIRST_READ = 2_000_000
POOL = 6_000
DIRECT_POOL = 400_000
FLOOR = 64


class Value:
    __slots__ = ("cost", "nodes", "partial")

    def __init__(self, nodes: list[Node], cost: int, partial: int) -> None:
        self.nodes, self.cost, self.partial = nodes, cost, partial


class Allowance:
    """How much of its values one member may have read in one test, so that hot members stay affordable."""

    __slots__ = ("left", "next")

    def __init__(self, pool: int) -> None:
        self.left, self.next = pool, FIRST_READ

    def spend(self, cost: int) -> None:
        if cost > FLOOR:
            self.left -= cost
            self.next = max(FLOOR, self.left)


def read(shapes: Shapes, keys: list[str], roots: list[Any], budget: int) -> Value:
    """Read `roots` as the fields of one record. The list is consumed, and nothing read is held afterwards."""
    nodes: list[Node] = [("record", "", keys, roots)]
    queue = [roots]
    seen: dict[int, tuple[int]] = {}
    # Temporaries must outlive the walk, or their addresses would be reused.
    alive: list[Any] = []
    readers, left, partial = shapes.readers, budget, 0
    for items in queue:
        position = -1
        for item in items:
            position += 1
            cls = type(item)
            if cls is str:
                if len(item) > LONG_TEXT:
                    if len(item) > (left + BULK) * CHARACTERS_PER_UNIT:
                        items[position], partial = CUT, partial | TRUNCATED
                    else:
                        left -= len(item) // CHARACTERS_PER_UNIT
                continue
            if item is None or cls is bool or cls is int or cls is float:
                continue
            address = identity(item)
            if address in seen:
                items[position] = seen[address]
                continue
            if left <= 0:
                items[position], partial = CUT, partial | TRUNCATED
                continue
            try:
                node = (readers.get(identity(cls)) or shapes.learn(cls))(item, left)
            except Exception:
                node = ("opaque", type_name(cls), None, [])
            alive.append(item)
            items[position] = seen[address] = (len(nodes),)
            nodes.append(node)
            kind, children = node[0], node[3]
            size = len(children)
            if size > BULK and all_atoms(children):
                left -= 1 + size // ATOMS_PER_UNIT
            else:
                left -= 1 + size
                queue.append(children)
            if kind == "record":
                continue
            if kind == "map" and not all_strings(node[2]):
                queue.append(node[2])
            if kind == "opaque":
                partial |= OPAQUE
            elif len(node) > 4:
                partial |= TRUNCATED
    return Value(nodes, budget - left, partial)
