"""Finds the ways in which code that ran in one test reaches others that never ran it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from realdiff.affected.definitions import SourceFile, key
from realdiff.affected.graph import MODULE, Graph, union
from realdiff.affected.maps import Carrier, KnownTest
from realdiff.comparison.reach import ReachMap, as_bytes
from realdiff.edits.source import last_name
from realdiff.engine.difference import is_cache
from realdiff.engine.state import came_later
from realdiff.trace.runs import RunFacts

_SHARED_SET_UP = re.compile(r"set_?up_?(class|module|test_?data)", re.IGNORECASE)


class Flows:
    """Of one traced run, which may have been of part of the suite."""

    def __init__(
        self, reach: ReachMap, ran: dict[str, KnownTest], facts: RunFacts, files: dict[str, SourceFile]
    ) -> None:
        self._reach, self._ran, self._facts = reach, ran, facts
        self._graph = Graph(reach.units)
        self._masks = {test: int.from_bytes(reach.tests[test].units) for test in ran}
        self._loading = int.from_bytes(reach.loading)
        self._harness = self._graph.where(lambda unit: unit.is_harness)
        self._modules = self._graph.where(lambda unit: unit.name == MODULE)
        alone = {
            (file, each.name) for file, source in files.items() for each in source.definitions if each.stands_alone
        }
        self._takers = self._graph.where(lambda unit: (unit.file, unit.name) not in alone)
        self._unexplained = cache(self._below_orphans)

    def _below_orphans(self, within: int) -> int:
        return self._graph.below(self._graph.orphans(within) & ~self._harness & ~self._modules, within)

    def _beneath(self, roots: int, runs: Iterable[int]) -> int:
        """All that may have run on behalf of the roots."""
        return union(self._graph.below(roots & run, run) | self._unexplained(run) for run in set(runs) if roots & run)

    def at_load(self) -> int:
        # A runtime that says only that a file was loaded does not say what the file called.
        silent = self._graph.where(lambda unit: unit.name == MODULE and not unit.names)
        late = self._masks.values()
        return self._loading | self._beneath(self._modules, late) | union(run for run in late if run & silent)

    def carriers(self, earlier: Iterable[Carrier]) -> list[Carrier]:
        feeders = {(each.name, each.file): int.from_bytes(each.feeders) for each in earlier}
        for name, file, mask in (*self._of_state(), *self._of_set_up()):
            feeders[name, file] = feeders.get((name, file), 0) | mask
        return [Carrier(name, as_bytes(mask), file) for (name, file), mask in feeders.items() if mask]

    def _of_state(self) -> Iterator[tuple[str, str, int]]:
        graph, initial, final = self._graph, self._facts.state["initial"], self._facts.state["final"]
        writable = {name for unit in graph.units for name in unit.shared}
        runs = [self._loading, *self._masks.values()]
        for state in {**initial, **final}:
            name = last_name(state)
            has_changed = state in final and initial.get(state) != final[state]
            is_late = came_later(state, self._facts.loaded_late)
            if state.startswith("(fixture)"):
                made = graph.named_by([key(name)]) & self._harness
                sharing = (self._masks[test] for test, known in self._ran.items() if name in known.uses.split())
                yield name, "", union(sharing) if has_changed else self._beneath(made, runs)
            elif "(cache)" in state:
                # The state is a memoised member's own, and holds what that returned.
                yield name, "", self._beneath(graph.named_by([key(name)]), runs)
            elif has_changed or (name in writable and (is_late or is_cache(name))):
                users = graph.naming(key(name)) & ~self._modules
                using = [run for run in runs[1:] if run & users]
                if is_cache(name):
                    yield name, "", self._stored_by(users, using, ~self._harness)
                elif has_changed and initial.get(state):
                    yield name, "", union(using)
                else:
                    # What starts out empty, or was first described after a test, is set up by the first to need it.
                    yield name, "", self._stored_by(users, using[:1], ~0)

    def _stored_by(self, users: int, runs: list[int], givers: int) -> int:
        """What the users work out, and what their callers among the givers may hand them."""
        takers, callers = users & self._takers, self._graph.callers
        return union(self._beneath(users | callers(takers & run, run & givers), [run]) for run in set(runs))

    def _of_set_up(self) -> Iterator[tuple[str, str, int]]:
        set_up = self._graph.where(lambda unit: _SHARED_SET_UP.fullmatch(last_name(unit.name)))
        for test, run in self._masks.items():
            if run & set_up:
                yield "its shared set-up", self._reach.tests[test].file, self._beneath(set_up, [run])
