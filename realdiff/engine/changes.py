"""Finds the changes in one test, and the lowest member that each comes out of."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from realdiff.edits.model import Edits
from realdiff.engine.difference import Difference, Structure
from realdiff.engine.noise import Noise, Signal
from realdiff.engine.outcomes import ENDINGS, Reading, effect_differences, outcome_differences
from realdiff.engine.pairing import Row, Tree, pair_calls
from realdiff.trace.events import Member
from realdiff.trace.runs import TestTrace

BASE_RUNS, CHANGE_RUNS = 3, 2
MOST_RUNS = 9
"""A difference that may be luck is repeated this often on each side."""

Pattern = tuple[str, tuple[Hashable, ...]]


@dataclass(eq=False)
class Change:
    member: str
    old: Reading
    new: Reading
    differences: list[Difference]
    in_edited_file: bool
    path: list[str]
    base_path: list[str]
    inputs: list[Difference] = field(default_factory=list)
    """How the inputs differ, where a test made the call itself."""
    counts: tuple[int, int] | None = None
    """For a helper with an effect that is called more or less often."""
    is_effect: bool = False
    is_fitful: bool = False
    beneath: list["Change"] = field(default_factory=list)
    """The nearest changed calls that this one comes out of."""
    has_unedited_beneath: bool = False

    @property
    def is_frontier(self) -> bool:
        return not self.in_edited_file and not self.has_unedited_beneath

    def is_among(self, patterns: set[Pattern]) -> bool:
        return all((self.member, each.pattern) in patterns for each in self.differences)

    @property
    def transitions(self) -> frozenset[Hashable]:
        return frozenset([self.counts, *((each.pattern, each.transition) for each in self.differences)])


@dataclass
class Assessment:
    changes: list[Change] = field(default_factory=list)
    noise: set[Pattern] = field(default_factory=set)
    coarse: set[Pattern] = field(default_factory=set)
    unsettled: bool = False
    """More runs are needed to tell a change from luck."""
    other_inputs: set[str] = field(default_factory=set)
    """Members that were given other inputs."""

    @property
    def patterns(self) -> list[set[Pattern]]:
        return [{(change.member, each.pattern) for each in change.differences} for change in self.changes]


@dataclass(frozen=True)
class Circumstances:
    edits: Edits
    members: dict[str, Member]
    inputs_edited: bool
    differing: frozenset[str] = frozenset()
    """The members whose digests differed in the survey."""

    @property
    def structure(self) -> Structure:
        return Structure(frozenset(self.edits.one_sided), self.edits.packages, self.edits.types)

    def is_in_edited_file(self, member: str) -> bool:
        return member in self.members and self.edits.is_edited(self.members[member].file)


def assess(bases: Sequence[TestTrace], changes: Sequence[TestTrace], circumstances: Circumstances) -> Assessment:
    return _Assessor(bases, changes, circumstances).run()


class _Assessor:
    def __init__(self, bases: Sequence[TestTrace], changes: Sequence[TestTrace], circumstances: Circumstances) -> None:
        self._circumstances, self._structure = circumstances, circumstances.structure
        self._base_runs, self._change_runs = len(bases), len(changes)
        streams = [[trace.calls() for trace in traces] for traces in (bases, changes)]
        self._rows, self._trees = pair_calls(streams[0], streams[1], self._structure)
        self._tree = self._trees[len(bases)]
        self._assessment = Assessment()
        self._noisy_inputs: set[Pattern] = set()

    def run(self) -> Assessment:
        candidates = [found for row in self._rows if (found := self._change_in(row))]
        # What strays now and then is believed only where the member's other calls never do so on the base.
        noisy = {member for member, _ in self._assessment.coarse}
        candidates = [(change, row) for change, row in candidates if not (change.is_fitful and change.member in noisy)]
        candidates = [(change, row) for change, row in candidates if not self._is_mispaired(change)]
        accepted = self._with_causes([change for change, _ in candidates])
        helpers = [helper for change, row in candidates for helper in self._helpers_of(change, row)]
        self._assessment.changes = accepted + helpers
        return self._assessment

    def _is_mispaired(self, change: Change) -> bool:
        """Nothing edited ran, and its inputs differ only where those of the member's other calls are noise."""
        is_distant = not (change.old.call.causes or change.new.call.causes)
        patterns = {(change.member, each.pattern) for each in change.inputs}
        return (
            is_distant and bool(patterns) and patterns <= self._noisy_inputs and change.is_among(self._assessment.noise)
        )

    def _confirmed(self, member: str, noise: Noise, signal: Signal, may_be_fitful: bool) -> list[Difference]:
        assessment = self._assessment
        assessment.noise.update((member, pattern) for pattern in noise.patterns)
        assessment.coarse.update((member, pattern) for pattern in noise.coarse)
        # Even a clock that ticks between the runs makes the change look varied.
        assessment.unsettled |= signal.varying and self._change_runs <= CHANGE_RUNS
        if not may_be_fitful:
            return signal.steady
        if min(self._base_runs, self._change_runs) < MOST_RUNS:
            # A field that is noise in this very call is no candidate; one that strays once may be.
            strays = any(each.pattern not in noise.patterns for each in signal.fitful)
            assessment.unsettled |= strays and not signal.steady
            return signal.steady
        return signal.steady + [each for each in signal.fitful if signal.sightings[each.location] > 1]

    def _change_in(self, row: Row) -> tuple[Change, Row] | None:
        old, new = row.bases[0], row.changes[0]
        if all(reading.call.out == old.call.out for reading in row.changes):
            return None
        member = new.call.member
        input_noise = row.input_noise(self._structure)
        self._noisy_inputs.update((member, pattern) for pattern in input_noise.patterns)
        inputs = input_noise.subtracted_from(row.changes)
        other_inputs = inputs.steady + inputs.fitful
        if other_inputs:
            self._assessment.other_inputs.add(member)
            # One run of the base cannot show that the difference is mere noise.
            self._assessment.unsettled |= self._base_runs == 1 and not self._circumstances.inputs_edited
            if self._circumstances.inputs_edited or not (old.call.direct and new.call.direct and inputs.steady):
                return None
        noise = Noise(row.bases, outcome_differences, self._structure)
        signal = noise.subtracted_from(row.changes)
        may_be_fitful = bool(signal.steady or (new.call.causes and not other_inputs))
        differences = _not_carried_in(self._confirmed(member, noise, signal, may_be_fitful), other_inputs)
        if not differences:
            return None
        change = self._change(old, new, differences, inputs=other_inputs)
        change.is_fitful = not signal.steady
        return change, row

    def _change(self, old: Reading, new: Reading, differences: list[Difference], inputs: list[Difference]) -> Change:
        member = new.call.member
        edited = self._circumstances.is_in_edited_file(member)
        paths = self._tree.path_to(new.call), self._trees[0].path_to(old.call)
        return Change(member, old, new, differences, edited, *paths, inputs)

    def _with_causes(self, candidates: list[Change]) -> list[Change]:
        """Links each change to the changed calls above it, and drops those that only an unread input explains."""
        by_id = {change.new.call.id: change for change in candidates}
        accepted = []
        # A callee is given its id after its caller.
        for change in sorted(candidates, key=lambda change: -change.new.call.id):
            if not (change.beneath or (self._stands_alone(change) and not self._may_be_polluted(change, candidates))):
                continue
            accepted.append(change)
            for ancestor in self._tree.ancestors(change.new.call):
                if ancestor in self._tree.settled:
                    break
                if caller := by_id.get(ancestor):
                    caller.beneath.append(change)
                    caller.has_unedited_beneath |= change.has_unedited_beneath or not change.in_edited_file
                    break
        return accepted[::-1]

    def _may_be_polluted(self, change: Change, candidates: list[Change]) -> bool:
        """An earlier change may have reached it through the part of its inputs that was left unread."""
        call = change.new.call
        if call.direct or change.member in self._circumstances.edits.members or not change.new.inputs.is_cut():
            return False
        callers = set(self._tree.ancestors(call))
        return any(each.new.call.id < call.id and each.new.call.id not in callers for each in candidates)

    def _stands_alone(self, change: Change) -> bool:
        old, new = change.old.call, change.new.call
        causes, circumstances = {*old.causes, *new.causes}, self._circumstances
        if old.seed or new.seed or change.inputs:
            return True
        if circumstances.inputs_edited and not (causes and circumstances.differing & circumstances.edits.redefined):
            # An edited member ran beneath it unchanged, so what differs is the test's own doing.
            traced = {member.file for member in circumstances.members.values()}
            return any(not circumstances.edits.is_edited(cause) or cause not in traced for cause in causes)
        if causes:
            return True
        if new.helper and not new.stateful:
            return False
        # Other code runs while it waits, and may be what altered its arguments.
        if new.concurrent and not any(each.pattern[0] in (*ENDINGS, "yield") for each in change.differences):
            return False
        # An input that could not be read may differ, and then the caller answers for it, unless that is a test.
        inputs = change.old.inputs, change.new.inputs
        return bool(new.inputs) and not any(each.is_cut() or (each.has_opaque() and not new.direct) for each in inputs)

    def _helpers_of(self, change: Change, row: Row) -> Iterator[Change]:
        """The unedited helpers through which a seed's effects came to differ."""
        effects = {each.root for each in change.differences if each.location[0] == "effects"}
        if not effects:
            return
        runs = [
            _by_member(tree, reading, effects)
            for tree, reading in zip(self._trees, [*row.bases, *row.changes], strict=True)
        ]
        for member in {**runs[0], **runs[self._base_runs]}:
            calls = [run.get(member, []) for run in runs]
            if helper := self._helper_change(calls[: self._base_runs], calls[self._base_runs :]):
                helper.is_effect, helper.beneath = True, [change]
                helper.differences = helper.differences or [
                    each for each in change.differences if each.location[0] == "effects"
                ]
                yield helper

    def _helper_change(self, bases: list[list[Reading]], changes: list[list[Reading]]) -> Change | None:
        counts = len(bases[0]), len(changes[0])
        if any(len(calls) != counts[0] for calls in bases):
            return None
        if all(len(calls) != counts[0] for calls in changes):
            found = self._change((bases[0] or changes[0])[-1], (changes[0] or bases[0])[-1], [], [])
            found.counts = counts
            found.path = found.path if changes[0] else found.base_path
            return found
        for row in zip(*bases, *changes, strict=False):
            signal = Noise(row[: len(bases)], effect_differences, self._structure).subtracted_from(row[len(bases) :])
            if signal.steady:
                return self._change(row[0], row[len(bases)], signal.steady, [])
        return None


def _by_member(tree: Tree, seed: Reading, effects: set[str]) -> dict[str, list[Reading]]:
    found: dict[str, list[Reading]] = {}
    for reading in map(Reading, tree.helpers.get(seed.call.id, ())):
        if not effects.isdisjoint(reading.effects.root.keys or ()):
            found.setdefault(reading.call.member, []).append(reading)
    return found


def _not_carried_in(differences: list[Difference], inputs: list[Difference]) -> list[Difference]:
    """Leaves out what differed on entry and was only kept, or passed on as part of something larger."""
    if not inputs:
        return differences
    given = {(each.pattern[-1], each.transition) for each in inputs}
    polluted = {each.pattern for each in inputs}
    return [
        each
        for each in differences
        if not (each.pattern in polluted or (len(each.pattern) > 1 and (each.pattern[-1], each.transition) in given))
        or (each.root in ENDINGS and len(each.pattern) == 1)
    ]
