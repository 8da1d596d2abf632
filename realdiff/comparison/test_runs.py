"""Runs one side's tests in a pristine tree, and carries on past a test that hangs or ends the runner."""

import itertools
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import msgspec
from msgspec.structs import replace

from realdiff.comparison.subject import Subject
from realdiff.errors import RefusalError, ToolError
from realdiff.files import write_atomically
from realdiff.languages.toolchain import Launch
from realdiff.scheduler.processes import tail
from realdiff.sides import SIDES, Side
from realdiff.trace.events import LOADING, Result
from realdiff.trace.plan import Focus, Mode, Plan, Scope, Selection, key_of
from realdiff.trace.reader import TraceReader
from realdiff.trace.runs import RunFacts, TestTrace

_MOST_HANGS, _MOST_CRASHES = 3, 25
_IDLE_SECONDS = 30
_LOW_DISK_BYTES = 4 << 20
_TRACE_NOT_WRITTEN = 74
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Job:
    side: Side
    mode: Mode
    focus: Focus
    selection: Selection
    limit: Callable[[str], float]
    """The seconds that a test may take. It may shrink while the test runs."""
    seed: int = 0
    reach: bool = False
    other_than: tuple[Path, ...] = ()
    """Trees that it must not run in, so that what is derived from a checkout's path shows as noise."""


@dataclass
class Run:
    facts: RunFacts = field(default_factory=RunFacts)
    folders: list[Path] = field(default_factory=list)
    trees: list[Path] = field(default_factory=list)


@dataclass
class _Attempt:
    reader: TraceReader
    log: Path
    status: int | None = None
    """None if it had to be stopped."""
    waited: float = 0.0


async def run_tests(subject: Subject, scope: Scope, job: Job, run: Run, take: Callable[[TestTrace], None]) -> None:
    """Hands each test to `take` as it ends, and (loading) last."""
    finished: set[str] = set()
    loading: TestTrace | None = None
    casualties: list[Result] = []
    await subject.toolchain.ready(job.side, job.mode)

    def note(trace: TestTrace) -> None:
        if trace.result != "unloadable" or trace.id not in finished:
            finished.add(trace.id)
            take(trace)

    while True:
        before = len(finished)
        keys = frozenset(map(key_of, finished))
        selection = replace(job.selection, skip=job.selection.skip | keys, finished=job.selection.finished | keys)
        # The state of a resumed run is not comparable with that of a whole one.
        facts = run.facts if loading is None else RunFacts(members=run.facts.members, gaps=run.facts.gaps)
        attempt = await _attempt(subject, scope, job, selection, facts, run, note)
        _refuse_foreign_code(facts, job.side)
        stopped_in = attempt.reader.running
        ended = attempt.reader.take(stopped_in or LOADING)
        if stopped_in:
            _mark_casualty(ended, attempt, facts)
        loading = loading or (ended if ended.id == LOADING else attempt.reader.take(LOADING))
        if ended.id != LOADING:
            casualties.append(ended.result)
            note(ended)
        if stopped_in == LOADING and loading is not ended:
            run.facts.abandoned = True
        if stopped_in == LOADING or (not stopped_in and finished.issuperset(facts.collected)):
            break
        if len(finished) == before or casualties.count("hung") >= _MOST_HANGS or len(casualties) >= _MOST_CRASHES:
            run.facts.abandoned = True
            break
    take(loading)


def _mark_casualty(trace: TestTrace, attempt: _Attempt, facts: RunFacts) -> None:
    trace.file = trace.id.partition("::")[0] if "::" in trace.id else ""
    if attempt.status is None:
        trace.result, trace.message = "hung", f"still running after {attempt.waited:.1f} s"
    else:
        how = f"signal {-attempt.status}" if attempt.status < 0 else f"status {attempt.status}"
        what = "the test command" if not facts.runners else "the test runner"
        output = tail(attempt.log, 12) if trace.id == LOADING else ""
        trace.result, trace.message = "crashed", f"{what} ended with {how}\n{output}".strip()


def _refuse_foreign_code(facts: RunFacts, side: Side) -> None:
    if outside := next((detail for kind, detail in facts.gaps if kind == "outside"), None):
        raise RefusalError(
            f"The {side} did not run its own source: {outside}.",
            "Add the folder that holds this package to `source_roots` in .realdiff/config.yml.",
        )


async def _attempt(
    subject: Subject,
    scope: Scope,
    job: Job,
    selection: Selection,
    facts: RunFacts,
    run: Run,
    take: Callable[[TestTrace], None],
) -> _Attempt:
    folder = subject.workspace.traces / f"{next(_numbers):03}-{job.mode}-{job.side}"
    folder.mkdir()
    run.folders.append(folder)
    toolchain = subject.toolchain
    reader = TraceReader(folder, facts, toolchain.code(job.side) if job.reach else ())
    attempt = _Attempt(reader, folder / "output.log")
    exited = anyio.Event()
    async with subject.pool.lease(job.side, job.other_than) as lease:
        run.trees.append(lease.tree)
        plan = Plan(
            mode=job.mode,
            root=str(lease.tree),
            trees=str(subject.workspace.trees),
            origin=str(subject.repository.root),
            output=str(folder),
            seed=job.seed,
            reach=job.reach,
            scope=scope,
            focus=job.focus,
            selection=selection,
            sites=toolchain.sites(job.side, job.focus, scope),
        )
        write_atomically(folder / "plan.json", msgspec.json.encode(plan))
        slot = (int(lease.tree.parent.name[1:], 36) - 1) * len(SIDES) + SIDES.index(job.side)
        variables = toolchain.variables(job.side, lease.tree, folder / "plan.json")
        cwd = lease.tree / subject.project.workdir
        variables |= {"TMPDIR": str(lease.tmp), "REALDIFF_SLOT": str(slot), "PWD": str(cwd)}

        async def execute() -> None:
            with process:
                attempt.status = await toolchain.run(Launch(job.side, plan, cwd, variables, attempt.log))
            exited.set()

        async with anyio.create_task_group() as group:
            process = anyio.CancelScope()
            group.start_soon(execute)
            group.start_soon(_stop_when_hung, attempt, job, process)
            async for trace in attempt.reader.follow(exited):
                take(trace)
            group.cancel_scope.cancel()
    is_whole = facts.runners and facts.runners == facts.finished_runners
    if not is_whole and (attempt.status == _TRACE_NOT_WRITTEN or shutil.disk_usage(folder).free < _LOW_DISK_BYTES):
        raise ToolError(f"The trace could not be written to {folder}.", "Free some disk space, or set --work.")
    return attempt


async def _stop_when_hung(attempt: _Attempt, job: Job, process: anyio.CancelScope) -> None:
    reader = attempt.reader
    watched, waited = (reader.running, reader.since), 0.0
    while True:
        began = time.monotonic()
        await anyio.sleep(0.25)
        # Time in which this process was suspended or starved is not the test's.
        waited = waited + min(time.monotonic() - began, 1) if watched == (reader.running, reader.since) else 0.0
        watched = reader.running, reader.since
        if waited > (job.limit(reader.running) if reader.running else max(_IDLE_SECONDS, job.limit(LOADING))):
            attempt.waited = waited
            process.cancel()
            return
