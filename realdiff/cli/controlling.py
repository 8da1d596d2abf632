"""status, cancel and cleanup."""

import json
import sys
from typing import Any

from realdiff.cli.output import write_json, write_lines
from realdiff.errors import RefusalError
from realdiff.report.lines import Line
from realdiff.report.text import counted
from realdiff.workspace.control import RunStatus, cancel_run, cleanup, list_runs


def _described(run: RunStatus) -> dict[str, Any]:
    started = run.started.isoformat(timespec="seconds")
    about = {"runId": run.run_id, "state": run.state, "stage": run.stage, "startedUtc": started, "pid": run.pid}
    return about | {"repo": str(run.repo), "folder": str(run.folder)}


def _say(as_json: bool, document: dict[str, Any], lines: list[str]) -> None:
    if as_json:
        write_json(json.dumps(document, indent=2))
    else:
        write_lines([Line("", line) for line in lines], sys.stdout)


def show_status(run_id: str | None, as_json: bool) -> None:
    runs = [run for run in list_runs() if run_id in (None, run.run_id)]
    if run_id and not runs:
        raise RefusalError(f"No run is named {run_id}.", "A run is forgotten when it ends, unless it keeps files.")
    lines = [
        f"{run.run_id}  {run.state}  {run.stage}  since {run.started.astimezone():%H:%M:%S}  {run.repo}" for run in runs
    ]
    _say(as_json, {"runs": list(map(_described, runs))}, lines or ["No runs."])


def cancel_one(run_id: str | None, as_json: bool) -> None:
    run = cancel_run(run_id)
    _say(as_json, _described(run) | {"state": "cancelled"}, [f"Cancelled {run.run_id}."])


def clean_up(as_json: bool) -> None:
    done = cleanup()
    line = f"Removed {counted(len(done.removed), 'run')}, and freed {done.bytes_freed / 2**20:.1f} MiB."
    _say(as_json, {"removed": done.removed, "bytesFreed": done.bytes_freed}, [line])
