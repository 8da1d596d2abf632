"""Runs the test steps of one launch."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from realdiff.files import write_atomically
from realdiff.languages.detection.paths import ancestors
from realdiff.languages.node.recipe import run_step
from realdiff.languages.node.runtime import Runtime
from realdiff.languages.node.scripts import Step
from realdiff.languages.toolchain import TRACERS, Launch
from realdiff.scheduler.processes import tail
from realdiff.trace import events
from realdiff.trace.writer import runner_trace

_PRELOAD = f"--require {json.dumps(str(TRACERS / 'node' / 'preload.cjs'), ensure_ascii=False)}"
_RUNNER_LINE = b'{"e":"runner"}'


def with_preload(variables: Mapping[str, str]) -> dict[str, str]:
    return {**variables, "NODE_OPTIONS": f"{_PRELOAD} {variables.get('NODE_OPTIONS', '')}".strip()}


def write_launcher(folder: Path, runtime: Runtime) -> None:
    """A `node` that loads the runtime, even where a script sets NODE_OPTIONS for itself."""
    # Or each of the runs that share the machine would take all of its cores.
    one_file_at_a_time = 'case " $* " in *" --test "*) set -- --test-concurrency=1 "$@" ;; esac'
    script = [
        "#!/bin/sh",
        f"preload={shlex.quote(_PRELOAD)}",
        'case "$NODE_OPTIONS" in *"$preload"*) ;; *) export NODE_OPTIONS="$preload $NODE_OPTIONS" ;; esac',
        f'[ -z "$REALDIFF_PLAN" ] || [ -n "$REALDIFF_CHILD" ] || {one_file_at_a_time}' * runtime.limits_concurrency,
        f'exec {shlex.quote(runtime.executable)} "$@"\n',
    ]
    write_atomically(folder / "node", "\n".join(script).encode())
    (folder / "node").chmod(0o755)


async def run_tests(launch: Launch, steps: Sequence[Step]) -> int:
    files = launch.plan.selection.only_files
    holders = {folder for file in files or () for folder in ancestors(file)}
    # A package may run tests that lie outside it, so the others are left out only if one holds each file.
    is_narrowed = files is not None and all(any(each.folder in ancestors(file) for each in steps) for file in files)
    runs: Counter[str] = Counter()
    status = 0
    for step in steps:
        runs[step.folder] += 1
        if is_narrowed and step.folder not in holders:
            continue
        runners = _count_runners(launch) if len(steps) > 1 else 0
        variant = (step.script or str(runs[step.folder])) if runs[step.folder] > 1 else ""
        own = await run_step(step, Path(launch.plan.root), launch.variables | {"REALDIFF_VARIANT": variant}, launch.log)
        if own and len(steps) > 1 and _count_runners(launch) == runners:
            _report_failure(launch, step)
        status = own or status
    return status


def _count_runners(launch: Launch) -> int:
    def is_runner(trace: Path) -> bool:
        with trace.open("rb") as lines:
            return any(line.startswith(_RUNNER_LINE) for line in lines)

    return sum(map(is_runner, Path(launch.plan.output).glob("*.ndjson")))


def _report_failure(launch: Launch, step: Step) -> None:
    """Beside steps that do run, one that cannot start must not pass for deleted tests."""
    with runner_trace(launch.plan, "node") as trace:
        name = step.command if step.folder == "." else f"{step.folder}: {step.command}"
        loaded = events.End(events.LOADING, events.LOADING, "passed", 0)
        trace.write(events.Unloadable(name, tail(launch.log, 12)), loaded, events.Done())
