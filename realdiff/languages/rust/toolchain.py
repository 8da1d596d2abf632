"""Rust behind the toolchain protocol."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import anyio

from realdiff.edits.model import Edits
from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.instrumented.toolchain import InstrumentedToolchain
from realdiff.languages.rust import layout, manifests, outliner
from realdiff.languages.rust.building import Builder
from realdiff.languages.rust.cargo import Cargo
from realdiff.languages.rust.command import parse_command
from realdiff.languages.rust.compile_time import add_compile_time_edits, is_covered_by_its_macro
from realdiff.languages.rust.edited_tests import add_edits_of_tests
from realdiff.languages.rust.environment import Environment
from realdiff.languages.rust.retyped_fields import add_retyped_fields
from realdiff.languages.rust.rewriting import Rewriter
from realdiff.languages.rust.running import run_suite
from realdiff.languages.rust.runtime_plan import RuntimePlan
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Dependencies, Launch
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Mode

_TARGET_SETTINGS = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
_IN_COMPILER = "it runs in the compiler"


class RustToolchain(InstrumentedToolchain):
    source_patterns = ("*.rs",)
    _environment: Environment

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        super().__init__(project, repo, files, env)
        self._command = parse_command(project.test)
        self._layout = layout.Layout(repo, files, project.workdir)
        self._builders: dict[Side, Builder] = {}
        self._plans: dict[Side, RuntimePlan] = {}
        self._targets: dict[str, list[str]] = {}
        self._notes: list[str] = []
        self._edited: set[str] = set()

    def is_source(self, path: str) -> bool:
        return self._layout.is_source(path)

    def is_test(self, path: str) -> bool:
        return self._layout.is_test(path)

    def holds_tests(self, path: str) -> bool:
        return self._layout.holds_tests(path)

    def is_project_file(self, path: str) -> bool:
        return layout.is_project_file(path)

    def parse(self, path: str, content: bytes) -> Source:
        return outliner.parse(content, self.is_test(path))

    def namespaces_of(self, path: str) -> list[str]:
        return [*super().namespaces_of(path), *self._layout.module_paths(path)]

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        cargo = Cargo(self._command, self.env, trees["base"].parents[1] / "wrappers")
        self._environment = Environment(cargo, self._layout, self.project.workdir, self.files)
        await self._environment.prepare(self.repo, trees, logs)
        dependencies = await anyio.to_thread.run_sync(self._environment.differences, trees)
        self._notes = dependencies.notes
        return dependencies

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        copy = await self._environment.workshop(tree)
        await self.read_product(side, copy)
        rewriter = await anyio.to_thread.run_sync(self._rewriter, side, copy)
        builder = Builder(side, self._environment, rewriter, copy, copy / self.project.workdir, log)
        try:
            suite = await builder.build()
        except BuildError as error:
            manifests.refuse_paths_outside(copy, self._layout.manifests, error.cause)
            raise
        self._builders[side], self._plans[side] = builder, RuntimePlan(rewriter)
        self._targets |= {case.id: case.target for case in suite.cases}
        self._notes += [note for note in suite.notes if note not in self._notes]
        return False

    def _rewriter(self, side: Side, tree: Path) -> Rewriter:
        product, in_compiler = self.products[side], self._layout.compile_time_sources(tree)
        for path in in_compiler:
            product.dropped |= dict.fromkeys(product.probes_in.get(path, ()), _IN_COMPILER)
        files = {path: tree / path for path in self.files if self.is_source(path) and path not in in_compiler}
        contents = {path: file.read_bytes() for path, file in files.items() if file.is_file() and not file.is_symlink()}
        tests = {path: self.source(path, content) for path, content in contents.items() if self.is_test(path)}
        return Rewriter(product, tests, contents)

    def add_indirect_edits(self, edits: Edits) -> None:
        self._edited = set(edits.members)
        super().add_indirect_edits(edits)
        for product in self.products.values():
            while add_compile_time_edits(product, edits):
                product.add_indirect_edits(edits)
        if unseen := self._out_of_sight(edits.files_of("source")):
            edits.unbounded = edits.unbounded or f"{min(unseen)} can run where no probe sees it"
        # A macro or a build script may take in a whole folder, and a trait's method runs without being named.
        edits.unnamed.clear()
        edits.adds_hooks |= any(" as " in name for name in edits.redefined)
        if len(self._builders) == len(SIDES):
            add_retyped_fields(edits, self.products)
            suites = {side: builder.probed_suite for side, builder in self._builders.items()}
            add_edits_of_tests(edits, suites, self._layout.package_of)

    def _out_of_sight(self, paths: frozenset[str]) -> set[str]:
        """Those that run in the compiler, or that were not rewritten because they are not tracked."""
        found = set(paths.difference(*(product.sources for product in self.products.values())))
        for builder in self._builders.values():
            packages = self._layout.compile_time_packages(builder.tree)
            found |= {
                path for path in paths if path in builder.script_sources or self._layout.package_of(path) in packages
            }
        return found

    def untraced(self) -> dict[str, str]:
        """Of the unedited members, only those that a test could run unseen are worth a mention."""
        found = {}
        for side, product in self.products.items():
            built = self._builders[side].packages if side in self._builders else set()
            for probe, reason in product.dropped.items():
                is_covered = reason == outliner.GENERATED and is_covered_by_its_macro(product, probe)
                may_run = reason != _IN_COMPILER and self._layout.package_of(probe.file) in built and not is_covered
                if may_run or probe.name in self._edited:
                    found[probe.name] = reason
        return found

    async def ready(self, side: Side, mode: Mode) -> None:
        await self._builders[side].suite(is_probed=mode != "plain")

    async def run(self, launch: Launch) -> int:
        builder = self._builders[launch.side]
        suite = await builder.suite(is_probed=launch.plan.mode != "plain")
        return await run_suite(launch, suite, builder.tree.parent, self._plans[launch.side])

    def identity(self, side: Side) -> str:
        return self._environment.identity(side)

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        """A cargo that a test or the `build` command starts must not write into a folder that the sides share."""
        own = {name: str(tree / "target") for name in _TARGET_SETTINGS if name in self.env}
        return {**self.env, **self._command.variables, **own}

    def command_for(self, test: str) -> str:
        words = ["cargo", *self._command.toolchain, "test", *self._command.feature_flags, *self._targets.get(test, ())]
        command = shlex.join(words)
        return command if self.project.workdir == "." else f"cd {shlex.quote(self.project.workdir)} && {command}"
