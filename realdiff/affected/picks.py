"""The tests that have been found affected so far, each with its reason."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from realdiff.affected.definitions import Definition, key
from realdiff.affected.graph import MODULE, numbers_in
from realdiff.affected.maps import TestMap
from realdiff.comparison.reach import OPENED
from realdiff.edits.source import last_name
from realdiff.trace.events import ANY_FILE


@dataclass(frozen=True)
class Cause:
    name: str
    """What was edited: a definition, a file or a dependency."""
    file: str = ""
    via: str = ""
    """The last thing on its way to the code in question."""

    def through(self, name: str) -> "Cause":
        return replace(self, via=name)

    @property
    def edit(self) -> str:
        return f"the change to {self.name}" + f" in {self.file}" * bool(self.file)

    def __str__(self) -> str:
        if self.via in ("", self.name, last_name(self.name), self.file):
            return f"{self.name}, changed" + f" in {self.file}" * bool(self.file)
        return f"{self.via}, which depends on {self.edit}"


class Picks:
    def __init__(self, found: TestMap) -> None:
        self._map = found
        self.everything = ""
        """Why no test can be left out, if none can."""
        self.asks_runner = False
        """Only loading the change shows which tests it has, and whether they load."""
        self.units = 0
        self.doubtful: set[str] = set()
        """Picked tests whose ids the change may not have."""
        self._by_unit: list[tuple[int, Cause]] = []
        self._by_source: dict[str, str] = {}

    def add_everything(self, reason: str) -> None:
        self.everything = self.everything or reason

    def add_units(self, units: int, cause: Cause) -> None:
        if fresh := units & ~self.units:
            self.units |= fresh
            self._by_unit.append((fresh, cause))

    def cause_of(self, units: int) -> Cause:
        return next(cause for mask, cause in self._by_unit if mask & units)

    def add_test(self, test: str, reason: str) -> None:
        self._by_source.setdefault(test, reason)
        if self._map.is_probed or self._map.tests[test].id.endswith("]"):
            self.doubtful.add(test)

    def add_file(self, file: str, cause: Cause) -> None:
        for test, reached in self._map.reach.tests.items():
            if reached.file == file:
                self.add_test(test, "its file was edited" if file in (cause.file, cause.name) else f"uses {cause}")
                self.doubtful |= {test} if file in (cause.file, cause.name) else set()

    def add_definition(self, file: str, each: Definition, cause: Cause) -> None:
        reason = "was edited" if (cause.name, cause.file) == (each.name, file) else f"uses {cause}"
        for test in self.tests_of(file, each.name):
            self.add_test(test, reason)

    def tests_of(self, file: str, name: str) -> list[str]:
        named = re.compile(rf"\b{re.escape(last_name(name))}\b")
        strays = (test for test in self._strays.get(file, ()) if named.search(self._map.tests[test].id))
        return [*self._by_definition.get(f"{file}::{name}", ()), *strays]

    def add_users(self, word: str, files: frozenset[str] | None, cause: Cause) -> None:
        """Those that have it for a fixture, or that have no definition and stand in a file which holds the word."""
        strays = (
            each
            for file, each in self._strays.items()
            if file in self._map.files and word in self._map.files[file].words
        )
        for tests in (self._by_fixture.get(word, ()), *strays):
            for test in tests:
                if files is None or self._map.reach.tests[test].file in files:
                    self.add_test(test, f"uses {cause}")

    def add_strays(self, file: str) -> None:
        if file in self._map.files and self._map.files[file].words:
            for test in self._strays.get(file, ()):
                self.add_test(test, "its file was edited")
                self.doubtful.add(test)
                self.asks_runner = True

    @cached_property
    def _by_definition(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for test, known in self._map.tests.items():
            found.setdefault(known.source, []).append(test)
        return found

    @cached_property
    def _by_fixture(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for test, known in self._map.tests.items():
            for name in known.uses.split():
                found.setdefault(key(name), []).append(test)
        return found

    @cached_property
    def _strays(self) -> dict[str, list[str]]:
        """By file, the tests that may have no definition in it."""
        found: dict[str, list[str]] = {}
        for test, reached in self._map.reach.tests.items():
            source, file = self._map.tests[test].source, self._map.files.get(reached.file)
            if not source.startswith(f"{reached.file}::") or (file and file.words):
                found.setdefault(reached.file, []).append(test)
        return found

    def reasons(self) -> dict[str, str]:
        found = dict(self._by_source)
        for test, reached in self._map.reach.tests.items():
            if found.get(test) != "was edited" and (ran := int.from_bytes(reached.units) & self.units):
                found[test] = next(self._ran(ran & mask, cause) for mask, cause in self._by_unit if ran & mask)
        return found

    def _ran(self, units: int, cause: Cause) -> str:
        unit = self._map.reach.units[next(numbers_in(units))]
        if unit.name == OPENED and unit.file == ANY_FILE:
            return f"may open {cause}"
        if unit.name == OPENED:
            return f"opens {cause}" if unit.file == cause.name else f"lists the folder of {cause}"
        if (unit.name, unit.file) == (cause.name, cause.file):
            return f"runs {cause}"
        if unit.name == MODULE:
            return f"loads {unit.file}, which uses {cause}"
        return f"runs {unit.name.replace('.<locals>', '')}, which uses {cause}"
