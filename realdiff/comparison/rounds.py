"""One survey: both sides run once, with digests only."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import anyio
from msgspec.structs import replace

from realdiff.comparison.subject import Subject
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.edits.model import Edits
from realdiff.engine.sampling import Sampler
from realdiff.engine.state import Digests
from realdiff.engine.survey import Survey
from realdiff.events import Event, ProgressEvent
from realdiff.options import Options
from realdiff.scheduler.scheduler import Scheduler, Stage
from realdiff.sides import SIDES, Side, other
from realdiff.trace.events import LOADING, Member
from realdiff.trace.plan import Focus, Scope, Selection
from realdiff.trace.runs import RunFacts, TestTrace

LEAST_LIMIT, LIMIT_FACTOR = 10.0, 10
UNKNOWN_LIMIT = 900.0
_NEW_TEST_LIMIT = 60.0


@dataclass
class Context:
    """What every test run of one comparison shares."""

    subject: Subject
    options: Options
    scheduler: Scheduler
    jobs: int
    edits: Edits
    scope: Scope
    members: dict[str, Member]
    emit: Callable[[Event], None]

    def learn_members(self, side: Side, facts: RunFacts) -> None:
        """A member that moved is shown where the change has it."""
        for name, member in list(facts.members.items()):
            if side == "change" or name not in self.members:
                self.members[name] = member


class Round:
    def __init__(
        self, context: Context, name: str, focus: dict[Side, Focus], selection: Selection, sampler: Sampler
    ) -> None:
        self._context, self.name, self.focus, self.selection, self.sampler = context, name, focus, selection, sampler
        self.survey = Survey(context.edits.tests)
        self.runs = {side: [Run() for _ in range(selection.shards)] for side in SIDES}
        self.finished = anyio.Event()
        self.observe_base: Callable[[TestTrace], None] | None = None
        self.learns_reach = False
        self.purpose = ""
        self.began = anyio.current_time()
        self.start_seconds = 0.0
        """How long the runner took to give its first result."""
        self._done: set[Side] = set()

    async def run_side(self, side: Side) -> str:
        """To be called from a stage that holds a slot. Further parts of a split suite get their own."""
        context, shards = self._context, self.selection.shards
        parts = [
            Stage(f"{self.name} {side} {shard + 1}/{shards}", partial(self._run_part, side, shard))
            for shard in range(1, shards)
        ]
        async with anyio.create_task_group() as group:
            group.start_soon(context.scheduler.complete, *parts)
            await self._run_part(side, 0)
        self._done.add(side)
        if len(self._done) == len(SIDES):
            self.sampler.pending += self.survey.finish({side for side in SIDES if self.was_abandoned(side)})
            self.finished.set()
        count = len(self.survey.seconds[side]) - 1
        return ", ".join(filter(None, [f"{count} test{'s' * (count != 1)}", self.purpose]))

    async def _run_part(self, side: Side, shard: int) -> None:
        context, run = self._context, self.runs[side][shard]

        def take(trace: TestTrace) -> None:
            if side == "base" and self.observe_base:
                self.observe_base(trace)
            trace.reached = []
            self.start_seconds = self.start_seconds or anyio.current_time() - self.began
            if trace.id == LOADING and shard and not trace.failed:
                return
            if suspect := self.survey.add(side, trace):
                self.sampler.pending.append(suspect)
            total = sum(len(each.facts.collected) for each in self.runs[side])
            context.emit(ProgressEvent(f"{self.name} {side}", min(len(self.survey.seconds[side]), total), total))

        selection, reach = replace(self.selection, shard=shard), self.learns_reach and side == "base"
        job = Job(side, "survey", self.focus[side], selection, partial(self.limit, side), reach=reach)
        await run_tests(context.subject, context.scope, job, run, take)
        context.learn_members(side, run.facts)

    def limit(self, side: Side, test: str) -> float:
        timeout, seconds = self._context.options.timeout, self.survey.seconds[other(side)]
        if timeout and test != LOADING:
            return timeout.total_seconds()
        # With every call traced, a change that makes more calls takes far longer.
        floor = LEAST_LIMIT * (3 if test == LOADING or self.focus[side].exhaustive else 1)
        if test in seconds:
            return floor + LIMIT_FACTOR * seconds[test]
        if other(side) in self._done:
            return _NEW_TEST_LIMIT + LIMIT_FACTOR * max(seconds.values())
        return UNKNOWN_LIMIT

    @property
    def is_past_half(self) -> bool:
        collected = sum(len(run.facts.collected) for runs in self.runs.values() for run in runs)
        return 2 * sum(map(len, self.survey.seconds.values())) > collected > 0

    def was_abandoned(self, side: Side) -> bool:
        return any(run.facts.abandoned for run in self.runs[side])

    def state(self, side: Side, moment: str) -> Digests:
        merged: Digests = {}
        for run in self.runs[side]:
            for name, digest in run.facts.state[moment].items():
                merged[name] = merged.get(name, 0) + digest
        return merged
