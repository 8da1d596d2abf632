"""The environment that one side's tests run in: the user's own where it serves both, else a built one."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.python.environments.choice import lacking
from realdiff.languages.python.environments.declarations import Declarations, read_declarations, reader_for
from realdiff.languages.python.environments.distributions import Distribution, installed_in
from realdiff.languages.python.environments.interpreter import Interpreter, digest, identity_of
from realdiff.languages.python.environments.locks import LOCK_FILES
from realdiff.sides import SIDES, Side
from realdiff.workspace.store import cached

_MOST_NAMED = 4


@dataclass(frozen=True)
class Environment:
    python: Path
    managed: bool  # built by realdiff
    identity: str
    note: str | None
    virtual_env: Path | None = None
    launchers: Path | None = None  # stand-ins for the commands that the interpreter's folder lacks
    packages: Mapping[str, Distribution] = field(default_factory=dict, repr=False)
    local_projects: tuple[str, ...] = ()  # folders of the repository's projects that the tests import

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """All of `env`, with this environment active."""
        variables = {name: value for name, value in env.items() if name != "VIRTUAL_ENV"}
        folders = (self.launchers, self.python.parent, env.get("PATH", os.defpath))
        variables["PATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
        if self.virtual_env:
            variables["VIRTUAL_ENV"] = str(self.virtual_env)
        return variables


async def prepare_environment(
    interpreter: Interpreter,
    project: Project,
    trees: Mapping[Side, Path],
    side: Side,
    env: Mapping[str, str],
    log: Path,
) -> Environment:
    declared = _declarations(interpreter, project, trees, with_lock=False)
    reason = _reason_to_build(interpreter, declared)
    if reason or _locks_differ(project, trees):
        declared = _declarations(interpreter, project, trees, with_lock=True)
        reason = _reason_to_build(interpreter, declared)
    local_projects = tuple(sorted({project.workdir, *declared[side].local_projects.values()}))
    if not reason:
        return Environment(
            python=interpreter.executable,
            managed=False,
            identity=interpreter.identity,
            note=None,
            virtual_env=interpreter.virtual_env,
            launchers=await _launchers(interpreter, project),
            packages=interpreter.packages,
            local_projects=local_projects,
        )
    from realdiff.languages.python.environments.managed import Builder

    venv = await Builder(interpreter, declared, env, log).environment_for(side)
    packages = installed_in(sorted(venv.glob("lib/*/site-packages")))
    identity = digest(identity_of(interpreter.version, packages), venv.parent.name)
    return Environment(venv / "bin/python", True, identity, reason, venv, None, packages, local_projects)


def _declarations(
    interpreter: Interpreter, project: Project, trees: Mapping[Side, Path], *, with_lock: bool
) -> dict[Side, Declarations]:
    declared = {}
    for side in SIDES:
        try:
            declared[side] = read_declarations(trees[side], project, interpreter.markers, with_lock=with_lock)
        except BuildError as error:
            raise BuildError(f"On the {side}, {error.cause}", error.remedy) from None
    return declared


def _locks_differ(project: Project, trees: Mapping[Side, Path]) -> bool:
    """By their bytes: a lock is slow to parse, and most changes leave it alone."""
    folders = (Path(project.workdir), *Path(project.workdir).parents)
    paths = [(folder / name).as_posix() for folder in folders for name in LOCK_FILES]
    return any(reader_for(trees["base"])(path) != reader_for(trees["change"])(path) for path in paths)


def _reason_to_build(interpreter: Interpreter, declared: Mapping[Side, Declarations]) -> str | None:
    if declared["base"] != declared["change"]:
        return "The sides declare different dependencies, so each runs in an environment built from its own files."
    missing = [str(need) for need in lacking(interpreter, declared["change"].essential)]
    if missing:
        named = ", ".join(missing[:_MOST_NAMED]) + (" and more" if len(missing) > _MOST_NAMED else "")
        return f"{interpreter.executable} lacks {named}, so the tests run in an environment built for them."
    return None if interpreter.usable else "The tests run in an environment built from the repository's files."


async def _launchers(interpreter: Interpreter, project: Project) -> Path | None:
    """Beside /usr/bin/python3.13, `python` may be absent or another version, and so may `pytest`."""
    python, commands = interpreter.executable, {}
    for name in ("python", "python3"):
        if os.path.realpath(python.with_name(name)) != os.path.realpath(python):
            commands[name] = ""
    runs_bare_pytest = re.search(r"(?<!-m )(?<![\w/.-])pytest\b", project.test)
    if "pytest" in interpreter.packages and (
        commands or (runs_bare_pytest and not python.with_name("pytest").exists())
    ):
        commands["pytest"] = " -m pytest"
    if not commands:
        return None

    async def write(folder: Path) -> None:
        for name, arguments in commands.items():
            (folder / name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.quote(str(python))}{arguments} "$@"\n'))
            (folder / name).chmod(0o755)

    return await cached(f"launchers-{digest(str(python), commands)}", write)
