"""The test binaries that `go test` links, kept so that every later run only has to start them."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import anyio

from realdiff.files import write_atomically
from realdiff.languages.detection.paths import parent
from realdiff.languages.toolchain import Launch
from realdiff.trace.events import LOADING, Done, End
from realdiff.trace.plan import Plan, Selection
from realdiff.trace.writer import runner_trace

_ASSIGNMENTS = r"""(?:\w+=(?:'[^']*'|"[^"$`]*"|[^\s'"$`;&|])*\s+)*"""
_ARGUMENTS = r"""(?:'[^']*'|"[^"`]*"|\$\(go list [^()]*\)|[^'"`;&|<>()\n])*"""
_STEP = rf"\s*{_ASSIGNMENTS}(?:go(?: -C \S+)? test|gotestsum|cd)\b{_ARGUMENTS}"
_ONLY_GO_TEST = re.compile(rf"{_STEP}(?:(?:&&|;|\n){_STEP})*\s*")
# What the shell, the go command and our stand-in set for themselves.
_INCIDENTAL = ("PWD", "OLDPWD", "PATH", "SHLVL", "_")


@dataclass(frozen=True)
class Binary:
    folder: str
    """Of its package, relative to the checkout."""
    command: list[str]
    variables: dict[str, str]
    """Those that the test command set for it."""


def only_runs_go_test(command: str) -> bool:
    """Whether starting the binaries does all that the command does. A script may also start a database, say."""
    return bool(_ONLY_GO_TEST.fullmatch(command)) and "REALDIFF_SLOT" not in command


def kept_binaries(kept: Path, tree: Path, given: Mapping[str, str]) -> list[Binary]:
    """Reads what tracers/go/bin/keep wrote."""
    binaries = []
    # A package that the command tests twice keeps that order.
    for folder in sorted(kept.iterdir(), key=lambda each: (each / "command").stat().st_mtime_ns):
        cwd, program, *arguments = _entries(folder / "command")
        variables = dict(entry.partition("=")[::2] for entry in _entries(folder / "variables"))
        own = {name: value for name, value in variables.items() if given.get(name) != value and name not in _INCIDENTAL}
        command = [str(folder / Path(program).name), *arguments]
        binaries.append(Binary(os.path.relpath(os.path.realpath(cwd), tree.resolve()), command, own))
    return sorted(binaries, key=lambda binary: binary.folder)


def _entries(file: Path) -> list[str]:
    return os.fsdecode(file.read_bytes()).split("\0")[:-1]


def needed(binaries: Sequence[Binary], selection: Selection, test_files: Sequence[str]) -> list[Binary]:
    """One is started even if no test is needed, as a run without a runner would be refused."""
    files = set(test_files if selection.only_files is None else selection.only_files) - selection.skip_files
    folders = set(map(parent, files))
    return [binary for binary in binaries if binary.folder in folders] or list(binaries[:1])


async def run_binaries(binaries: Sequence[Binary], launch: Launch, built: Path, lanes: int) -> int:
    """Each lane takes the next package that no other has taken. The status is that of the last to fail."""
    output = Path(launch.plan.output)
    lines = ["status=0", "set -C"]
    for number, (folder, own) in enumerate(groupby(binaries, lambda binary: binary.folder)):
        claim, cwd = output / f"taken-{number}", os.path.normpath(f"{launch.plan.root}/{folder}")
        steps = (f"cd {shlex.quote(cwd)} && {_spelled(each, built, launch.plan.root)} || status=$?" for each in own)
        lines += [f"if true 2>/dev/null >{shlex.quote(str(claim))}; then", *steps, "fi"]
    script = output / "run.sh"
    write_atomically(script, os.fsencode("\n".join([*lines, "exit $status\n"])))
    statuses: list[int] = []

    async def lane() -> None:
        statuses.append(await launch.shell(f". {shlex.quote(str(script))}"))

    async with anyio.create_task_group() as group:
        for _ in range(lanes):
            group.start_soon(lane)
    return next(filter(None, reversed(statuses)), 0)


def _spelled(binary: Binary, built: Path, root: str) -> str:
    assignments = [f"{name}={value}" for name, value in binary.variables.items()]
    words = ["env"] * bool(assignments) + [*assignments, *binary.command]
    return shlex.join(word.replace(str(built), root) for word in words)


def run_nothing(plan: Plan) -> int:
    with runner_trace(plan, "go") as trace:
        trace.write(End(LOADING, LOADING, "passed", 0.0), Done())
    return 0
