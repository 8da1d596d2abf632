"""The toolchain for `go test`."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

import anyio
from msgspec import structs

from realdiff.edits.model import Edits
from realdiff.errors import BuildError
from realdiff.languages.detection import Project
from realdiff.languages.go import definitions
from realdiff.languages.go.binaries import needed, only_runs_go_test, run_binaries, run_nothing
from realdiff.languages.go.building import Build
from realdiff.languages.go.edited_tests import add_package_edits, suite_methods
from realdiff.languages.go.embedding import DIRECTIVE
from realdiff.languages.go.indirect_edits import add_embedded_test_data, add_unnamed_edits
from realdiff.languages.go.installation import Installation, find_installation
from realdiff.languages.go.modules import Modules, changed_modules, read_modules
from realdiff.languages.go.planning import Background, write_plan
from realdiff.languages.go.rewriting import Rewriter
from realdiff.languages.go.sites import Functions
from realdiff.languages.instrumented.compiling import Failure, compile_with_probes
from realdiff.languages.instrumented.toolchain import InstrumentedToolchain
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Dependencies, Launch, Mentions
from realdiff.sides import SIDES, Side
from realdiff.trace.plan import Mode
from realdiff.workspace.store import cached
from realdiff.workspace.trees import workshop

_MANIFESTS = ("go.mod", "go.work")
_NOT_COMPILED = re.compile(r"(^|/)(vendor/|testdata/|[._])")
_TEST_FOLDERS = frozenset(["testdata", "testutil", "testutils", "testhelper", "testhelpers"])


class GoToolchain(InstrumentedToolchain):
    source_patterns = ("*.go",)

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        super().__init__(project, repo, files, env)
        self._is_script = not only_runs_go_test(project.test)
        self._background = Background([file for file in files if self.holds_tests(file)])
        self._templates: dict[Side, Path] = {}
        self._installations: dict[Side, Installation] = {}
        self._modules: dict[Side, Modules] = {}
        self._functions: dict[Side, Functions] = {}
        self._probed: dict[Side, Build] = {}
        self._plain: dict[Side, Build] = {}
        self._rewriters: dict[Side, Rewriter] = {}
        self._compiling_plain = anyio.Lock()

    def is_source(self, path: str) -> bool:
        return path.endswith(".go") and not _NOT_COMPILED.search(path)

    def is_test(self, path: str) -> bool:
        return path.endswith("_test.go") or not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])

    def holds_tests(self, path: str) -> bool:
        return path.endswith("_test.go") and self.is_source(path)

    def is_project_file(self, path: str) -> bool:
        is_manifest = posixpath.basename(path) in (*_MANIFESTS, "go.sum", "go.work.sum")
        return (is_manifest and not self.is_test(path)) or "/vendor/" in f"/{path}"

    def parse(self, path: str, content: bytes) -> Source:
        return definitions.parse(content, self.is_test(path))

    def namespaces_of(self, path: str) -> list[str]:
        imported = {modules.import_path(path).replace("/", ".") for modules in self._modules.values()}
        return [*super().namespaces_of(path), *imported]

    async def may_read_documents(self, words: Sequence[str], mentions: Mentions) -> bool:
        return await super().may_read_documents([*words, DIRECTIVE], mentions)

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        manifests = [
            file for file in self.files if posixpath.basename(file) in _MANIFESTS and not _NOT_COMPILED.search(file)
        ]
        for side, tree in trees.items():
            self._modules[side] = read_modules(tree, manifests, self.repo)
            self._installations[side] = await find_installation(tree, tree / self.project.workdir, self.env)
        changed = self._background.changed_modules = changed_modules(self._modules)
        return Dependencies(descriptions=list(changed.values()), untraceable=bool(changed))

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        self._templates[side] = tree
        found = list(filter(self.is_source, await anyio.to_thread.run_sync(_go_files, tree)))
        product = await self.read_product(side, tree, found)
        functions = self._functions[side] = await anyio.to_thread.run_sync(Functions, product)
        assembly = [file for file in self.files if file.endswith(".s") and not _NOT_COMPILED.search(file)]
        files = [file for file in [*found, *assembly] if (tree / file).is_file()]
        rewriter = self._rewriters[side] = await anyio.to_thread.run_sync(Rewriter, tree, files, self.source)
        embedded = (probe for probe in product.probes if probe.file in rewriter.embedded)
        product.dropped |= dict.fromkeys(embedded, "its file is embedded")
        self._background.test_files = sorted({*self._background.test_files, *filter(self.holds_tests, found)})
        # A script may write into the folder that it runs in.
        built = await workshop(tree) if self._is_script else tree
        probed, plain = (
            Build(self._installations[side], built, log.with_name(f"go-{side}-{kind}")) for kind in ("probed", "plain")
        )
        self._probed[side], self._plain[side] = probed, plain
        await anyio.to_thread.run_sync(lambda: plain.rewrite(rewriter.plain()))

        async def compile_probed() -> Failure | None:
            await anyio.to_thread.run_sync(lambda: probed.rewrite(rewriter.probed(product, functions)))
            return await self._compile(probed)

        async def compile_side(_: Path | None = None) -> None:
            await compile_with_probes(side, product, compile_probed, partial(self._compile, plain))

        # The first to use these dependencies fills Go's build cache while the other side waits, rather than both.
        await cached(self._dependencies_key(side), compile_side)
        if not probed.seconds:
            await compile_side()
        return False

    def _dependencies_key(self, side: Side) -> str:
        installation = self._installations[side]
        parts = [installation.identity, installation.build_cache, self._modules[side], self.project.test]
        return f"go-compiled-{sha256(ascii(parts).encode()).hexdigest()[:24]}"

    async def _compile(self, build: Build) -> Failure | None:
        return await build.compile(self.project.test, self.project.workdir, self.env, self._is_script)

    def add_indirect_edits(self, edits: Edits) -> None:
        for product in self.products.values():
            add_unnamed_edits(edits, product, self._background.changed_modules)
        for rewriter in self._rewriters.values():
            add_embedded_test_data(
                edits, {file: each for file, each in rewriter.embedding.items() if self.is_test(file)}
            )
        super().add_indirect_edits(edits)
        for folder in {posixpath.dirname(file) for file in edits.tests.files}:
            sides = {side: self._test_sources(side, folder) for side in SIDES}
            add_package_edits(edits.tests, sides)
            self._background.suite_methods |= suite_methods(sides["change"])

    def _test_sources(self, side: Side, folder: str) -> dict[str, Source]:
        files = {
            file: self._templates[side] / file
            for file in self._background.test_files
            if posixpath.dirname(file) == folder
        }
        return {file: self.source(file, path.read_bytes()) for file, path in files.items() if path.is_file()}

    async def ready(self, side: Side, mode: Mode) -> None:
        async with self._compiling_plain:
            if (
                mode == "plain"
                and not self._plain[side].seconds
                and (failure := await self._compile(self._plain[side]))
            ):
                raise BuildError(f"The {side} does not build:\n{failure.output}", "Make it build in a fresh checkout.")

    async def run(self, launch: Launch) -> int:
        plan, side = launch.plan, launch.side
        build = (self._plain if plan.mode == "plain" else self._probed)[side]
        binaries = needed(build.binaries, plan.selection, self._background.test_files)
        lanes = 1
        if not self._is_script and len({binary.folder for binary in binaries}) > 1:
            # Packages share no state, as the parts of one would. So the first shard runs them all, with every slot.
            if plan.selection.shard:
                return run_nothing(plan)
            lanes = plan.selection.shards
            plan = structs.replace(plan, selection=structs.replace(plan.selection, shards=1))
        variables = launch.variables | build.variables(Path(plan.root), Path(plan.output, "overlay.json"))
        file = await anyio.to_thread.run_sync(
            write_plan, plan, self._functions[side], self._modules[side], self._background, build
        )
        launch = replace(launch, variables=variables | {"REALDIFF_GO_PLAN": str(file)})
        if self._is_script:
            return await super().run(launch)
        return await run_binaries(binaries, launch, build.tree, lanes)

    def identity(self, side: Side) -> str:
        return self._installations[side].identity

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        return dict(self.env)

    def command_for(self, test: str) -> str:
        file, _, name = test.partition("::")
        folder = posixpath.relpath(posixpath.dirname(file) or ".", self.project.workdir)
        parts = re.sub(r"\[(#[\d.]+|run \d+)\]$", "", name).split("/")
        pattern = "/".join(f"^{_quoted(part)}$" for part in parts)
        selects = ["-run", pattern] if name and name != "TestMain" else []
        return shlex.join(["go", "test", "." if folder == "." else f"./{folder}", *selects])


def _quoted(name: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name)


def _go_files(tree: Path) -> list[str]:
    """Generated ones too."""
    return sorted(file.relative_to(tree).as_posix() for file in tree.rglob("*.go"))
