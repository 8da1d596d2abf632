"""Looks for an input on which the sides differ, through one door."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import anyio

from realdiff.engine.changes import MOST_RUNS, Assessment, Change, Pattern
from realdiff.probe import bench as benches
from realdiff.probe.bench import Bench, Outcome, Trial
from realdiff.probe.doors import Door
from realdiff.probe.inputs import Inputs
from realdiff.probe.judging import Judge
from realdiff.probe.shrinking import shrunk
from realdiff.probe.stock import Stock
from realdiff.probe.terms import Term, unique, weight
from realdiff.probe.workers import Setting
from realdiff.sides import SIDES, Side

LIMITS = ("time", "memory", "recursion", "crash")
_FIRST_BATCH, _BATCH = 30, 120
_SLOW_SECONDS = 0.05
_MOST_STOPS = {"effect": 40, "time": 4, "crash": 10, "memory": 10, "hook": 1}
_MOST_TRIED_ALONE, _MOST_CANDIDATES, _MOST_REPLAYS = 8, 3, 3
_PROCESSES = 3


@dataclass
class Divergence:
    door: Door
    trial: Trial
    assessment: Assessment
    doubt: Literal["", "unrepeatable", "limit", "private"] = ""


@dataclass
class Tally:
    """What the examples of one target came to, through all of its doors."""

    tried: int = 0
    compared: int = 0
    partly_read: int = 0
    noisy: int = 0
    """Those whose whole result varies on the base."""
    noise: set[Pattern] = field(default_factory=set)
    stops: Counter[str] = field(default_factory=Counter)
    first_stops: dict[str, Outcome] = field(default_factory=dict)
    first_rejection: Trial | None = None
    lines: dict[Side, set[int]] = field(default_factory=lambda: {side: set() for side in SIDES})
    exploratory: Divergence | None = None


@dataclass
class Search:
    setting: Setting
    bench: Bench
    door: Door
    judge: Judge
    stock: Stock
    edited_lines: dict[Side, set[int]]
    tally: Tally
    _replays: int = 0
    _unsteady: set[Pattern] = field(default_factory=set)
    """What varies from one interpreter to the next, such as a value that is drawn on import."""

    async def run(self, inputs: Inputs, count: int, deadline: float) -> Divergence | None:
        tally, size = self.tally, _FIRST_BATCH
        while count > 0 and (examples := inputs.take(min(size, count))):
            count, size = count - len(examples), _BATCH
            trials = await self.bench.tried(self.door, examples)
            for trial in trials:
                self._count(trial, inputs)
            if found := await self._examine(trials):
                return found
            is_futile = any(tally.stops[why] >= most for why, most in _MOST_STOPS.items())
            if is_futile or self._replays >= _MOST_REPLAYS * 3 or anyio.current_time() > deadline:
                break
        return None

    def _count(self, trial: Trial, inputs: Inputs) -> None:
        tally, outcomes = self.tally, {side: trial.runs[side][0] for side in SIDES}
        tally.tried += 1
        stopped = [each for each in outcomes.values() if each.stopped]
        for why, outcome in {each.stopped: each for each in stopped}.items():
            tally.stops[why] += 1
            tally.first_stops.setdefault(why, outcome)
        if stopped or self.judge.is_outside_domain(trial):
            tally.first_rejection = tally.first_rejection or (None if stopped else trial)
            inputs.learn(trial.example, None, False)
            return
        if all(each.is_accident for each in outcomes.values()):
            tally.first_rejection = tally.first_rejection or trial
        else:
            if any(each.note["lines"] for each in outcomes.values()):
                tally.compared += 1
                tally.partly_read += any(each.note["is_partial"] for each in outcomes.values())
            for side, outcome in outcomes.items():
                tally.lines[side].update(outcome.note["lines"])
        route = frozenset([*trial.base.note["branches"], *(~each for each in trial.change.note["branches"])])
        reaches = any(not self.edited_lines[side].isdisjoint(each.note["lines"]) for side, each in outcomes.items())
        inputs.learn(trial.example, route if trial.base.note["seconds"] < _SLOW_SECONDS else None, reaches)

    async def _differing(self, trials: list[Trial], apart: bool = False) -> list[Trial]:
        """Those that still differ once a second run of the base has shown its noise."""
        suspects = [trial for trial in trials if self.judge.change_in(trial)]
        await self.bench.run(self.door, suspects, ["base"], apart)
        return [trial for trial in suspects if self.judge.change_in(trial)]

    async def _examine(self, trials: list[Trial]) -> Divergence | None:
        """The batch shared a process, so each difference must show again in a new one."""
        await self._note_limits(trials)
        if not any(map(self.judge.change_in, trials)):
            return None
        clear, unclear = await self._beside_noise(trials)
        # The first may have left the state that makes all the others differ.
        chosen = [*_simplest(clear, _MOST_TRIED_ALONE), *clear[:1]]
        chosen += _simplest(unclear, _MOST_CANDIDATES) if self._replays < _MOST_REPLAYS else []
        alone = await self.bench.tried(self.door, unique(each.example for each in chosen), apart=True)
        for trial in (await self._differing(alone, apart=True))[:_MOST_CANDIDATES]:
            if found := await self._settle(trial):
                return found
        for trial in _simplest(clear, 1):
            return await self._settle_in_company(trial, trials[: trials.index(trial)])
        return None

    async def _beside_noise(self, trials: list[Trial]) -> tuple[list[Trial], list[Trial]]:
        """Those that differ where the base never varies, and those that may differ by luck."""
        await self.bench.run(self.door, trials, ["base"])
        assessments = list(map(self.judge.assessment, trials))
        varying = [each.noise.union(*(own & self._unsteady for own in each.patterns)) for each in assessments]
        self.tally.noisy += sum(any(pattern == ("return",) for _, pattern in noise) for noise in varying)
        self.tally.noise.update(*(each.noise for each in assessments))
        clear: list[Trial] = []
        unclear: list[Trial] = []
        for trial, assessment in zip(trials, assessments, strict=True):
            for patterns in assessment.patterns:
                (unclear if patterns <= self.tally.noise else clear).append(trial)
        return clear, unclear

    async def _settle(self, trial: Trial) -> Divergence | None:
        await self._repeat(self.bench, trial, MOST_RUNS // _PROCESSES)
        if not (change := self.judge.change_in(trial)):
            self._doubt(trial)
            return None
        endings = _endings(change)

        async def first_witness(examples: list[Term]) -> Term | None:
            def shows(each: Trial) -> bool:
                return (found := self.judge.change_in(each)) is not None and _endings(found) == endings

            for each in filter(shows, await self.bench.tried(self.door, examples)):
                if any(map(shows, await self._differing(await self.bench.tried(self.door, [each.example])))):
                    return each.example
            return None

        smallest = await shrunk(trial.example, self.stock, first_witness)
        self._replays += 1
        for example in {each.key: each for each in (smallest, trial.example)}.values():
            replayed = await self._replayed(example)
            if (assessment := self.judge.assessment(replayed)).changes:
                return Divergence(self.door, replayed, assessment)
        self._unsteady |= assessment.noise
        self.tally.noise |= assessment.noise
        self._doubt(replayed)
        return None

    def _doubt(self, trial: Trial) -> None:
        """A difference that the base's own noise explains is none. One that merely came and went is worth a look."""
        first = self.judge.assessment(Trial(trial.example, {side: trial.runs[side][:1] for side in SIDES}))
        if first.changes and not self.judge.assessment(trial).noise:
            self.tally.exploratory = self.tally.exploratory or Divergence(self.door, trial, first, "unrepeatable")

    async def _settle_in_company(self, trial: Trial, before: list[Trial]) -> Divergence | None:
        """State that one call leaves for the next, such as a shared default, takes two calls to show."""
        if self.tally.exploratory or self.tally.noise >= self.judge.assessment(trial).patterns[0]:
            return None
        firsts = [trial.example, *(each.example for each in _simplest(before, 20))]
        pairs = await self.bench.tried(
            self.door, [Term("sequence", None, (each, trial.example)) for each in firsts], apart=True
        )
        for pair in (await self._differing(pairs, apart=True))[:1]:
            return await self._settle(pair)
        self._doubt(trial)
        return None

    async def _replayed(self, example: Term) -> Trial:
        """In other interpreters and other checkouts too, so that addresses, paths and hashing show as noise."""
        trial = Trial(example)
        await self._repeat(self.bench, trial, MOST_RUNS // _PROCESSES)
        for repeat in range(1, _PROCESSES):
            async with benches.opened(self.setting, self.bench.target, self.bench.trees, repeat) as bench:
                await self._repeat(bench, trial, MOST_RUNS // _PROCESSES * (repeat + 1))
        return trial

    async def _repeat(self, bench: Bench, trial: Trial, total: int) -> None:
        """The base runs first and last, so that a ticking clock shows as noise."""
        base, change = SIDES
        for side in [base, *[change] * total, *[base] * total]:
            if len(trial.runs[side]) < total:
                await bench.run(self.door, [trial], [side])

    async def _note_limits(self, trials: list[Trial]) -> None:
        """That only the change runs into a limit may be a hang, or only more work."""
        stuck = [each for each in trials if each.change.stopped in LIMITS and not each.base.stopped]
        for trial in _simplest(stuck, 1) if not self.tally.exploratory else ():
            (again,) = await self.bench.tried(self.door, [trial.example])
            if again.change.stopped in LIMITS and not again.base.stopped and again.base.note["seconds"] < _SLOW_SECONDS:
                self.tally.exploratory = Divergence(self.door, again, Assessment(), "limit")


def _simplest(trials: list[Trial], most: int) -> list[Trial]:
    """An ordinary result that differs says more than an error does."""
    return sorted(trials, key=lambda trial: (trial.base.is_accident, weight(trial.example)))[:most]


def _endings(change: Change) -> tuple[str, str]:
    return change.old.ending, change.new.ending
