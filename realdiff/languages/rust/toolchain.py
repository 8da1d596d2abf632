"""Rust behind the toolchain protocol."""

import posixpath
import shlex
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import anyio

from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.instrumented.toolchain import InstrumentedToolchain
from realdiff.languages.rust import layout, manifests, outliner
from realdiff.languages.rust.building import Builder
from realdiff.languages.rust.cargo import Cargo, Compiler
from realdiff.languages.rust.command import parse_command
from realdiff.languages.rust.locating import Locator
from realdiff.languages.rust.rewriting import Rewriter
from realdiff.languages.rust.running import run_suite
from realdiff.languages.rust.runtime_plan import RuntimePlan
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Dependencies, Launch, tracer_digest
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Mode
from realdiff.workspace.trees import workshop

_BUILD_SETTINGS = ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "RUSTDOCFLAGS")


class RustToolchain(InstrumentedToolchain):
    source_patterns = ("*.rs",)

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        super().__init__(project, repo, files, env)
        self._command = parse_command(project.test)
        self._layout = layout.Layout(repo, files)
        self._compilers: dict[Side, tuple[Compiler, Path]] = {}
        self._builders: dict[Side, Builder] = {}
        self._plans: dict[Side, RuntimePlan] = {}
        self._locks: dict[str, bytes] = {}
        """The lock files that are not tracked, so that both sides take the same versions."""
        self._targets: dict[str, list[str]] = {}
        self._dependencies = Dependencies()

    def is_source(self, path: str) -> bool:
        return path.endswith(".rs") and not self._layout.is_vendored(path)

    def is_test(self, path: str) -> bool:
        return self._layout.is_test(path)

    def holds_tests(self, path: str) -> bool:
        """Any file may, except those that the programs in tests/ share."""
        folder = posixpath.dirname(path)
        return not (self.is_test(path) and {"common", "support", "util", "utils", "helpers"} & set(folder.split("/")))

    def is_project_file(self, path: str) -> bool:
        return layout.is_project_file(path)

    def parse(self, path: str, content: bytes) -> Source:
        return outliner.parse(content, self.is_test(path))

    def namespaces_of(self, path: str) -> list[str]:
        module = self._layout.module_path(path)
        manifest = manifests.read_table(self.repo / (self._layout.package_of(path) or ".") / "Cargo.toml")
        crate = str(manifest.get("package", {}).get("name", "")).replace("-", "_")
        return [*super().namespaces_of(path), *(".".join([*first, *module]) for first in ([], ["crate"], [crate]))]

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        self._shared = trees["base"].parents[1] / "cargo"
        self._cargo = Cargo(self._command, self.env, self._shared)
        self._cargo.install_wrappers()
        compilers = {side: await self._cargo.compiler(trees[side] / self.project.workdir) for side in SIDES}
        self._keep_locks(self.repo)
        async with anyio.create_task_group() as group:
            group.start_soon(self._build_dependencies, trees["base"], logs / "dependencies.log")
            for side, compiler in compilers.items():
                self._compilers[side] = compiler, await compiler.runtime(logs / "runtime.log")
        self._dependencies = await anyio.to_thread.run_sync(self._compare_dependencies, trees)
        return self._dependencies

    def _keep_locks(self, tree: Path) -> None:
        for manifest in self._layout.manifests:
            lock = posixpath.join(posixpath.dirname(manifest), "Cargo.lock")
            if lock not in self.files and (tree / lock).is_file():
                self._locks[lock] = (tree / lock).read_bytes()

    async def _workshop(self, template: Path) -> Path:
        tree = await workshop(template)
        for lock, content in self._locks.items():
            if (tree / lock).parent.is_dir():
                (tree / lock).write_bytes(content)
        return tree

    async def _build_dependencies(self, template: Path, log: Path) -> None:
        if manifests.has_foreign_dependencies(template, self._layout.manifests):
            tree = await self._workshop(template)
            await self._cargo.build_dependencies(tree, tree / self.project.workdir, self._shared / "target", log)
            self._keep_locks(tree)

    def _runs_in_compiler(self, tree: Path) -> list[str]:
        """The sources of build scripts and procedural macros."""
        tables = {self._layout.package_of(path): manifests.read_table(tree / path) for path in self._layout.manifests}
        macros = {package for package, table in tables.items() if manifests.is_macro_crate(table)}
        sources = (path for path in self.files if self.is_source(path) and not self.is_test(path))
        return [
            path for path in sources if self._layout.is_build_script(path) or self._layout.package_of(path) in macros
        ]

    def _compare_dependencies(self, trees: Mapping[Side, Path]) -> Dependencies:
        def differs(path: str) -> bool:
            files = [trees[side] / path for side in SIDES]
            return len({file.read_bytes() if file.is_file() else None for file in files}) > 1

        edited = list(
            filter(differs, [*filter(self.is_project_file, self.files), *self._runs_in_compiler(trees["change"])])
        )
        steps: dict[str, str] = {}
        for lock in (path for path in edited if path.endswith("Cargo.lock")):
            old, new = (manifests.locked_versions(trees[side] / lock) for side in SIDES)
            steps |= {
                name: f"{name} {old[name]} -> {new[name]}" for name in old if new.get(name, old[name]) != old[name]
            }
        return Dependencies(frozenset(name.replace("-", "_") for name in steps), sorted(steps.values()), bool(edited))

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        copy = await self._workshop(tree)
        rewriter, sources = await self._read(side, copy)
        cwd, dependencies = copy / self.project.workdir, self._shared / "target"
        builder = Builder(side, self._cargo, *self._compilers[side], copy, cwd, dependencies, rewriter, sources, log)
        try:
            await builder.build()
        except BuildError as error:
            manifests.refuse_paths_outside(copy, self._layout.manifests, error.cause)
            raise
        self._builders[side], self._plans[side] = builder, RuntimePlan(rewriter)
        suite = await builder.suite(is_probed=True)
        self._targets |= {case.id: case.target for case in suite.cases}
        self._dependencies.notes.extend(set(suite.notes) - set(self._dependencies.notes))
        return False

    async def _read(self, side: Side, tree: Path) -> tuple[Rewriter, Locator]:
        product = await self.read_product(side, tree)

        def read() -> tuple[Rewriter, Locator]:
            in_compiler = self._runs_in_compiler(tree)
            for path in in_compiler:
                product.dropped |= dict.fromkeys(product.probes_in.get(path, ()), "it runs in the compiler")
            paths = [path for path in self.files if self.is_source(path) and path not in in_compiler]
            files = {path: tree / path for path in paths}
            contents = {
                path: file.read_bytes() for path, file in files.items() if file.is_file() and not file.is_symlink()
            }
            tests = {path: self.source(path, content) for path, content in contents.items() if self.is_test(path)}
            return Rewriter(product, tests, contents), Locator(product.sources, tests)

        return await anyio.to_thread.run_sync(read)

    async def ready(self, side: Side, mode: Mode) -> None:
        await self._builders[side].suite(is_probed=mode != "plain")

    async def run(self, launch: Launch) -> int:
        builder = self._builders[launch.side]
        suite = await builder.suite(is_probed=launch.plan.mode != "plain")
        return await run_suite(launch, suite, builder.tree.parent, self._plans[launch.side])

    def identity(self, side: Side) -> str:
        settings = [self.env.get(name, "") for name in _BUILD_SETTINGS]
        locks = sha256(b"".join(self._locks.values())).hexdigest()
        return " ".join([tracer_digest("rust"), self._compilers[side][0].version, locks, *settings])

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        """A cargo that a test or the `build` command starts must not write into a folder that the sides share."""
        shared = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
        return {
            **self.env,
            **self._command.variables,
            **{name: str(tree / "target") for name in shared if name in self.env},
        }

    def command_for(self, test: str) -> str:
        words = ["cargo", *self._command.toolchain, "test", *self._command.feature_flags, *self._targets.get(test, ())]
        command = shlex.join(words)
        return command if self.project.workdir == "." else f"cd {shlex.quote(self.project.workdir)} && {command}"
