"""Finds where two values differ, by the shortest path to each place."""

from collections import Counter, deque
from collections.abc import Container, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from realdiff.engine.values import CONTENT, ROOT, Item, Node, Value


class _Absent:
    pass


ABSENT = _Absent()
Kind = Literal["value", "presence", "length", "order", "members"]
Location = tuple[Hashable, int, Hashable]
"""A place in the first value: the part of the call, the node, and the key within it."""
Step = tuple[Literal["field", "index", "key"], Any, Value, int]
"""A key, with the value and the node that hold it."""
Path = tuple[Any, Step] | None
Ignored = Container[Location] | None
"""The places that are noise, or None while the noise is being looked for."""
KEYS, ELEMENTS = ("keys",), ("elements",)
_MANY = 8
_SMALL = 20


@dataclass(frozen=True)
class Structure:
    """What differs between the sides by declaration alone."""

    names: frozenset[str] = frozenset()
    packages: frozenset[str] = frozenset()
    types: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def is_foreign_and_changed(self, node: Node) -> bool:
        return node.type.partition(":")[0].partition(".")[0] in self.packages

    def explains_field(self, before: Node, after: Node, name: str) -> bool:
        """Whether it is by declaration that only one of the two has this field."""
        if before.type == "function" or self.is_foreign_and_changed(before):
            return True
        return any(name not in self.types[node.name] for node in (before, after) if node.name in self.types)


@dataclass(slots=True)
class Difference:
    location: Location
    path: Path
    kind: Kind
    old_value: Value
    old: Item
    new_value: Value
    new: Item
    group: Location | None = None
    """For an entry that one value lacks: the set of keys that it belongs to."""
    is_echo: bool = False
    """The same two nodes, reached by another path."""

    @property
    def steps(self) -> list[Step]:
        steps, path = [], self.path
        while path is not None:
            path, step = path
            steps.append(step)
        return steps[::-1]

    @property
    def containers(self) -> list[Node]:
        return [Node(*value.table[node]) for _, _, value, node in self.steps]

    @property
    def root(self) -> str:
        return str(self.steps[0][1])

    @property
    def pattern(self) -> tuple[Hashable, ...]:
        """The path without positions, which is the same for like differences in other calls."""
        names = [
            key if kind == "field" or (kind == "key" and type(key) is str) else kind for kind, key, *_ in self.steps
        ]
        return ("yield" if names[0].startswith("yield ") else names[0], *names[1:])

    @property
    def transition(self) -> tuple[Hashable, Hashable]:
        old = ABSENT if self.old is ABSENT else self.old_value.fingerprint(self.old)
        return old, ABSENT if self.new is ABSENT else self.new_value.fingerprint(self.new)


@lru_cache(maxsize=10_000)
def is_cache(name: Hashable) -> bool:
    text = str(name).lower()
    return "cache" in text or "memo" in text.replace("memory", "")


class Comparison:
    """One breadth-first walk over two graphs. `ignored` places are not entered."""

    def __init__(self, part: Hashable, old: Value, new: Value, structure: Structure, ignored: Ignored) -> None:
        self._part, self._old, self._new, self._structure = part, old, new, structure
        self._seeks_noise, self._ignored = ignored is None, ignored or ()
        self._queue: deque[tuple[Path, Location, Item, Item]] = deque()
        self._seen: dict[tuple[int, int], Kind | None] = {(0, 0): None}
        self._suspect: Container[int] | None = None
        self._found: list[Difference] = []

    def of_roots(self, pairs: list[tuple[str, Item, Item]]) -> list[Difference]:
        if len(self._old.table) > _SMALL and [name for name, _, _ in pairs] == self._old.root.keys:
            self._suspect = self._old.nodes_leading_to_edits(self._new)
        for name, old, new in pairs:
            self._visit(None, ROOT[0], name, ("field", name, self._old, 0), old, new)
        while self._queue:
            self._compare(*self._queue.popleft())
        return self._found

    def _visit(self, path: Path, node: int, key: Hashable, step: Step, old: Item, new: Item) -> None:
        if type(old) is type(new) and old == new and (type(old) is not list or not self._may_differ(old)):
            return
        location = (self._part, node, key)
        if location in self._ignored:
            return
        if old is ABSENT or new is ABSENT:
            if (group := (self._part, node, KEYS)) not in self._ignored:
                self._report((path, step), location, "presence", old, new, group if node else None)
        else:
            self._queue.append(((path, step), location, old, new))

    def _may_differ(self, reference: Item) -> bool:
        return bool(reference) and (self._suspect is None or reference[0] in self._suspect)

    def _report(
        self, path: Path, location: Location, kind: Kind, old: Item, new: Item, group: Location | None = None
    ) -> None:
        self._found.append(Difference(location, path, kind, self._old, old, self._new, new, group))
        if kind in ("value", "length", "members") and type(old) is type(new) is list and old and new:
            self._seen[old[0], new[0]] = kind

    def _compare(self, path: Path, location: Location, old: Item, new: Item) -> None:
        if old == [] or new == []:
            return
        before, after = self._old.node(old), self._new.node(new)
        if before is None or after is None:
            if not any(node and node.kind == "opaque" and not node.type for node in (before, after)):
                self._report(path, location, "value", old, new)
            return
        if (old[0], new[0]) in self._seen:
            if kind := self._seen[old[0], new[0]]:
                self._found.append(Difference(location, path, kind, self._old, old, self._new, new, is_echo=True))
            return
        self._seen[old[0], new[0]] = None
        if not self._same_type(before, after):
            self._report(path, location, "value", old, new)
        elif before.kind != after.kind:
            # One side's reader gave up where the other's did not.
            if "opaque" not in (before.kind, after.kind) and [] not in (*before.items, *after.items):
                self._report(path, location, "value", old, new)
        elif before.kind == "text":
            if (
                before.items != after.items
                and not self._is_renamed(before, after)
                and [] not in before.items + after.items
            ):
                self._report(path, location, "value", old, new)
        elif before.kind == "record":
            self._records(path, location, old, new, before, after)
        elif before.kind == "map":
            self._maps(path, location, old, new, before, after)
        elif before.kind != "opaque":
            self._collections(path, location, old, new, before, after)

    def _same_type(self, before: Node, after: Node) -> bool:
        structure = self._structure
        if before.type == after.type or (before.name == after.name and structure.is_foreign_and_changed(before)):
            return True
        if before.name != after.name:
            return {before.name, after.name} <= structure.names
        # One name in two modules is one type only if it moved, as a local class does with its function.
        is_local = "<locals>" in before.type
        return ":" in before.type and ":" in after.type and (is_local or before.name in structure.types)

    def _is_renamed(self, before: Node, after: Node) -> bool:
        """Functions and classes are known by name, and one may be renamed, or a lambda be given a name."""
        if before.type not in ("function", "class"):
            return False
        names = [str(node.items[0]).rpartition(".")[2] for node in (before, after)]
        return names[0] == names[1] == "<lambda>" or all(
            name in self._structure.names or name == "<lambda>" for name in names
        )

    def _records(self, path: Path, location: Location, old: Item, new: Item, before: Node, after: Node) -> None:
        own, fields = set(before.keys or ()), dict(after.entries())
        is_function = before.type == "function"
        if is_function and before.items[0] != after.items[0]:
            if not self._is_renamed(before, after):
                self._report(path, location, "value", old, new)
            return
        for key, item in [*before.entries(), *((key, ABSENT) for key in fields if key not in own)]:
            other = fields.get(key, ABSENT)
            if type(item) is not list and type(item) is type(other) and item == other:
                continue
            if is_cache(key) and _may_be_memo(key, self._old, item, self._new, other):
                continue
            if key == CONTENT and item is not ABSENT and other is not ABSENT:
                # The content of a subclass is shown as the object itself, so its path gains no step.
                inner = (self._part, old[0], CONTENT)
                if (type(item) is list or item != other) and inner not in self._ignored:
                    self._queue.append((path, inner, item, other))
            elif ABSENT not in (item, other) or not self._structure.explains_field(before, after, key):
                self._visit(path, old[0], key, ("field", key, self._old, old[0]), item, other)

    def _maps(self, path: Path, location: Location, old: Item, new: Item, before: Node, after: Node) -> None:
        if (
            before.size == after.size
            and before.keys == after.keys
            and all(type(key) is str for key in after.keys or ())
        ):
            for (key, item), other in zip(before.entries(), after.items, strict=True):
                self._visit(path, old[0], key, ("key", key, self._old, old[0]), item, other)
            return
        entries = _by_key(self._new, after)
        own = _by_key(self._old, before)
        is_whole = not (before.is_cut or after.is_cut) and [] not in [*(before.keys or ()), *(after.keys or ())]
        if not is_whole and before.size != after.size:
            self._report(path, location, "length", old, new)
        for fingerprint, (key, item) in own.items():
            if fingerprint in entries:
                self._visit(path, old[0], fingerprint, ("key", key, self._old, old[0]), item, entries[fingerprint][1])
        gone = [(fingerprint, *own[fingerprint]) for fingerprint in own if is_whole and fingerprint not in entries]
        come = [(fingerprint, *entries[fingerprint]) for fingerprint in entries if is_whole and fingerprint not in own]
        for fingerprint, key, item in gone:
            self._visit(path, old[0], (KEYS, fingerprint), ("key", key, self._old, old[0]), item, ABSENT)
        for fingerprint, key, item in come:
            self._visit(path, old[0], (KEYS, fingerprint), ("key", key, self._new, new[0]), ABSENT, item)
        # Random keys say nothing, but what they hold can still be compared in order.
        if len(gone) == len(come) and (self._seeks_noise or (self._part, old[0], KEYS) in self._ignored):
            for position, ((fingerprint, _, item), (_, _, other)) in enumerate(zip(gone, come, strict=True)):
                self._visit(path, old[0], fingerprint, ("index", position, self._old, old[0]), item, other)

    def _may_be_shuffled(self, before: Node, after: Node) -> bool:
        pairs = zip(before.items, after.items, strict=True)
        moved = (old != new or (type(old) is list and self._may_differ(old)) for old, new in pairs)
        return sum(moved) > 1

    def _collections(self, path: Path, location: Location, old: Item, new: Item, before: Node, after: Node) -> None:
        if before.size != after.size:
            self._report(path, location, "members" if before.kind == "set" else "length", old, new)
            return
        if (elements := (self._part, old[0], ELEMENTS)) in self._ignored:
            return
        if self._seeks_noise and _are_all_unlike(before, after):
            self._report(path, elements, "order", old, new)
            return
        if before.is_cut or after.is_cut or (before.kind == "list" and not self._may_be_shuffled(before, after)):
            others = dict(after.entries())
            pairs = [(index, item, others[index]) for index, item in before.entries() if index in others]
        else:
            prints = list(map(self._old.fingerprint, before.items)), list(map(self._new.fingerprint, after.items))
            is_shuffled = prints[0] != prints[1] and Counter(prints[0]) == Counter(prints[1])
            if is_shuffled and before.kind == "list":
                if (order := (self._part, old[0], ("order",))) not in self._ignored:
                    self._report(path, order, "order", old, new)
                return
            if before.kind == "set" and all(type(item) is not list for item in (*before.items, *after.items)):
                if prints[0] != prints[1] and not is_shuffled:
                    self._report(path, location, "members", old, new)
                return
            pairs = list(_aligned(before, after, *prints))
        for index, item, other in pairs:
            self._visit(path, old[0], index, ("index", index, self._old, old[0]), item, other)


def _are_all_unlike(before: Node, after: Node) -> bool:
    """As in a random array, which is better set aside whole than element by element."""
    if before.size < _MANY or type(before.items[0] if before.items else None) is not float:
        return False
    return all(type(old) is float and old != new for old, new in zip(before.items, after.items, strict=False))


def _aligned(before: Node, after: Node, old: list[Hashable], new: list[Hashable]) -> Iterator[tuple[int, Item, Item]]:
    """Lists pair by position. Sets pair their like elements first, and the rest in order."""
    partners = list(range(len(new)))
    if before.kind == "set":
        free: dict[Hashable, list[int]] = {}
        for index in reversed(partners):
            free.setdefault(new[index], []).append(index)
        found = [free[each].pop() if free.get(each) else None for each in old]
        rest = iter(sorted(index for indices in free.values() for index in indices))
        partners = [next(rest) if index is None else index for index in found]
    return ((index, before.items[index], after.items[partner]) for index, partner in enumerate(partners))


def _by_key(value: Value, node: Node) -> dict[Hashable, tuple[Item, Item]]:
    entries: dict[Hashable, tuple[Item, Item]] = {}
    repeats: dict[Hashable, int] = {}
    for key, item in node.entries():
        # Only a key's own fields name it: what it refers to may have changed.
        fingerprint = value.fingerprint(key, depth=1)
        repeats[fingerprint] = repeats.get(fingerprint, 0) + 1
        entries[key if type(key) is str else (fingerprint, repeats[fingerprint])] = (key, item)
    return entries


def _may_be_memo(name: str, old_value: Value, old: Item, new_value: Value, new: Item) -> bool:
    """A field named as a cache that is filled further on one side. `cache_size = 5` is a setting all the same."""
    nodes = [None if item is ABSENT else value.node(item) for value, item in ((old_value, old), (new_value, new))]
    is_table = [node is not None and node.kind in ("map", "set") for node in nodes]
    is_internal = name.startswith("_") or "cached" in name.lower() or any(is_table)
    return all(is_table) or (is_internal and any(item is ABSENT or item is None for item in (old, new)))
