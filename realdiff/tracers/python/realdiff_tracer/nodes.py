"""The nodes that values are made of, and the containers among them."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

# kind, type name, keys, items, and the true size where only some items were taken
Node = tuple[Any, ...]
Reader = Callable[[Any, int], Node]

CONTENT = "*"
# Plain numbers and short strings are handled at C speed, so this many cost what one other item costs.
ATOMS_PER_UNIT = 16
LONG_TEXT = 256

# Unlike id(), this raises no audit event; unlike hash(), it never runs the object's own code.
identity: Callable[[Any], int] = object.__hash__
_ATOMS = frozenset(map(identity, (str, int, float, bool, type(None))))
_STRINGS = frozenset([identity(str)])


class Ready:
    """An item whose node is already made."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node


UNREAD = Ready(("opaque", "", None, []))


def all_atoms(items: Iterable[Any]) -> bool:
    return _ATOMS.issuperset(map(identity, map(type, items)))


def all_strings(items: Iterable[Any]) -> bool:
    return _STRINGS.issuperset(map(identity, map(type, items)))


def text(name: str, content: Any) -> Node:
    return ("text", name, None, [content])


def record(name: str, **fields: Any) -> Node:
    return ("record", name, list(fields), list(fields.values()))


def sequence(name: str, items: list[Any] | tuple[Any, ...], budget: int) -> Node:
    size = len(items)
    if size <= budget + 4 or (size <= budget * ATOMS_PER_UNIT and all_atoms(items)):
        return ("list", name, None, list(items))
    # Both ends: a growing list changes at its tail.
    half = budget // 4 + 1
    return ("list", name, [*range(half), *range(size - half, size)], [*items[:half], *items[-half:]], size)


def mapping(name: str, source: dict[Any, Any], budget: int) -> Node:
    size = dict.__len__(source)
    keys, values = dict.keys(source), dict.values(source)
    if size <= budget + 4 or (size * 2 <= budget * ATOMS_PER_UNIT and all_atoms(values)):
        return ("map", name, list(keys), list(values))
    half = budget // 4 + 1
    return (
        "map",
        name,
        [*islice(keys, half), *islice(reversed(keys), half)],
        [*islice(values, half), *islice(reversed(values), half)],
        size,
    )
