"""One side's server, seen from here: a process that has loaded the code, and answers requests with files."""

import itertools
import json
import os
from collections.abc import AsyncIterator, Container
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import msgspec

from realdiff.comparison.subject import Subject
from realdiff.files import remove_tree, write_atomically
from realdiff.languages.python.toolchain import TRACER
from realdiff.probe.settings import HOOKS_FILE, ProbeSettings
from realdiff.scheduler.processes import run_process, tail
from realdiff.sides import Side
from realdiff.trace.events import Call, Member
from realdiff.trace.plan import Focus, Plan, Scope, Selection
from realdiff.trace.reader import TraceReader
from realdiff.trace.runs import RunFacts

Note = dict[str, Any]
_LOADING_SECONDS = 120
_PIPES = ("requests", "replies")
_numbers = itertools.count(1)


class WorkerLostError(Exception):
    """The server ended, or never answered, while it loaded the subject's code."""

    def __init__(self, note: Note) -> None:
        self.note = note


@dataclass(frozen=True)
class Setting:
    """What every server of one probe shares."""

    subject: Subject
    scope: Scope
    focus: dict[Side, Focus]
    settings: ProbeSettings
    hooks: str
    members: dict[str, Member]
    hidden_files: frozenset[str]
    """The edited files that are no data, and so no business of a call."""


class Worker:
    def __init__(self, setting: Setting, side: Side, folder: Path, tree: Path, pipes: list[int]) -> None:
        self._setting, self._side, self._folder, self.tree = setting, side, folder, tree
        self._requests, self._replies = pipes
        self._has_ended = False
        self._waiting = anyio.CancelScope()

    async def serve(self, variables: dict[str, str]) -> None:
        command = ["python", str(TRACER / "realdiff_probe.py"), str(self._folder)]
        cwd = self.tree / self._setting.subject.project.workdir
        await run_process(command, cwd=cwd, env=variables | {"PWD": str(cwd)}, log=self._folder / "output.log")
        self._has_ended = True
        self._waiting.cancel()

    async def ask(self, action: str, items: list[Any], **details: Any) -> tuple[list[Note], dict[str, Call]]:
        """A note for each item that was reached, and the calls that were recorded, by their example's id."""
        settings, folder = self._setting.settings, self._folder / str(next(_numbers))
        limits = {"seconds": settings.call_seconds, "memory": settings.call_memory_mib << 20}
        request: dict[str, Any] = {"action": action, "items": items, "modules": [], "apart": False} | limits | details
        write_atomically(folder / "request.json", json.dumps(request).encode())
        os.write(self._requests, f"{folder.name}\n".encode())
        patience = _LOADING_SECONDS + len(items) * request["seconds"] * 2
        with anyio.move_on_after(0 if self._has_ended else patience) as self._waiting:
            await anyio.wait_readable(self._replies)
            os.read(self._replies, 1 << 10)
        noted = folder / "notes"
        notes = list(map(json.loads, noted.read_bytes().splitlines())) if noted.exists() else []
        if self._waiting.cancelled_caught:
            raise WorkerLostError(self._last_words(notes))
        calls = await self._calls_in(folder)
        remove_tree(folder)
        return notes, calls

    def _last_words(self, notes: list[Note]) -> Note:
        if notes and notes[-1].get("stopped") == "effect":
            return notes[-1] | {"detail": f"{notes[-1]['detail']} when it is imported"}
        how = f"ended the process: {tail(self._folder / 'output.log', 1)}" if self._has_ended else "did not finish"
        return {"stopped": "unloadable", "detail": f"the import {how}".rstrip(": ")}

    async def _calls_in(self, folder: Path) -> dict[str, Call]:
        facts, written = RunFacts(), anyio.Event()
        written.set()
        calls = {trace.id: call async for trace in TraceReader(folder, facts).follow(written) for call in trace.calls()}
        for call in calls.values():
            # A global that differed on entry excuses nothing here: edited code may have filled it on import.
            call.replaced = ()
        known = self._setting.members
        known |= facts.members if self._side == "change" else facts.members | known
        return calls


@asynccontextmanager
async def started(setting: Setting, side: Side, other_than: Container[Path], repeat: int) -> AsyncIterator[Worker]:
    """Each repeat hashes strings in another way, so that the order of a set shows as noise."""
    subject = setting.subject
    folder = subject.workspace.traces / f"probe-{next(_numbers):03}-{side}"
    async with subject.pool.lease(side, other_than) as lease:
        plan = Plan(
            mode="record",
            root=str(lease.tree),
            trees=str(subject.workspace.trees),
            origin=str(subject.repository.root),
            output=str(folder),
            seed=repeat,
            reach=False,
            scope=setting.scope,
            focus=setting.focus[side],
            selection=Selection(),
        )
        write_atomically(folder / "plan.json", msgspec.json.encode(plan))
        own = {
            "hooks": [HOOKS_FILE, setting.hooks],
            "allow_effects": setting.settings.allow_effects,
            "edited": sorted(setting.hidden_files),
        }
        write_atomically(folder / "settings.json", json.dumps(own).encode())
        variables = subject.toolchain.variables(side, lease.tree, None)
        # One level down, so that ".." does not lead to the checkout.
        (scratch := lease.tmp / "call").mkdir()
        variables |= {"TMPDIR": str(scratch), "PYTHONHASHSEED": str(repeat)}
        with ExitStack() as stack:
            worker = Worker(setting, side, folder, lease.tree, [_pipe(folder / name, stack) for name in _PIPES])
            try:
                async with anyio.create_task_group() as group:
                    group.start_soon(worker.serve, variables)
                    yield worker
                    group.cancel_scope.cancel()
            except BaseExceptionGroup as errors:
                raise errors.exceptions[0] from None


def _pipe(path: Path, stack: ExitStack) -> int:
    os.mkfifo(path, 0o600)
    # Open at both ends, so that neither process has to wait for the other.
    descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    stack.callback(os.close, descriptor)
    return descriptor
