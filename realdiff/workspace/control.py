"""Lists, cancels and clears up runs from another process."""

import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from realdiff.errors import RefusalError, ToolError
from realdiff.workspace import registry

_CANCEL_SECONDS = 15


@dataclass(frozen=True)
class RunStatus:
    run_id: str
    repo: Path
    state: Literal["running", "abandoned", "kept"]
    stage: str
    started: datetime
    pid: int
    folder: Path


@dataclass(frozen=True)
class Cleanup:
    removed: list[str]
    """Run ids."""
    bytes_freed: int


def list_runs() -> list[RunStatus]:
    """Oldest first."""
    return [_status(entry) for entry in registry.entries()]


def cancel_run(run_id: str | None) -> RunStatus:
    """Stops the named run, or the only one, and waits for it to end. Returns its status from before."""
    entry = _choose(run_id)
    name, pid = entry.record.run_id, entry.record.pid
    if entry.record.host != registry.this_host():
        raise RefusalError(f"The run {name} is on another machine, or in another container.", "Cancel it from there.")
    try:
        # While the lock is held its owner lives, so the pid cannot have passed to another process.
        if registry.is_live(entry.file):
            os.kill(pid, signal.SIGTERM)
            os.kill(pid, signal.SIGCONT)  # It may have been suspended with Ctrl-Z.
    except ProcessLookupError:
        pass
    except PermissionError as error:
        raise ToolError(f"Not allowed to stop the run {name} (pid {pid}).", "Cancel it as its own user.") from error
    deadline = time.monotonic() + _CANCEL_SECONDS
    while registry.is_live(entry.file):
        if time.monotonic() > deadline:
            raise ToolError(
                f"The run {name} is still going {_CANCEL_SECONDS} s after it was told to stop.",
                f"Run: kill -9 {pid}; realdiff cleanup",
            )
        time.sleep(0.02)
    return _status(entry)


def cleanup() -> Cleanup:
    """Removes the folders of all runs that have ended, kept ones too."""
    removed, freed, failures = [], 0, []
    for entry in registry.entries():
        if not entry.is_live:
            folder = Path(entry.record.folder)
            size = _size(folder) if registry.is_own_folder(folder) else 0
            try:
                registry.clear(entry.file, folder, set())
            except OSError as error:
                failures.append(f"{folder} ({error.strerror})")
                continue
            removed.append(entry.record.run_id)
            freed += size
    if failures:
        raise ToolError(f"Could not remove: {', '.join(failures)}.", "Check who owns the files there, and try again.")
    return Cleanup(removed, freed)


def _choose(run_id: str | None) -> registry.Entry:
    live = [entry for entry in registry.entries() if entry.is_live]
    chosen = [entry for entry in live if run_id in (None, entry.record.run_id)]
    if len(chosen) == 1:
        return chosen[0]
    names = ", ".join(entry.record.run_id for entry in live)
    if chosen:
        raise RefusalError(f"Several runs are in progress: {names}.", "Name the one to cancel.")
    cause = "No run is in progress." if run_id is None else f"No run named {run_id} is in progress."
    raise RefusalError(cause, f"These are: {names}." if live else "`realdiff status` lists the runs.")


def _status(entry: registry.Entry) -> RunStatus:
    record = entry.record
    was_kept = record.keeps_trees or record.keeps_traces_until
    return RunStatus(
        run_id=record.run_id,
        repo=Path(record.repo),
        state="running" if entry.is_live else "kept" if was_kept else "abandoned",
        stage=record.stage,
        started=datetime.fromtimestamp(record.started, UTC),
        pid=record.pid,
        folder=Path(record.folder),
    )


def _size(folder: Path) -> int:
    total = 0
    for parent, _, files in os.walk(folder):
        for name in files:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total
