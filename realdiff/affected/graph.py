"""Which of the units that ran together may have called which, judged by the names that they use.

A set of units is an integer with one bit for each.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

from realdiff.affected.definitions import SourceFile, key
from realdiff.comparison.reach import OPENED, Unit
from realdiff.edits.source import last_name

MODULE = "<module>"
LOOKUPS = ("getattr", "hasattr", "vars", "globals", "dir", "__dict__", "getmembers")
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "constructor", "<init>")


def numbers_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _is_unnamed(name: str) -> bool:
    short = last_name(name)
    return short in _CONSTRUCTORS or short.startswith(("<", "__")) or "<locals>" in name


def call_names(name: str) -> list[str]:
    """What code may say to have a member run: its name, or where nobody says that, what encloses it."""
    names = name.partition("(")[0].split(".") if _is_unnamed(name) else [last_name(name)]
    return [each for each in names if not each.startswith("<") and each not in _CONSTRUCTORS]


class Graph:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.units = units
        self._naming: dict[str, int] = {}
        self._callees: dict[int, int] = {}

    def where(self, is_wanted: Callable[[Unit], object]) -> int:
        return sum(1 << number for number, unit in enumerate(self.units) if is_wanted(unit))

    def within(self, files: frozenset[str]) -> int:
        return self.where(lambda unit: unit.file in files)

    def bodies(self, files: dict[str, SourceFile]) -> int:
        """The code of modules and of types."""
        types = {
            (file, each.name) for file, source in files.items() for each in source.definitions if each.kind == "type"
        }
        return self.where(lambda unit: unit.name == MODULE or (unit.file, unit.name) in types)

    def naming(self, word: str) -> int:
        if word not in self._naming:
            self._naming[word] = self.where(lambda unit: word in unit.names)
        return self._naming[word]

    @cached_property
    def _by_name(self) -> dict[str, int]:
        found: dict[str, int] = {}
        for number, unit in enumerate(self.units):
            for name in call_names(unit.name) if unit.name != OPENED else ():
                found[key(name)] = found.get(key(name), 0) | 1 << number
        return found

    @cached_property
    def _implicit(self) -> int:
        """An operator or a protocol runs these, in code that may have been handed the object."""
        return self.where(lambda unit: (name := last_name(unit.name)).startswith("__") and name not in _CONSTRUCTORS)

    def named_by(self, words: Iterable[str]) -> int:
        return union(self._by_name.get(word, 0) for word in words)

    def callees(self, callers: int) -> int:
        for number in numbers_in(callers):
            if number not in self._callees:
                self._callees[number] = self.named_by(self.units[number].names) & ~(1 << number)
        return union(map(self._callees.__getitem__, numbers_in(callers)))

    def callers(self, callees: int, within: int) -> int:
        return sum(1 << number for number in numbers_in(within) if self.callees(1 << number) & callees)

    def below(self, roots: int, within: int) -> int:
        found = fresh = roots
        while fresh:
            fresh = self.callees(fresh) & within & ~found
            found |= fresh
        return found

    def orphans(self, within: int) -> int:
        """Those that anything may have called: nothing names them, or the language calls them. Opened files too."""
        return within & (~self.callees(within) | self._implicit)
