"""Matches the two sides' tests as they finish, and picks out those that differ."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from realdiff.edits.model import TestEdits
from realdiff.sides import SIDES, Side, other
from realdiff.trace.events import FAILURES, LOADING, Result, Summary
from realdiff.trace.runs import TestTrace

UNFINISHED = frozenset(["hung", "crashed"])
_NOTHING = Summary()


@dataclass(eq=False)
class Suspect:
    """A test whose digests or results differ, or that fails."""

    id: str
    selectors: dict[Side, str]
    """What selects it on each side that has it."""
    traces: dict[Side, TestTrace]
    differing: frozenset[str] = frozenset()
    stack: frozenset[str] = frozenset()
    exposed: bool = False
    inputs_edited: bool = False
    assertions_edited: bool = False
    is_representative: bool = True
    """It is recorded in full. The others are recorded for the members that differed alone."""
    needs_recheck: bool = True
    """Its result may be news, or our own doing."""

    def result(self, side: Side) -> Result | None:
        return self.traces[side].result if side in self.traces else None

    @property
    def position(self) -> int:
        return next(iter(self.traces.values())).position if "base" not in self.traces else self.traces["base"].position

    @property
    def results(self) -> tuple[Result | None, Result | None]:
        return self.result("base"), self.result("change")

    @property
    def is_in_doubt(self) -> bool:
        """Its result is news, whatever its values are."""
        before, after = (result in FAILURES for result in self.results)
        return before != after


@dataclass
class Usage:
    calls: dict[Side, int] = field(default_factory=lambda: dict.fromkeys(SIDES, 0))
    tests: int = 0
    partial: int = 0


class Survey:
    def __init__(self, edits: TestEdits) -> None:
        self._edits = edits
        self._waiting: dict[Side, dict[str, TestTrace]] = {side: {} for side in SIDES}
        self.seconds: dict[Side, dict[str, float]] = {side: {} for side in SIDES}
        self.usage: dict[str, Usage] = {}
        self.causes: set[str] = set()
        self.passed: dict[Side, int] = dict.fromkeys(SIDES, 0)
        self.compared = 0
        self.lost: dict[str, str] = {}
        """Tests that give no evidence, each with the reason."""
        self.loading: dict[Side, TestTrace] = {}
        self.unloadable: dict[Side, set[str]] = {side: set() for side in SIDES}
        self.unlike: set[str] = set()
        """Tests that only one side has, or that the change edited."""
        self.hung: set[str] = set()

    def add(self, side: Side, trace: TestTrace) -> Suspect | None:
        self.seconds[side][trace.id] = trace.seconds
        if trace.result == "hung":
            self.hung.add(trace.id)
        if trace.id == LOADING:
            self.loading[side] = trace
        elif trace.result == "unloadable":
            self.unloadable[side].add(trace.file or trace.id)
        else:
            self.passed[side] += trace.result == "passed"
        partner = self._waiting[other(side)].pop(trace.id, None)
        if partner is None:
            self._waiting[side][trace.id] = trace
            return None
        return self._match({side: trace, other(side): partner}, is_renamed=False)

    def finish(self, cut_short: set[Side]) -> list[Suspect]:
        """Deals with the tests that only one side has by their ids."""
        suspects = [self._match(pair, is_renamed=True) for pair in self._rematched()]
        for trace in self._waiting["base"].values():
            if trace.result == "unloadable":
                suspects.append(Suspect(trace.id, dict.fromkeys(SIDES, trace.id), {"base": trace}))
            elif trace.result != "skipped" and not self._is_blocked(trace, "change") and "change" not in cut_short:
                self.lost[trace.id] = "deleted"
        for trace in self._waiting["change"].values():
            self._count({"change": trace})
            if trace.failed:
                suspects.append(Suspect(trace.id, dict.fromkeys(SIDES, trace.id), {"change": trace}))
        self.unlike.update(*self._waiting.values())
        self._waiting = {side: {} for side in SIDES}
        return [suspect for suspect in suspects if suspect]

    def _is_blocked(self, trace: TestTrace, side: Side) -> bool:
        loading = self.loading.get(side)
        failed = self.unloadable[side]
        return (
            bool(loading and loading.failed) or trace.file in failed or any(f"{name}." in trace.id for name in failed)
        )

    def _rematched(self) -> list[dict[Side, TestTrace]]:
        def moved(trace: TestTrace) -> str:
            return self._edits.renamed_files.get(trace.file, trace.file)

        keys: list[Callable[[TestTrace], Hashable]] = [
            self._by_inputs,
            lambda trace: trace.slot.partition("[")[0],
            lambda trace: trace.id.removeprefix(trace.file) if moved(trace) in self._edits.files else id(trace),
            lambda trace: moved(trace) if moved(trace) in self._edits.files else id(trace),
        ]
        pairs: list[dict[Side, TestTrace]] = []
        for key in keys:
            groups: dict[Side, dict[Hashable, list[TestTrace]]] = {side: {} for side in SIDES}
            for side in SIDES:
                for trace in self._waiting[side].values():
                    if trace.slot:
                        groups[side].setdefault(key(trace), []).append(trace)
            for name, olds in groups["base"].items():
                if len(news := groups["change"].get(name, [])) == len(olds):
                    for old, new in zip(olds, news, strict=True):
                        del self._waiting["base"][old.id], self._waiting["change"][new.id]
                        pairs.append({"base": old, "change": new})
        return pairs

    def _by_inputs(self, trace: TestTrace) -> Hashable:
        """A row of a table keeps its inputs when its expected value, and so its id, is edited."""
        expected = self._edits.expected_names.get(trace.source, ())
        inputs = frozenset(entry for entry in trace.parameters.items() if entry[0] not in expected)
        return (trace.slot.partition("[")[0], inputs) if inputs else id(trace)

    def _expects_otherwise(self, old: TestTrace, new: TestTrace) -> bool:
        expected = self._edits.expected_names.get(new.source, ())
        is_edited = new.source in self._edits.inputs or self._edits.everything
        differs = any(old.parameters.get(name) != new.parameters.get(name) for name in expected)
        return new.source in self._edits.assertions or (differs and is_edited)

    def _count(self, traces: dict[Side, TestTrace]) -> None:
        counted = set()
        for side, trace in traces.items():
            if trace.summary:
                self.causes |= trace.summary.causes
                for name, (_, calls, partial) in trace.summary.members.items():
                    usage = self.usage.get(name) or self.usage.setdefault(name, Usage())
                    usage.calls[side] += calls
                    usage.partial |= partial
                    usage.tests += len(traces) > 1 and name not in counted
                    counted.add(name)

    def _match(self, traces: dict[Side, TestTrace], is_renamed: bool) -> Suspect | None:
        old, new = traces["base"], traces["change"]
        self._count(traces)
        if new.source in self._edits.inputs:
            self.unlike |= {old.id, new.id}
        if "skipped" in (old.result, new.result) and not new.failed:
            if old.result != "skipped":
                self.lost[new.id] = "newly skipped"
            return None
        if new.result == "xfailed" and old.result == "passed":
            self.lost[new.id] = "newly expected to fail"
        self.compared += new.id != LOADING and new.result != "unloadable"
        # A test that never ended left no digests.
        differing = frozenset() if {old.result, new.result} & UNFINISHED else differing_members(old, new)
        if not differing and not (old.failed or new.failed):
            return None
        summaries = [old.summary or _NOTHING, new.summary or _NOTHING]
        unseen = frozenset().union(*(summary.unseen for summary in summaries)) if differing else frozenset()
        data_edited = any(summary.test_data for summary in summaries)
        edited = is_renamed and bool(self._edits.files)
        return Suspect(
            id=new.id,
            selectors={side: trace.slot if is_renamed else trace.id for side, trace in traces.items()},
            traces=traces,
            differing=differing | unseen,
            stack=frozenset().union(differing, *(summary.stack for summary in summaries)),
            exposed=any(summary.exposed for summary in summaries),
            inputs_edited=data_edited or edited or self._inputs_edited(new),
            needs_recheck=old.failed or new.failed,
            assertions_edited=data_edited or self._expects_otherwise(old, new),
        )

    def _inputs_edited(self, trace: TestTrace) -> bool:
        if trace.id == LOADING:
            return bool(self._edits.files)
        loading = self.loading.get("change")
        reads_edited_data = bool(loading and loading.summary and loading.summary.test_data)
        return reads_edited_data or self._edits.touches_inputs(trace.source, trace.file, trace.uses)


def differing_members(old: TestTrace, new: TestTrace) -> frozenset[str]:
    if old.summary is None and new.summary is None:
        return frozenset()
    before, after = ((trace.summary or _NOTHING).members for trace in (old, new))
    return frozenset(name for name in {*before, *after} if before.get(name, (0,))[0] != after.get(name, (0,))[0])
