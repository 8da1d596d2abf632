"""Node behind the toolchain protocol."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import anyio
import msgspec

from realdiff.edits.model import Edits
from realdiff.edits.outline import Outline
from realdiff.errors import RefusalError
from realdiff.files import write_atomically
from realdiff.languages.detection import Project
from realdiff.languages.instrumented.toolchain import InstrumentedToolchain
from realdiff.languages.node import grammar, launching, layout
from realdiff.languages.node.babel_cache import BabelCache
from realdiff.languages.node.building import Builder
from realdiff.languages.node.imports import add_imported_edits, changes_nameless_export
from realdiff.languages.node.modules import Module
from realdiff.languages.node.preparing import PreparedSide, Preparer
from realdiff.languages.node.reproducing import command_for
from realdiff.languages.node.rewriting import Rewriting
from realdiff.languages.node.runtime import Runtime, find_runtime
from realdiff.languages.node.settings import decides_behavior
from realdiff.languages.node.suites import Suite
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Dependencies, Launch, tracer_digest
from realdiff.sides import SIDES, Side
from realdiff.trace.events import Code
from realdiff.trace.plan import Focus, Mode, Scope, Site


class NodeToolchain(InstrumentedToolchain):
    source_patterns = layout.SOURCE_PATTERNS

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        # The configured build must be given the probes too, so it is run here.
        super().__init__(replace(project, build=None), repo, files, env)
        self._configured = project
        self._tracked = frozenset(files)
        self._layout = layout.Layout(project)
        self._run_by_build: set[str] = set()
        self._runtime = Runtime("", "")
        self._scratch = Path()
        self._sides: dict[Side, PreparedSide] = {}
        self._rewritings: dict[Side, Rewriting] = {}
        self._builders: dict[Side, Builder] = {}
        self._compiled = {side: BabelCache() for side in SIDES}
        self._titles: dict[str, list[tuple[str, str]]] = {}

    def is_source(self, path: str) -> bool:
        return layout.is_source(path) and path in self._tracked

    def is_test(self, path: str) -> bool:
        return self._layout.is_test(path)

    def holds_tests(self, path: str) -> bool:
        return self._layout.holds_tests(path)

    def is_project_file(self, path: str) -> bool:
        return layout.is_project_file(path)

    async def outline(self, files: Sequence[tuple[str, bytes]]) -> list[Outline]:
        for path, versions in groupby(sorted(files), itemgetter(0)):
            self._layout.learn(path, [content for _, content in versions])
        return await super().outline(files)

    def _learn_layout(self, trees: set[Path]) -> None:
        for path in self.files:
            if self.is_source(path) and not self.is_test(path):
                self._layout.learn(path, [(tree / path).read_bytes() for tree in trees if (tree / path).is_file()])

    def parse(self, path: str, content: bytes) -> Source:
        root = grammar.parse(path, content)
        if not self.is_test(path):
            return Module(root)
        suite = Suite(root)
        self._titles.setdefault(path, []).extend(suite.titles)
        return suite

    def _test_sources(self, tree: Path) -> list[str]:
        tests = (path for path in self.files if self.is_source(path) and self.is_test(path))
        return [path for path in tests if (tree / path).is_file() and not (tree / path).is_symlink()]

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        self._runtime = await find_runtime(self.repo / self.project.workdir, self.repo, self.env)
        self._scratch = logs / "node"
        launching.write_launcher(self._scratch / "bin", self._runtime)
        await anyio.to_thread.run_sync(self._learn_layout, set(trees.values()))
        preparer = Preparer(self._configured, self.repo, self.files, self._runtime.version, self.env)
        for side in SIDES:
            log = logs / f"environment-{side}.log"
            self._sides[side] = await preparer.prepare(trees[side], self._test_sources(trees[side]), log)
        old, new = (self._sides[side].versions for side in SIDES)
        changed = sorted(name for name in old.keys() & new.keys() if old[name] != new[name])
        return Dependencies(
            packages=frozenset(changed),
            descriptions=[f"{name} {old[name]} -> {new[name]}" for name in changed],
            # Any package may have changed beneath those that the project names.
            untraceable=self._sides["base"].installations != self._sides["change"].installations,
            notes=self._untraced_runners(),
        )

    def _untraced_runners(self) -> list[str]:
        change = self._sides["change"]
        foreign = ", ".join(f"`{step.command}`" for step in change.steps if step.kind == "foreign")
        if not change.tests:
            raise RefusalError(
                f"`{self.project.test}` runs {foreign or 'no tests'}. realdiff traces Jest, Vitest, Mocha, node:test.",
                "If the project has tests for one of those, set `test:` in .realdiff/config.yml.",
            )
        return [f"{foreign} was left out, as realdiff cannot trace that runner."] if foreign else []

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        product = await self.read_product(side, tree)
        contents = {path: (tree / path).read_bytes() for path in product.sources}
        rewriting = self._rewritings[side] = await anyio.to_thread.run_sync(Rewriting, product, contents)
        variables = self.variables(side, tree, None)
        builder = self._builders[side] = Builder(side, tree, self._sides[side].steps, variables, log)
        typed = [path for path in self._test_sources(tree) if "fixtures" not in path]
        await builder.build(rewriting.files, typed)
        self._run_by_build.update(rewriting.table["files"][number]["file"] for number in builder.loaded_files())
        return False

    def add_indirect_edits(self, edits: Edits) -> None:
        super().add_indirect_edits(edits)
        while any(add_imported_edits(edits, product) for product in self.products.values()):
            super().add_indirect_edits(edits)
        edits.unbounded = edits.unbounded or next(self._unseen_effects(edits), "")

    def _unseen_effects(self, edits: Edits) -> Iterator[str]:
        """The ways in which the edits may change code that no probe marks as edited."""
        base, change = (self._sides[side] for side in SIDES)
        if [step.command for step in base.steps] != [step.command for step in change.steps]:
            yield "the scripts run other commands"
        for file in sorted(edits.files_of("project")):
            if decides_behavior(file, base.packages, change.packages):
                yield f"{file} may change how any code is compiled or found"
        for file in sorted(edits.files_of("source")):
            if file in self._run_by_build:
                yield f"the build runs {file}"
        if any(changes_nameless_export(edits, product) for product in self.products.values()):
            yield "a default export changed"

    def sites(self, side: Side, focus: Focus, scope: Scope) -> list[Site]:
        return self._rewritings[side].sites(focus, scope)

    def code(self, side: Side) -> list[Code]:
        return self._rewritings[side].code()

    def identity(self, side: Side) -> str:
        installed = [each.key for each in self._sides[side].installations]
        options = self.env.get("NODE_OPTIONS", "")
        return f"{tracer_digest('node')} {self._runtime.version} {installed} {self._configured.build} {options}"

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        inherited = re.compile(r"REALDIFF_(PLAN|PROBES|CHILD|BOARD|TEST|LOADED)$|NODE_TEST_CONTEXT|NODE_V8_COVERAGE")
        variables = {name: text for name, text in self.env.items() if not inherited.match(name)}
        if not self._sides:
            return variables
        variables["PATH"] = os.pathsep.join([str(self._scratch / "bin"), variables.get("PATH", os.defpath)])
        if "NODE_PATH" in variables:
            variables["NODE_PATH"] = re.sub(
                rf"(?<![^:]){re.escape(str(self.repo))}(?![^/:])", lambda _: str(tree), variables["NODE_PATH"]
            )
        # Node 22 and later keep compiled code there, which every start of a runner is quicker for.
        variables.setdefault("NODE_COMPILE_CACHE", str(self._scratch / "compiled"))
        if plan is None:
            return variables
        table = self._scratch / f"probes-{side}.json"
        return launching.with_preload(variables) | {"REALDIFF_PLAN": str(plan), "REALDIFF_PROBES": str(table)}

    async def ready(self, side: Side, mode: Mode) -> None:
        if mode == "plain":
            await self._builders[side].plain()

    async def run(self, launch: Launch) -> int:
        side, table = launch.side, Path(launch.variables["REALDIFF_PROBES"])
        if not table.exists():
            own = self._sides[side]
            installed = [str(each.folder.resolve()) for each in own.installations]
            places = {"originals": str(own.tree), "cache": str(self._scratch), "installed": installed}
            tests = {"titles": self._titles, "dataReaders": self._data_readers(side, launch.plan.focus)}
            write_atomically(table, msgspec.json.encode({**self._rewritings[side].table, **places, **tests}))
        builder, is_plain = self._builders[side], launch.plan.mode == "plain"
        overlay = await builder.plain() if is_plain else builder.probed
        await anyio.to_thread.run_sync(overlay.lay_over, Path(launch.plan.root))
        if is_plain:
            return await launching.run_tests(launch, self._sides[side].tests)
        with self._compiled[side].lent_to(launch) as cached:
            return await launching.run_tests(cached, self._sides[side].tests)

    def _data_readers(self, side: Side, focus: Focus) -> list[str]:
        """The test files that import edited data, or whose snapshots were edited. The runner reads those for them."""
        tree, names = self._sides[side].tree, [posixpath.basename(path) for path in focus.test_data]
        imported = [name.removesuffix(".json").encode() for name in names if name.endswith(".json")]

        def reads(path: str) -> bool:
            source = (tree / path).read_bytes() if imported else b""
            return f"{posixpath.basename(path)}.snap" in names or any(b"/" + name in source for name in imported)

        return list(filter(reads, self._test_sources(tree))) if names else []

    def command_for(self, test: str) -> str:
        steps = self._sides["change"].tests if self._sides else []
        return command_for(test, steps) or self.project.test
