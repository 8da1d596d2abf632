"""Which code and files each test uses, and so which tests an edit can affect."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from realdiff.edits.model import Edits
from realdiff.edits.source import last_name
from realdiff.engine.state import changed_by_tests
from realdiff.engine.survey import UNFINISHED
from realdiff.trace.events import ANY_FILE, LOADING, Code, Result
from realdiff.trace.plan import Focus, key_of
from realdiff.trace.runs import RunFacts, TestTrace


class Unit(Struct, array_like=True):
    """A member, a module's body, or a file that was opened."""

    file: str
    name: str
    names: set[str]
    shared: set[str]
    """The names, unhashed, of the state that it could change."""
    is_harness: bool = False


class Reached(Struct, array_like=True):
    result: Result
    seconds: float
    file: str
    by_file: bool
    """Its runner can leave out its whole file."""
    units: bytes
    """One bit for each unit."""
    is_complete: bool = True
    holders: tuple[str, ...] = ()
    """The keys that the tests would have which it is a subtest of."""


class ReachMap(Struct):
    key: str
    created: float
    units: list[Unit]
    tests: dict[str, Reached]
    loading: bytes
    anywhere: bytes
    changed_state: dict[str, bool]
    """The names of state that tests change, each with whether it starts out empty."""


OPENED = "(opened)"
_NESTING = re.compile("/| > ")


class ReachRecorder:
    def __init__(self, earlier: ReachMap | None = None) -> None:
        """With an earlier map, the tests that are run again replace their entries in it."""
        self._earlier = earlier or ReachMap("", 0.0, [], {}, b"", b"", {})
        self._units = [replace(unit, names=set(unit.names), shared=set(unit.shared)) for unit in self._earlier.units]
        self._numbers = {(unit.file, unit.name): number for number, unit in enumerate(self._units)}
        self._described: set[int] = set()
        self._codes: list[Code] = []
        self._tests = dict(self._earlier.tests)
        self._loading = int.from_bytes(self._earlier.loading)
        self._is_sound = True

    def _bit(self, file: str, name: str) -> int:
        if (file, name) not in self._numbers:
            self._numbers[file, name] = len(self._units)
            self._units.append(Unit(file, name, set(), set()))
        return self._numbers[file, name]

    def _mask(self, codes: Iterable[Code], files: Iterable[str] = ()) -> int:
        mask = 0
        for code in codes:
            number = self._bit(code.file, code.name)
            mask |= 1 << number
            if id(code) not in self._described:
                self._described.add(id(code))
                self._codes.append(code)
                unit = self._units[number]
                unit.names.update(map(key_of, code.names))
                unit.shared.update(code.shared)
                unit.is_harness = code.harness
        for file in files:
            mask |= 1 << self._bit(file, OPENED)
        return mask

    def add(self, trace: TestTrace) -> None:
        mask = self._mask(trace.reached, trace.opened)
        if trace.id == LOADING:
            self._loading |= mask
            self._is_sound &= not trace.failed
        elif trace.result != "unloadable":
            by_file = trace.id.startswith(f"{trace.file}::")
            is_complete = trace.result not in UNFINISHED
            nestings = _NESTING.finditer(trace.id, len(trace.file) * by_file)
            holders = tuple(key_of(trace.id[: nesting.start()]) for nesting in nestings)
            self._tests[key_of(trace.id)] = Reached(
                trace.result, trace.seconds, trace.file, by_file, as_bytes(mask), is_complete, holders
            )

    def finish(self, key: str, runs: list[RunFacts], gone: Iterable[str] = ()) -> ReachMap | None:
        for test in gone:
            del self._tests[test]
        if not (self._is_sound and self._tests) or any(facts.abandoned for facts in runs):
            return None
        for facts in runs:
            for test in facts.tests_with_gaps:
                if reached := self._tests.get(key_of(test)):
                    reached.is_complete = False
        anywhere = self._mask(code for facts in runs for code in facts.reached_anywhere)
        anywhere |= int.from_bytes(self._earlier.anywhere)
        changed = self._earlier.changed_state | {
            key_of(last_name(name)): facts.state["initial"][name] == 0
            for facts in runs
            for name in changed_by_tests(facts.state)
        }
        return ReachMap(
            key, time.time(), self._units, self._tests, as_bytes(self._loading), as_bytes(anywhere), changed
        )


@dataclass
class Choice:
    tests: set[str]
    may_skip_files: bool = False
    running_edits: set[str] = field(default_factory=set)
    """Those that ran an edited member."""


def tests_to_run(reach: ReachMap, edits: Edits, focus: Focus) -> Choice:
    shared_tests = edits.tests.everything or any(file == "" for file, _ in edits.tests.set_up)
    if focus.wide or focus.packages or edits.adds_hooks or shared_tests or edits.files_of("project"):
        return Choice(set(reach.tests))
    edited = _mask_of(reach, lambda unit: unit.file in focus.edited and unit.name in focus.edited[unit.file].members)
    product = edited | _product_mask(reach, edits, focus)
    data = _mask_of(reach, lambda unit: unit.name == OPENED and holds(unit.file, focus.test_data))
    harness = _mask_of(reach, lambda unit: unit.file in edits.tests.files and unit.name != OPENED)
    loading = int.from_bytes(reach.loading)
    if int.from_bytes(reach.anywhere) & (product | data | harness) or loading & data:
        return Choice(set(reach.tests))
    wanted, files = product | data | harness, edits.tests.files | focus.wide_files
    masks = {key: int.from_bytes(test.units) for key, test in reach.tests.items()}
    chosen = {key for key, test in reach.tests.items() if masks[key] & wanted or test.file in files}
    incomplete = {key for key, test in reach.tests.items() if not test.is_complete}
    chosen = with_preparers(reach, masks, chosen) | incomplete
    return Choice(
        chosen | family_of(reach, chosen).keys(),
        may_skip_files=not loading & product,
        running_edits={key for key, mask in masks.items() if mask & edited},
    )


def with_preparers(reach: ReachMap, masks: dict[str, int], chosen: set[str]) -> set[str]:
    """Adds the earlier tests that use state which tests change and a chosen one uses."""
    users = [
        (sum(1 << number for number, unit in enumerate(reach.units) if name in unit.names), starts_empty)
        for name, starts_empty in reach.changed_state.items()
    ]
    chosen, count = set(chosen), 0
    while count != len(chosen):
        count = len(chosen)
        for mask, starts_empty in users:
            using = [key for key in masks if masks[key] & mask]
            last = max((position for position, key in enumerate(using) if key in chosen), default=0)
            # What starts out empty is set up once, by the first test that needs it.
            chosen.update(using[: min(last, 1) if starts_empty else last])
    return chosen


def family_of(reach: ReachMap, chosen: set[str]) -> dict[str, str]:
    """A test hands its subtests what it has worked out, and none of them runs without it. Each has its reason."""
    parts = [key for key, test in reach.tests.items() if not chosen.isdisjoint(test.holders)]
    holders = (key for test in (*chosen, *parts) if test in reach.tests for key in reach.tests[test].holders)
    found = dict.fromkeys(filter(reach.tests.__contains__, holders), "holds an affected test")
    return found | dict.fromkeys(parts, "is part of an affected test")


def _product_mask(reach: ReachMap, edits: Edits, focus: Focus) -> int:
    """What reads, loads, or is overridden by something edited."""
    names = {key_of(name) for name in (*focus.names, *edits.one_sided)}
    local_names = {file: set(map(key_of, edited.names)) for file, edited in focus.edited.items()}
    reloaded = (
        edits.runs_on_load
        | edits.imports_changed
        | edits.loads_otherwise
        | {file for file in focus.edited if file not in edits.kinds}
    )

    def is_affected(unit: Unit) -> bool:
        if unit.name == OPENED:
            return holds(unit.file, focus.files) or unit.file in focus.edited
        if not names.isdisjoint(unit.names) or last_name(unit.name) in edits.one_sided:
            return True
        if (edited := focus.edited.get(unit.file)) is None:
            return False
        if unit.name == "<module>":
            return unit.file in reloaded or key_of("__main__") in unit.names
        # A closure may have been made, from what was edited, before the test began.
        if any(unit.name.startswith(f"{member}.<locals>.") for member in edited.members):
            return True
        is_remade = unit.name.endswith(">") and unit.file in reloaded
        return is_remade or not local_names[unit.file].isdisjoint(unit.names)

    return _mask_of(reach, is_affected)


def holds(opened: str, files: frozenset[str]) -> bool:
    """Whether what was opened is one of the files, or a folder whose listing shows one."""
    if opened == ANY_FILE:
        return bool(files)
    return opened in files or (opened.endswith("/") and any(file.rpartition("/")[0] == opened[:-1] for file in files))


def _mask_of(reach: ReachMap, is_wanted: Callable[[Unit], bool]) -> int:
    return sum(1 << number for number, unit in enumerate(reach.units) if is_wanted(unit))


def as_bytes(mask: int) -> bytes:
    return mask.to_bytes((mask.bit_length() + 7) // 8)
