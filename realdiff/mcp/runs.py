"""The server's runs, which go on between calls. Finished comparisons are kept for later servers too."""

import os
import re
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import anyio
from anyio.abc import TaskGroup

from realdiff.affected.results import Affected, Checked
from realdiff.errors import RealdiffError, RefusalError, ToolError
from realdiff.events import Event, FindingEvent, ProgressEvent, StageEvent
from realdiff.files import user_cache, write_atomically
from realdiff.findings import Findings
from realdiff.findings_file import read_findings

Result = Findings | Affected | Checked
Status = Literal["queued", "running", "complete", "refused", "failed", "cancelled"]
_MOST_KEPT = 50
_SUFFIX = ".findings.json"


def store_folder() -> Path:
    return Path(os.environ.get("REALDIFF_RUNS") or user_cache() / "mcp").absolute()


@dataclass
class Run:
    id: str
    status: Status = "queued"
    result: Result | None = None
    error: RealdiffError | None = None
    stages: dict[str, str] = field(default_factory=dict)
    """Those under way, each with its progress."""
    steps: int = 0
    """Only ever grows."""
    found: int = 0
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    ended: anyio.Event = field(default_factory=anyio.Event)

    def note(self, event: Event) -> None:
        self.steps += 1
        self.found += isinstance(event, FindingEvent)
        if isinstance(event, StageEvent) and event.state == "started":
            self.stages[event.name] = ""
        elif isinstance(event, StageEvent):
            self.stages.pop(event.name, None)
        elif isinstance(event, ProgressEvent) and event.stage in self.stages:
            self.stages[event.stage] = f" {event.finished}/{event.total}"

    @property
    def progress(self) -> str:
        return ", ".join(name + done for name, done in self.stages.items()) or self.status

    def conclude(self, result: Result) -> None:
        self.result, self.status = result, "complete"
        if isinstance(result, Findings) and not result.has_verdict:
            self.status = "refused" if result.status == "refused" else "failed"
            refusal = result.refusal
            self.error = RealdiffError(refusal.reason, refusal.remedy) if refusal else RealdiffError(result.exit_reason)


class Runs:
    def __init__(self, group: TaskGroup) -> None:
        self._group = group
        self._runs: dict[str, Run] = {}
        # A comparison takes all of the cores.
        self._turn = anyio.Lock()

    def start(self, work: Callable[[Run], Awaitable[Result]], waits_its_turn: bool = False) -> Run:
        run = Run(os.urandom(5).hex())
        for old in [each for each in self._runs.values() if each.ended.is_set()][:-_MOST_KEPT]:
            del self._runs[old.id]
        self._runs[run.id] = run
        self._group.start_soon(self._execute, run, work, waits_its_turn)
        return run

    async def _execute(self, run: Run, work: Callable[[Run], Awaitable[Result]], waits_its_turn: bool) -> None:
        try:
            with run.scope:
                async with self._turn if waits_its_turn else nullcontext():
                    run.status = "running"
                    run.conclude(await work(run))
            if isinstance(run.result, Findings):
                _keep(run.id, run.result)
        except Exception as raised:  # One run's crash must not end the server.
            run.error = as_error(raised)
            run.status = "refused" if isinstance(raised, RefusalError) else "failed"
        finally:
            if run.status in ("queued", "running"):
                run.status, run.error = "cancelled", RealdiffError("The run was cancelled.")
            run.stages.clear()
            run.ended.set()

    def named(self, run_id: str) -> Run:
        if run_id in self._runs:
            return self._runs[run_id]
        path = store_folder() / f"{run_id}{_SUFFIX}"
        if not (re.fullmatch("[0-9a-f]{10}", run_id) and path.is_file()):
            raise RefusalError(f"No run is named {run_id[:80]!r}.", "Use the run_id that started it, or run it again.")
        run = Run(run_id)
        run.conclude(read_findings(path))
        run.ended.set()
        return run

    async def cancel_all(self) -> None:
        runs = list(self._runs.values())
        for run in runs:
            run.scope.cancel()
        for run in runs:
            await run.ended.wait()


def as_error(raised: Exception) -> RealdiffError:
    if isinstance(raised, RealdiffError):
        return raised
    if isinstance(raised, OSError):
        return ToolError(f"{raised}.", "Check the disk's free space and the folder's permissions.")
    return ToolError(f"realdiff failed: {type(raised).__name__}.", "This is a bug. The command line can log it.")


def _keep(run_id: str, findings: Findings) -> None:
    """This server answers from memory, so a store that cannot be written fails nothing."""
    with suppress(OSError, RealdiffError):
        store_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(store_folder() / f"{run_id}{_SUFFIX}", findings.to_json())
        for old in sorted(store_folder().glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
