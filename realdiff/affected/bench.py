"""Builds a subject's sides when they are first needed, and runs some of a side's tests."""

import copy
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from realdiff.comparison.subject import Subject, detect_project
from realdiff.comparison.test_runs import Job, Run, run_tests
from realdiff.events import Event, ProgressEvent
from realdiff.git.environment import for_subject
from realdiff.languages.toolchain import toolchain_for
from realdiff.options import Options
from realdiff.scheduler.scheduler import Scheduler, Stage, StageEvent, usable_cores
from realdiff.sides import Side
from realdiff.trace.events import LOADING
from realdiff.trace.plan import Focus, Mode, Selection
from realdiff.trace.runs import TestTrace
from realdiff.workspace.trees import TreePool

UNKNOWN_LIMIT = 900.0


async def _nothing(side: Side | None = None) -> None:
    pass


class Bench:
    def __init__(self, subject: Subject, options: Options, emit: Callable[[Event], None]) -> None:
        self.subject, self._options, self._emit = subject, options, emit
        self._is_prepared = False
        self._built: set[Side] = set()

    def commands(self) -> list[str]:
        """Those that a pipeline of the user's own adds to the build."""
        if self._options.pipeline is None:
            return []
        from realdiff.comparison import stages

        return stages.shell_commands(stages.read_pipeline(self._options.pipeline, stages.COMPARE))

    def _scheduler(self) -> Scheduler:
        def report(event: StageEvent) -> None:
            if event.state == "started":
                self.subject.workspace.set_stage(event.name)
            self._emit(event)

        return Scheduler(self._options.jobs or usable_cores(), report)

    async def prepare(self, sides: Sequence[Side]) -> None:
        """Checks out the subject's sides and provides their dependencies, but builds only these."""
        from realdiff.comparison import stages
        from realdiff.scheduler.pipeline import shipped_pipeline

        scheduler, wanted = self._scheduler(), set(sides) - self._built

        async def build(side: Side) -> None:
            if side in wanted:
                await self.subject.build(side)

        if self._is_prepared:
            for side in sorted(wanted):
                scheduler.add(Stage(f"build {side}", partial(build, side)))
        else:
            steps = stages.read_pipeline(self._options.pipeline or shipped_pipeline("compare"), stages.COMPARE)
            own = {"build": build, "focus": _nothing, "survey": _nothing, "confirm": _nothing}
            stages.schedule(
                scheduler, [each for each in steps if each.uses not in ("survey", "confirm")], self.subject, own
            )
        await scheduler.run()
        self._is_prepared = True
        self._built |= wanted

    async def run(
        self, stage: str, side: Side, mode: Mode, selection: Selection, take: Callable[[TestTrace], None], limit: float
    ) -> Run:
        await self.prepare([side])
        run, count, timeout = Run(), 0, self._options.timeout

        def note(trace: TestTrace) -> None:
            nonlocal count
            count += trace.id != LOADING
            self._emit(ProgressEvent(stage, count, max(count, len(run.facts.collected))))
            take(trace)

        def limit_of(test: str) -> float:
            return UNKNOWN_LIMIT if test == LOADING else timeout.total_seconds() if timeout else limit

        async def execute() -> str:
            # A traced run is for a map, which needs to know where each test is defined.
            job = Job(side, mode, Focus(tests_edited=mode != "plain"), selection, limit_of, reach=mode != "plain")
            await run_tests(self.subject, self.subject.toolchain.scope([]), job, run, note)
            return f"{count} test{'s' * (count != 1)}"

        scheduler = self._scheduler()
        scheduler.add(Stage(stage, execute))
        await scheduler.run()
        return run

    async def between(self, old: str, new: str) -> "Bench":
        """For two other commits, in folders of its own. With the same commit twice, there is only a base."""
        subject, workspace = self.subject, copy.copy(self.subject.workspace)
        name = f"map-{os.urandom(2).hex()}"
        workspace.trees, workspace.traces = workspace.folder / name, workspace.traces / name
        for folder in (workspace.trees, workspace.traces):
            folder.mkdir(mode=0o700)
        project, files = await detect_project(subject.repository, new, subject.config)
        files = sorted({*files, *await subject.repository.list_files(old)})
        toolchain = toolchain_for(project, subject.repository.root, files, for_subject(os.environ))
        revisions = replace(subject.revisions, merge_base_sha=old, change_sha=new)
        other = Subject(subject.repository, revisions, subject.config, toolchain, workspace, TreePool(workspace.trees))
        other.sides = ("base",) if old == new else other.sides
        return Bench(other, self._options, self._emit)
