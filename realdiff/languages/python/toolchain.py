"""Python behind the toolchain protocol."""

import json
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import anyio
import msgspec

from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.errors import ToolError
from realdiff.languages.detection import Project
from realdiff.languages.namespaces import dotted
from realdiff.languages.python import layout, outliner
from realdiff.languages.python.environments import (
    SITE_FOLDER,
    Environment,
    Interpreter,
    build_package,
    changed_packages,
    choose_interpreter,
    prepare_environment,
)
from realdiff.languages.toolchain import TRACERS, Dependencies, Launch, Mentions, tracer_digest
from realdiff.scheduler.processes import capture
from realdiff.sides import SIDES, Side
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Mode, Scope, Site

TRACER = TRACERS / "python"
_NOT_RUN_BY_TESTS = ("setup.py", "noxfile.py", "conf.py")
_DOCUMENT_TESTERS = ["doctest-glob", "doctest_glob", "--markdown-docs", "sybil", "Sybil", "--nbval", "--nbmake"]


class PythonToolchain:
    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        self.project = project
        self._repo, self._env = repo, env
        self._layout = layout.Layout(project, files)
        self._chosen: Interpreter | None = None
        self._environments: dict[Side, Environment] = {}

    def is_source(self, path: str) -> bool:
        return path.endswith(".py")

    def is_test(self, path: str) -> bool:
        return self._layout.is_test(path)

    def holds_tests(self, path: str) -> bool:
        return layout.holds_tests(path)

    def is_project_file(self, path: str) -> bool:
        return layout.is_project_file(path)

    def member_name(self, path: str, qualified_name: str) -> str:
        return f"{dotted(path)}::{qualified_name}"

    def scope(self, edited: Sequence[str]) -> Scope:
        sources = {*self._layout.sources, *edited}
        modules = self._layout.modules(edited)
        return Scope(
            harness=frozenset(filter(self.is_test, sources)),
            excluded=frozenset(filter(self._layout.is_excluded, sources)),
            modules=frozenset(name for name in modules if name.partition(".")[0] not in sys.stdlib_module_names),
        )

    async def _interpreter(self) -> Interpreter:
        if self._chosen is None:
            self._chosen = await choose_interpreter(self._repo, self.project, self._env)
        return self._chosen

    async def outline(self, files: Sequence[tuple[str, bytes]]) -> list[Outline]:
        sources = [content for _, content in files]
        outlines = await anyio.to_thread.run_sync(lambda: [outliner.outline(source) for source in sources])
        if any("error" in outline for outline in outlines):
            # Perhaps only our own grammar is too old. Digests compare only if one interpreter made them all.
            python = str((await self._interpreter()).executable)
            request = json.dumps([source.decode("latin-1") for source in sources]).encode()
            done = await capture([python, "-I", "-S", outliner.__file__], cwd=self._repo, env=self._env, stdin=request)
            if done.returncode:
                cause = f"{python} could not read the edited files:\n{done.stderr.decode(errors='replace')[-500:]}"
                raise ToolError(cause, "Check that this interpreter works, or set REALDIFF_PYTHON to another.")
            outlines = json.loads(done.stdout)
        return msgspec.convert(outlines, list[Outline])

    async def may_read_documents(self, words: Sequence[str], mentions: Mentions) -> bool:
        if any(word in self.project.test for word in [*words, *_DOCUMENT_TESTERS, "doctest"]):
            return True
        if any(file.rpartition("/")[2] not in _NOT_RUN_BY_TESTS for file in await mentions(words, ["*.py"])):
            return True
        return bool(await mentions(_DOCUMENT_TESTERS, ["*.toml", "*.ini", "*.cfg", "*conftest.py"]))

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        interpreter = await self._interpreter()

        async def prepare_side(side: Side) -> None:
            log = logs / f"environment-{side}.log"
            self._environments[side] = await prepare_environment(interpreter, self.project, trees, side, self._env, log)

        async with anyio.create_task_group() as group:
            for side in SIDES:
                group.start_soon(prepare_side, side)
        changed = await changed_packages(self._environments["base"], self._environments["change"])
        notes = [note for note in (interpreter.note, self._environments["change"].note) if note]
        return Dependencies(changed.modules, changed.descriptions, changed.native, notes, changed.dependents)

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        return await build_package(self._environments[side], self.project, tree, self._env, log)

    # The tracer sees every function, and finds out as they load what each is made from.
    def add_indirect_edits(self, edits: Edits) -> None:
        pass

    def sites(self, side: Side, focus: Focus, scope: Scope) -> list[Site]:
        return []

    def code(self, side: Side) -> list[Code]:
        return []

    def untraced(self) -> dict[str, str]:
        return {}

    async def ready(self, side: Side, mode: Mode) -> None:
        return None

    async def run(self, launch: Launch) -> int:
        return await launch.shell(self.project.test)

    def identity(self, side: Side) -> str:
        return f"{tracer_digest('python')} {self._environments[side].identity} {self._env.get('PYTEST_ADDOPTS', '')}"

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        variables = self._environments[side].variables(self._env)
        theirs = [self._redirected(entry, tree) for entry in variables.get("PYTHONPATH", "").split(os.pathsep) if entry]
        search_path = [*(str(tree / root) for root in self.project.source_roots), str(tree / SITE_FOLDER), *theirs]
        variables["PATH"] = f"{tree / SITE_FOLDER / 'bin'}{os.pathsep}{variables['PATH']}"
        variables["PYTHONUNBUFFERED"] = "1"
        if not variables.get("PYTHONHASHSEED", "").isdigit():
            variables["PYTHONHASHSEED"] = "0"
        for name in ("REALDIFF_PLAN", "REALDIFF_CHILD"):
            variables.pop(name, None)
        if plan is None:
            # A build command that calls pip must not install into the user's own environment.
            variables |= {"PIP_TARGET": str(tree / SITE_FOLDER), "PIP_UPGRADE": "1"}
        else:
            search_path.insert(0, str(TRACER))
            variables["REALDIFF_PLAN"] = str(plan)
            plugins = ["realdiff_tracer.pytest_plugin", variables.get("PYTEST_PLUGINS")]
            variables["PYTEST_PLUGINS"] = ",".join(filter(None, plugins))
        return variables | {"PYTHONPATH": os.pathsep.join(search_path)}

    def _redirected(self, entry: str, tree: Path) -> str:
        """A search path into the user's checkout means the same folder of this side."""
        path = Path(os.path.realpath(self._repo / self.project.workdir / entry))
        if path.is_relative_to(self._repo) and (copy := tree / path.relative_to(self._repo)).exists():
            return str(copy)
        return str(path)

    def command_for(self, test: str) -> str:
        if "::" in test or test.endswith(".py"):
            # An id that was normalised, or that stands for a position, selects nothing.
            is_literal = not any(mark in test for mark in ("<root>", "<tmp>", "0x...", "[#"))
            command = f"python -m pytest {shlex.quote(test if is_literal else test.partition('[')[0])}"
        elif "manage.py" in self.project.test:
            command = f"python manage.py test {shlex.quote(test)}"
        else:
            command = f"{self.project.test} -k {shlex.quote(test)}"
        return command if self.project.workdir == "." else f"cd {shlex.quote(self.project.workdir)} && {command}"
