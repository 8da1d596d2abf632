"""Finds the ways in which code that ran in one test reaches others that never ran it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from realdiff.affected.definitions import MEMOISES, SourceFile, files_that_see, key
from realdiff.affected.graph import LOOKUPS, MODULE, Graph, numbers_in, union
from realdiff.affected.maps import Carrier, KnownTest
from realdiff.comparison.reach import ReachMap, as_bytes
from realdiff.edits.source import last_name
from realdiff.engine.difference import is_cache
from realdiff.engine.state import came_later
from realdiff.trace.runs import RunFacts

_SHARED_SET_UP = re.compile(r"set_?up_?(class|module|test_?data)", re.IGNORECASE)


def _tables(graph: Graph, files: dict[str, SourceFile], loading: int) -> Iterator[str]:
    """The names through which code can call a member without naming it: tables, and what is filled on loading."""
    yield from map(key, LOOKUPS)
    yield from (key(name) for number in numbers_in(loading) for name in graph.units[number].shared)
    members = (each for source in files.values() for each in source.definitions if each.kind == "member")
    callable_words = {key("lambda"), *(key(each.name) for each in members if not each.is_test)}
    for source in files.values():
        for each in source.definitions:
            if each.kind == "value" and not each.is_test and not callable_words.isdisjoint(each.words):
                yield key(last_name(each.name))


class Flows:
    """Of one traced run, which may have been of part of the suite."""

    def __init__(
        self, reach: ReachMap, ran: dict[str, KnownTest], facts: RunFacts, files: dict[str, SourceFile]
    ) -> None:
        self._reach, self._ran, self._facts, self._files = reach, ran, facts, files
        self._graph = Graph(reach.units)
        self._masks = {test: int.from_bytes(reach.tests[test].units) for test in ran}
        self._loading = int.from_bytes(reach.loading)
        self._harness = self._graph.where(lambda unit: unit.is_harness)
        self._modules = self._graph.where(lambda unit: unit.name == MODULE)
        alone = {
            (file, each.name) for file, source in files.items() for each in source.definitions if each.stands_alone
        }
        self._bodies = self._graph.bodies(files)
        self._takers = self._graph.where(lambda unit: (unit.file, unit.name) not in alone)
        self._dispatchers = union(map(self._graph.naming, _tables(self._graph, files, self._loading)))
        self._special = self._graph.where(lambda unit: last_name(unit.name).startswith("__"))
        self._methods = self._graph.where(lambda unit: "." in unit.name)
        self._unexplained = cache(self._below_orphans)

    def _below_orphans(self, within: int) -> int:
        return self._graph.below(self._graph.orphans(within) & ~self._harness & ~self._modules, within)

    def _beneath(self, roots: int, runs: Iterable[int]) -> int:
        """All that may have run on behalf of the roots."""
        found = 0
        for run in {run for run in runs if roots & run}:
            named = self._graph.below(roots & run, run)
            if roots & run & self._takers or named & self._dispatchers:
                found |= named | self._unexplained(run)
            else:
                # Nothing was handed in or looked up, so only the language and decorators made calls without names.
                implicit = self._graph.orphans(run) & ~self._harness
                found |= named | implicit | self._graph.below(implicit & self._special, run & self._methods)
        return found

    def at_load(self) -> int:
        # A runtime that says only that a file was loaded does not say what the file called.
        silent = self._graph.where(lambda unit: unit.name == MODULE and not unit.names)
        late = self._masks.values()
        return self._loading | self._beneath(self._modules, late) | union(run for run in late if run & silent)

    def carriers(self, earlier: Iterable[Carrier]) -> list[Carrier]:
        feeders = {(each.name, each.file): int.from_bytes(each.feeders) for each in earlier}
        for name, file, mask in (*self._of_state(), *self._of_memos(), *self._of_set_up(), *self._of_hooks()):
            feeders[name, file] = feeders.get((name, file), 0) | mask
        return [Carrier(name, as_bytes(mask), file) for (name, file), mask in feeders.items() if mask]

    def _of_state(self) -> Iterator[tuple[str, str, int]]:
        graph, initial, final = self._graph, self._facts.state["initial"], self._facts.state["final"]
        writable = {name for unit in graph.units for name in unit.shared}
        test_files = {unit.file for unit in graph.units if unit.is_harness}
        runs = [self._loading, *self._masks.values()]
        for state in {**initial, **final}:
            name = last_name(state)
            has_changed = state in final and initial.get(state) != final[state]
            is_late = came_later(state, self._facts.loaded_late)
            if state.startswith("(fixture)"):
                made = graph.named_by([key(name)]) & self._harness
                sharing = (self._masks[test] for test, known in self._ran.items() if name in known.uses.split())
                yield name, "", union(sharing) if has_changed else self._beneath(made, runs)
            elif "(cache)" not in state and (has_changed or (is_late and name in writable)):
                home, _, qualified = state.partition("::")
                is_ours = home in test_files
                # An attribute can be read through any object, wherever that is handed.
                file = home if is_ours or (test_files and qualified == name and home in self._files) else ""
                near = graph.within(files_that_see(self._files, file, name)) if file else ~0
                users = graph.naming(key(name)) & ~self._bodies & near
                using = [run for run in runs[1:] if run & users]
                if is_cache(name):
                    yield name, file, self._stored_by(users, using, ~0 if is_ours else ~self._harness)
                elif has_changed and initial.get(state):
                    yield name, file, union(using)
                else:
                    # What starts out empty, or was first described after a test, is set up by the first to need it.
                    yield name, file, self._stored_by(users, using[:1], ~0)

    def _of_memos(self) -> Iterator[tuple[str, str, int]]:
        """A memoised member holds what it returned, under its own name or that of a value which wraps it."""
        known = {last_name(state) for state in self._facts.state["initial"] if "(cache)" in state}
        runs = [self._loading, *self._masks.values()]
        for each in (each for source in self._files.values() for each in source.definitions):
            name = last_name(each.name)
            if each.kind in ("function", "value") and (name in known or MEMOISES in each.words):
                wrapped = self._graph.named_by(each.words if each.kind == "value" else [key(name)])
                yield name, "", self._beneath(wrapped & ~self._bodies, runs)

    def _stored_by(self, users: int, runs: list[int], givers: int) -> int:
        """What the users work out, and what their callers among the givers may hand them."""
        takers, callers = users & self._takers, self._graph.callers
        return union(self._beneath(users | callers(takers & run, run & givers), [run]) for run in set(runs))

    def _of_set_up(self) -> Iterator[tuple[str, str, int]]:
        set_up = self._graph.where(lambda unit: _SHARED_SET_UP.fullmatch(last_name(unit.name)))
        for test, run in self._masks.items():
            if run & set_up:
                yield "", self._reach.tests[test].file, self._beneath(set_up, [run])

    def _of_hooks(self) -> Iterator[tuple[str, str, int]]:
        """Where the tests' code is not traced, what a hook runs once for many is put down to the first of them."""
        in_tests = [(file, each) for file, source in self._files.items() for each in source.definitions if each.is_test]
        hooks = [(file, each) for file, each in in_tests if each.kind == "member" and each.automatic]
        for file, hook in () if self._harness else hooks:
            if hook.name.endswith("Each"):
                continue
            words, count = set(hook.words), 0
            while count != len(words):
                count = len(words)
                words.update(*[each.words for _, each in in_tests if each.name and key(last_name(each.name)) in words])
            roots = self._graph.named_by(words)
            own = [run for test, run in self._masks.items() if self._reach.tests[test].file == file]
            yield "", file, self._beneath(roots, own or [run for run in self._masks.values() if run & roots][:1])
