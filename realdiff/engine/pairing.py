"""Lines up one test's calls across its runs: equal inputs first, the rest by order."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from realdiff.engine.difference import Structure
from realdiff.engine.noise import Noise
from realdiff.engine.outcomes import Reading, input_differences
from realdiff.trace.events import Call

_LOOK_AHEAD = 8


@dataclass
class Row:
    """One call, as each run saw it."""

    bases: list[Reading]
    changes: list[Reading]
    _input_noise: Noise | None = None

    def input_noise(self, structure: Structure) -> Noise:
        self._input_noise = self._input_noise or Noise(self.bases, input_differences, structure)
        return self._input_noise


@dataclass
class Tree:
    """The calls of one run that lie above a call that may differ, kept for their place alone."""

    parents: dict[int, tuple[int, str, tuple[str, ...]]] = field(default_factory=dict)
    settled: set[int] = field(default_factory=set)
    """Those that were read whole, and were the same in every run."""
    helpers: dict[int, list[Call]] = field(default_factory=dict)
    """For each seed, the calls of unedited helpers that had an effect."""
    _expected: set[int] = field(default_factory=set)

    def note(self, call: Call, may_differ: bool) -> None:
        if call.helper and call.effects:
            self.helpers.setdefault(call.helper, []).append(call)
            may_differ = True
        if call.id in self._expected:
            self._expected.remove(call.id)
            self.parents[call.id] = (call.parent, call.member, call.via)
            may_differ = True
        if call.parent and may_differ:
            self._expected.add(call.parent)

    def ancestors(self, call: Call) -> Iterator[int]:
        parent = call.parent
        while parent:
            yield parent
            parent = self.parents[parent][0] if parent in self.parents else 0

    def path_to(self, call: Call) -> list[str]:
        names = [call.member, *reversed(call.via)]
        for parent in self.ancestors(call):
            if parent in self.parents:
                _, member, via = self.parents[parent]
                names += [member, *reversed(via)]
        return names[::-1]


def pair_calls(
    bases: Sequence[Iterable[Call]], changes: Sequence[Iterable[Call]], structure: Structure
) -> tuple[list[Row], list[Tree]]:
    """The rows that are not the same in every run. Memory grows with those alone, as the runs are read in step."""
    runs = [*bases, *changes]
    trees = [Tree() for _ in runs]
    waiting: dict[Hashable, list[deque[tuple[int, Call]]]] = {}
    unequal: dict[Hashable, list[list[tuple[int, Call]]]] = {}
    for position, calls in enumerate(zip_longest(*runs)):
        is_common = _are_alike(calls) and (calls[0].member, calls[0].in_) not in waiting
        for tree, call in zip(trees, calls, strict=True):
            if call is not None:
                tree.note(call, may_differ=not is_common)
        if is_common:
            _settle(trees, calls)
            continue
        for run, call in enumerate(calls):
            if call is None or not call.outcome:
                continue
            key: Hashable = (call.member, call.in_)
            queues = waiting.get(key) or waiting.setdefault(key, [deque() for _ in runs])
            queues[run].append((position, call))
            if all(queues):
                row = [queue.popleft() for queue in queues]
                if _are_alike([call for _, call in row]):
                    _settle(trees, [call for _, call in row])
                else:
                    unequal.setdefault(key, []).append(row)
                if not any(queues):
                    del waiting[key]
    rows: list[Sequence[Call]] = []
    leftovers: list[list[tuple[int, Call]]] = [[] for _ in runs]
    for key, queues in waiting.items():
        # The runs disagree on how often this call was made, so its order proves nothing.
        columns = [[*(row[run] for row in unequal.get(key, ())), *queue] for run, queue in enumerate(queues)]
        unequal.pop(key, None)
        for run, column in enumerate(_without_common_outcomes(columns)):
            leftovers[run] += column
    rows += [[call for _, call in row] for found in unequal.values() for row in found]
    paired = [Row([*map(Reading, row[: len(bases)])], [*map(Reading, row[len(bases) :])]) for row in rows]
    ordered = [[call for _, call in sorted(column, key=lambda entry: entry[0])] for column in leftovers]
    return paired + list(_pair_by_order(ordered, len(bases), structure)), trees


def _are_alike(calls: Sequence[Call | None]) -> bool:
    first = calls[0]
    if first is None:
        return False
    return all(
        call is not None and call.out == first.out and call.in_ == first.in_ and call.member == first.member
        for call in calls
    )


def _settle(trees: list[Tree], calls: Sequence[Call]) -> None:
    for tree, call in zip(trees, calls, strict=True):
        if call.id in tree.parents and call.outcome and not call.cut:
            tree.settled.add(call.id)


def _without_common_outcomes(columns: list[list[tuple[int, Call]]]) -> list[list[tuple[int, Call]]]:
    common = set.intersection(*({call.out for _, call in column} for column in columns))
    return [[entry for entry in column if entry[1].out not in common] for column in columns]


def _pair_by_order(leftovers: list[list[Call]], base_runs: int, structure: Structure) -> Iterator[Row]:
    members: dict[str, list[deque[Reading]]] = {}
    for run, calls in enumerate(leftovers):
        for call in calls:
            # An override that only one side has takes the place of the method that it overrides.
            name = call.member.rpartition("::")[2].rpartition(".")[2]
            key = name if name in structure.names and call.direct else call.member
            (members.get(key) or members.setdefault(key, [deque() for _ in leftovers]))[run].append(Reading(call))
    for queues in members.values():
        bases, changes = queues[:base_runs], queues[base_runs:]
        rows = [Row(list(row), []) for row in _zip_by_inputs(bases)]
        for queue in changes:
            rows = _extend(rows, queue, structure)
        yield from rows


def _zip_by_inputs(queues: list[deque[Reading]]) -> Iterator[list[Reading]]:
    """Runs of the base, whose inputs differ by noise alone."""
    first = list(queues[0])
    columns = [first, *(_arranged(first, list(queue)) for queue in queues[1:])]
    for row in zip(*columns, strict=True):
        if None not in row:
            yield list(row)


def _arranged(anchors: list[Reading], readings: list[Reading]) -> list[Reading | None]:
    by_inputs: dict[int | None, deque[Reading]] = {}
    for reading in readings:
        by_inputs.setdefault(reading.call.in_, deque()).append(reading)
    found = [queue.popleft() if (queue := by_inputs.get(anchor.call.in_)) else None for anchor in anchors]
    taken = set(map(id, found))
    rest = (reading for reading in readings if id(reading) not in taken)
    return [reading or next(rest, None) for reading in found]


def _extend(rows: list[Row], queue: deque[Reading], structure: Structure) -> list[Row]:
    """Adds one run of the change to each row that it has a call for."""
    if len(queue) == len(rows) and not any(reading.call.concurrent for reading in queue):
        partners = _arranged([row.bases[0] for row in rows], list(queue))
    else:
        partners = [_take_equal(row, queue, structure) for row in rows]
        partners = [partner or (queue.popleft() if queue else None) for partner in partners]
    for row, partner in zip(rows, partners, strict=True):
        row.changes += [partner] if partner else []
    return [row for row, partner in zip(rows, partners, strict=True) if partner]


def _take_equal(row: Row, queue: deque[Reading], structure: Structure) -> Reading | None:
    """Order misleads with a call more or less, or among threads: look for inputs that are equal but for noise."""
    for position, candidate in enumerate(islice(queue, _LOOK_AHEAD)):
        if not row.input_noise(structure).subtracted_from([candidate]).steady:
            del queue[position]
            return candidate
    return None
