"""Reads values into the contract's node tables, nearest first, within a budget."""

from typing import Any

from .nodes import ATOMS_PER_UNIT, CONTENT, LONG_TEXT, Node, Ready, all_atoms, all_strings, identity
from .shapes import Shapes, type_name

CUT = ()
# Why a value is partial: it holds something unreadable, or more than the budget allows.
OPAQUE, TRUNCATED = 1, 2
BULK = 24
CHARACTERS_PER_UNIT = 256

# One unit is about one field. The first read of a member in a test may be huge; the next ones share a pool.
FIRST_READ = 2_000_000
FLOOR = 64
_SIZED = {identity(list): "list", identity(dict): "map", identity(set): "set"}


class Value:
    __slots__ = ("cost", "nodes", "partial")

    def __init__(self, nodes: list[Node], cost: int, partial: int) -> None:
        self.nodes, self.cost, self.partial = nodes, cost, partial


class Allowance:
    """How much of its values one member may have read in one test, so that hot members stay affordable."""

    __slots__ = ("is_short", "left", "next")

    def __init__(self, pool: int, first: int = FIRST_READ) -> None:
        self.left, self.next = pool, first
        self.is_short = False

    def spend(self, value: Value, times: int = 1) -> None:
        if value.cost > FLOOR:
            self.left -= value.cost * times
            self.next = max(FLOOR, self.left)
        self.is_short |= bool(value.partial & TRUNCATED)


def read(
    shapes: Shapes, keys: list[str], roots: list[Any], budget: int, named: frozenset[str] | None = None, whole: int = 0
) -> Value:
    """Read `roots` as the fields of one record. Nothing read is held afterwards.

    With `named`, all but the first `whole` roots are followed only through fields of those names: a member that
    cannot be read whole at every call is still read wherever its own code can write.
    """
    value = Value([], 0, 0)
    seen: dict[int, tuple[int]] = {}
    # Temporaries must outlive the walk, or their addresses would be reused.
    alive: list[Any] = []
    if named is None:
        value.nodes.append(("record", "", keys, roots))
        _walk(shapes, value, roots, budget, None, seen, alive)
    else:
        results, arguments = roots[:whole], roots[whole:]
        value.nodes.append(())
        _walk(shapes, value, results, budget, None, seen, alive)
        _walk(shapes, value, arguments, budget, named, seen, alive)
        value.nodes[0] = ("record", "", keys, results + arguments)
    return value


def _walk(
    shapes: Shapes,
    value: Value,
    roots: list[Any],
    budget: int,
    named: frozenset[str] | None,
    seen: dict[int, tuple[int]],
    alive: list[Any],
) -> None:
    nodes, queue, readers, left, partial = value.nodes, [roots], shapes.readers, budget, 0
    for items in queue:
        for position, item in enumerate(items):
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
            if left <= 0 or item is _SKIPPED:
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
                if named is not None:
                    _keep_named(node[2], children, named)
            elif kind == "opaque":
                partial |= OPAQUE
            else:
                if kind == "map" and not all_strings(node[2]):
                    queue.append(node[2])
                if len(node) > 4:
                    partial |= TRUNCATED
    value.cost += budget - left
    value.partial |= partial


_SKIPPED = object()


def _keep_named(keys: list[str], children: list[Any], named: frozenset[str]) -> None:
    """Of the other fields, plain ones and the sizes of containers cost next to nothing."""
    for position, key in enumerate(keys):
        item = children[position]
        cls = type(item)
        if not (cls is str or item is None or cls is bool or cls is int or key in named or key == CONTENT):
            kind = _SIZED.get(identity(cls))
            if kind and len(item):
                children[position] = Ready((kind, cls.__name__, [], [], len(item)))
            elif not kind and cls is not float:
                children[position] = _SKIPPED
