"""Runs a graph of async stages under one CPU budget."""

import itertools
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import anyio
from anyio.abc import TaskGroup

from realdiff.errors import ToolError
from realdiff.scheduler.cores import usable_cores

__all__ = ["Scheduler", "Stage", "StageEvent", "StageState", "usable_cores"]

StageState = Literal["started", "done", "failed", "skipped", "cancelled"]


@dataclass
class Stage:
    name: str
    run: Callable[[], Awaitable[str | None]]
    """Returns a short detail for the progress display."""
    needs: Sequence[str] = ()
    slots: int = 1
    """Its share of the budget, capped at the whole. A coordinator, which only waits for others, takes 0."""
    priority: int = 0
    overdraft: bool = False
    """May take the one spare slot beyond the budget."""
    exclusive: bool = False
    """Runs while no other stage holds a slot."""


@dataclass(frozen=True)
class StageEvent:
    name: str
    state: StageState
    at: float
    """Seconds since the scheduler was made."""
    seconds: float = 0.0
    lane: int = 0
    """A row for a timeline: no two running stages share one."""
    detail: str = ""


@dataclass(eq=False)
class _Job:
    stage: Stage
    needs: list["_Job"]
    state: StageState | None = None
    ready_in_round: int | None = None
    started_at: float | None = None
    lane: int = 0
    budget_slots: int = 0
    holds_spare: bool = False
    obstacle: str = ""
    """Why its dependents cannot run."""
    scope: anyio.CancelScope | None = None
    ended: anyio.Event = field(default_factory=anyio.Event)


class Scheduler:
    """Starts the stages whose needs are met: higher priority first, then in the order added."""

    def __init__(self, jobs: int, report: Callable[[StageEvent], None]) -> None:
        if jobs < 1:
            raise ValueError("the budget must be at least one slot")
        self._budget = jobs
        self._report = report
        self._origin = time.monotonic()
        self._jobs: dict[str, _Job] = {}
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._rounds = itertools.count()
        self._group: TaskGroup | None = None
        self._error: BaseException | None = None
        self._stopping = False
        self._finished = False

    def add(self, stage: Stage) -> None:
        """Adds a stage, before or during the run. Its name must be new, and its needs already added."""
        self._enqueue(stage)
        self._advance()

    async def run(self) -> None:
        """Returns when every stage has ended. The first failure cancels the rest, and is raised."""
        try:
            async with anyio.create_task_group() as self._group:
                self._advance()
        finally:
            self._finished = True
        if self._error:
            raise self._error

    async def complete(self, *stages: Stage) -> None:
        """Adds stages from within a coordinator, and waits for them. They are cancelled with the caller."""
        jobs: list[_Job] = []
        try:
            jobs.extend(map(self._enqueue, stages))
            self._advance()
            for job in jobs:
                await job.ended.wait()
        except BaseException:
            await self._withdraw(jobs)
            raise
        await anyio.lowlevel.checkpoint()  # After a failure, this is where the caller is cancelled.
        for job in jobs:
            if job.state != "done":
                raise ToolError(f"The stage {job.stage.name} did not finish: {job.obstacle}.")

    def _enqueue(self, stage: Stage) -> _Job:
        if self._finished:
            raise ValueError(f"stage {stage.name!r} was added after the run")
        if stage.name in self._jobs:
            raise ValueError(f"stage {stage.name!r} was added twice")
        if missing := [name for name in stage.needs if name not in self._jobs]:
            raise ValueError(f"stage {stage.name!r} needs {missing}, which must be added first")
        job = self._jobs[stage.name] = _Job(stage, [self._jobs[name] for name in stage.needs])
        self._waiting.append(job)
        return job

    async def _withdraw(self, jobs: list[_Job]) -> None:
        for job in jobs:
            if job.scope:
                job.scope.cancel()
            elif job.state is None:
                self._end(job, "cancelled")
        self._advance()
        with anyio.CancelScope(shield=True):
            for job in jobs:
                await job.ended.wait()

    def _advance(self) -> None:
        if self._group is None:
            return
        this_round = next(self._rounds)
        # Needs come before their dependents, so one pass carries a failure all the way down.
        for job in self._waiting.copy():
            if job.state is not None:
                continue
            if obstacle := next((need.obstacle for need in job.needs if self._blocks(need)), ""):
                self._end(job, "skipped", obstacle)
            elif self._stopping:
                self._end(job, "cancelled")
            elif job.ready_in_round is None and all(need.state == "done" for need in job.needs):
                job.ready_in_round = this_round
        while job_to_start := self._admit_next():
            self._start(job_to_start, self._group)

    def _blocks(self, need: _Job) -> bool:
        return need.state in ("failed", "skipped") or (need.state == "cancelled" and not self._stopping)

    def _admit_next(self) -> _Job | None:
        """Picks the next stage that may start, and grants it its slots."""
        ready = {job: job.ready_in_round for job in self._waiting if job.ready_in_round is not None}
        if self._stopping or not ready:
            return None
        if coordinator := next((job for job in ready if job.stage.slots == 0), None):
            return coordinator
        holders = [job for job in self._running if job.stage.slots]
        if any(job.stage.exclusive for job in holders):
            return None
        # Nothing that became ready after an exclusive stage overtakes it, or it could wait for ever.
        cutoff = min((ready[job] for job in ready if job.stage.exclusive), default=max(ready.values()))
        queue = sorted((job for job in ready if ready[job] <= cutoff), key=lambda job: -job.stage.priority)
        free = self._budget - sum(job.budget_slots for job in holders)
        spare_is_free = not any(job.holds_spare for job in holders)
        for job in queue:
            slots = min(job.stage.slots, self._budget)
            if job.stage.exclusive and (holders or job is not queue[0]):
                return None
            if slots <= free:
                job.budget_slots = slots
                return job
            if job.stage.overdraft and spare_is_free and slots - 1 <= free:
                job.budget_slots, job.holds_spare = slots - 1, True
                return job
            free = 0  # What is free is held for this stage, so that narrower ones cannot starve it.
        return None

    def _start(self, job: _Job, group: TaskGroup) -> None:
        taken = {running.lane for running in self._running}
        job.lane = next(lane for lane in itertools.count() if lane not in taken)
        job.state, job.started_at, job.scope = "started", self._now(), anyio.CancelScope()
        self._waiting.remove(job)
        self._running.append(job)
        group.start_soon(self._execute, job, job.scope, name=job.stage.name)
        self._emit(StageEvent(job.stage.name, "started", job.started_at, lane=job.lane))

    async def _execute(self, job: _Job, scope: anyio.CancelScope) -> None:
        state: StageState = "cancelled"
        detail = ""
        try:
            with scope:
                await anyio.lowlevel.checkpoint_if_cancelled()
                detail = await job.stage.run() or ""
                state = "done"
        except BaseException as raised:
            error = _first_real_error(raised)
            if error is None:
                self._stopping = True
                raise
            state, detail = "failed", str(error).partition("\n")[0] or type(error).__name__
            self._fail(error)
        finally:
            self._end(job, state, detail)
            self._advance()

    def _end(self, job: _Job, state: StageState, detail: str = "") -> None:
        (self._waiting if job.state is None else self._running).remove(job)
        job.state = state
        name, now = job.stage.name, self._now()
        job.obstacle = {"failed": f"{name} failed", "cancelled": f"{name} was cancelled"}.get(state, detail)
        job.ended.set()
        seconds = 0.0 if job.started_at is None else now - job.started_at
        self._emit(StageEvent(name, state, now, seconds, job.lane, detail))

    def _emit(self, event: StageEvent) -> None:
        try:
            self._report(event)
        except Exception as error:  # Such as a closed pipe: the run fails, but every stage is still ended.
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        self._error = self._error or error
        self._stopping = True
        if self._group:
            self._group.cancel_scope.cancel()

    def _now(self) -> float:
        return time.monotonic() - self._origin


def _first_real_error(raised: BaseException) -> BaseException | None:
    if isinstance(raised, BaseExceptionGroup):
        return next((error for error in map(_first_real_error, raised.exceptions) if error is not None), None)
    return None if isinstance(raised, anyio.get_cancelled_exc_class()) else raised
