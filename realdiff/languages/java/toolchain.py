"""The toolchain for Maven and Gradle."""

import math
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import anyio
import msgspec

from realdiff.edits.model import Edits
from realdiff.files import write_atomically
from realdiff.languages.detection import Project
from realdiff.languages.instrumented.toolchain import InstrumentedToolchain
from realdiff.languages.java import definitions, layout
from realdiff.languages.java.agent import Agent, build_agent
from realdiff.languages.java.build_tool import BuildTool
from realdiff.languages.java.edited_tests import add_edited_rows, add_users
from realdiff.languages.java.indirect_edits import add_build_edits
from realdiff.languages.java.launching import Relocated, own_options
from realdiff.languages.java.listing import Listing, build_and_list
from realdiff.languages.java.planning import Names, settings_of, sources_of
from realdiff.languages.java.selecting import in_order_of, selectors, skipped_files
from realdiff.languages.namespaces import dotted
from realdiff.languages.syntax.outlining import Source
from realdiff.languages.toolchain import Dependencies, Launch
from realdiff.sides import Side
from realdiff.trace import events
from realdiff.trace.writer import runner_trace
from realdiff.workspace.store import cached

_SOURCE_SET = re.compile(r"(?<![^/])src/[\w-]+/(java|kotlin|groovy|scala)/")


class JavaToolchain(InstrumentedToolchain):
    source_patterns = ("*.java", "*.kt", "*.groovy")
    _agent: Agent

    def __init__(self, project: Project, repo: Path, files: Sequence[str], env: Mapping[str, str]) -> None:
        super().__init__(project, repo, files, env)
        self._layout, self._tool = layout.Layout(project), BuildTool(project)
        self._listings: dict[Side, Listing] = {}
        self._names: dict[Side, Names] = {}

    def is_source(self, path: str) -> bool:
        return self._layout.is_source(path)

    def is_test(self, path: str) -> bool:
        return self._layout.is_test(path)

    def holds_tests(self, path: str) -> bool:
        return self._layout.holds_tests(path)

    def is_project_file(self, path: str) -> bool:
        return layout.is_build_file(path)

    def parse(self, path: str, content: bytes) -> Source:
        return definitions.parse(content, self.is_test(path))

    def member_name(self, path: str, qualified_name: str) -> str:
        return f"{dotted(path.replace('src/main/java/', '', 1))}::{qualified_name}"

    def namespaces_of(self, path: str) -> list[str]:
        packages = {names.packages[path] for names in self._names.values() if path in names.packages}
        return [*super().namespaces_of(path), *(f"{package}.{Path(path).stem}" for package in packages)]

    async def prepare(self, trees: Mapping[Side, Path], logs: Path) -> Dependencies:
        cwd = trees["change"] / self.project.workdir
        self._agent = await build_agent(self._tool, cwd, self.env, logs / "java-agent.log")
        # Which libraries differ is known only after the builds.
        return Dependencies()

    async def build(self, side: Side, tree: Path, log: Path) -> bool:
        classes = await anyio.to_thread.run_sync(layout.test_classes, tree, filter(self.is_test, self.files))

        async def build_side(_: Path | None = None) -> None:
            self._listings[side] = await build_and_list(side, tree, self._tool, self._agent, classes, self.env, log)

        # The first to need these libraries downloads them while the other side waits: Maven has no lock for that.
        await cached(self._libraries_key(tree), build_side)
        if side not in self._listings:
            await build_side()
        generated = await anyio.to_thread.run_sync(layout.generated_sources, tree, self.files)
        product = await self.read_product(side, tree, [*self.files, *generated])
        packages = {file: layout.package_of(source.root.text or b"") for file, source in product.sources.items()}
        self._names[side] = Names(packages, classes, layout.resources(self.files))
        return bool(generated)

    def _libraries_key(self, tree: Path) -> str:
        files = (tree / file for file in self.files if self.is_project_file(file))
        parts = [self.project.test, *(file.read_bytes() for file in files if file.is_file())]
        return f"java-fetched-{sha256(ascii(parts).encode()).hexdigest()[:24]}"

    def add_indirect_edits(self, edits: Edits) -> None:
        add_build_edits(edits, self._listings)
        super().add_indirect_edits(edits)
        trees = {side: listing.tree for side, listing in self._listings.items()}
        for file in filter(self.is_source, edits.tests.files):
            if all((tree / file).is_file() for tree in trees.values()):
                sides = {side: self.source(file, (tree / file).read_bytes()) for side, tree in trees.items()}
                add_edited_rows(edits.tests, file, sides)
        tree = trees.get("change", trees["base"])
        tests = [file for file in self.files if self.holds_tests(file) and (tree / file).is_file()]
        add_users(edits.tests, tests, lambda file: (tree / file).read_text(errors="replace"))

    async def run(self, launch: Launch) -> int:
        plan, side = launch.plan, launch.side
        listing, names = self._listings[side], self._names[side]
        suites = in_order_of(self._listings["base"].suites, listing.suites)
        skipped = skipped_files(suites, plan.selection)
        settings = settings_of(plan, names, self._agent.jar, skipped)
        sources = await anyio.to_thread.run_sync(sources_of, plan, names, self.products[side])

        def options(name: str, **more: Any) -> list[str]:
            write_atomically(file := Path(plan.output, f"{name}.plan"), msgspec.json.encode(settings | more) + sources)
            return self._agent.options(file)

        wanted = [(number, suite) for number, suite in enumerate(suites) if selectors(suite, skipped)]
        if not wanted:
            with runner_trace(plan, "java") as trace:
                trace.write(events.End(events.LOADING, events.LOADING, "passed", 0), events.Done())
        elif self._tool.is_needed_by_tests or any(each.ran_inside_build_tool for each in self._listings.values()):
            given = [*own_options(launch), *options("build", buildSeconds=math.ceil(listing.seconds))]
            return await replace(launch, variables=self._tool.variables(launch.variables, given)).shell(
                self._tool.command
            )
        for number, suite in wanted:
            jvm = Relocated(suite, listing.tree, launch)
            traces = len(list(Path(plan.output).glob("*.ndjson")))
            given = options(str(number), launch=jvm.orders(number, selectors(suite, skipped)))
            status = await jvm.run(given, Path(plan.output, f"{number}.arguments"))
            if traces == len(list(Path(plan.output).glob("*.ndjson"))):
                # The agent never spoke. A runner that does not finish keeps its suite from going unnoticed.
                with runner_trace(plan, "java"):
                    return status
            if status:
                return status
        return 0

    def identity(self, side: Side) -> str:
        listing = self._listings[side]
        homes = sorted({suite.jvm.home for suite in listing.suites})
        # A snapshot changes under one name.
        jars = [(jar, jar.stat().st_size, jar.stat().st_mtime) for jar in sorted(listing.libraries) if jar.exists()]
        return sha256(ascii([self._agent.identity, homes, jars]).encode()).hexdigest()

    def variables(self, side: Side, tree: Path, plan: Path | None) -> dict[str, str]:
        return dict(self.env) if plan else self._tool.variables(self.env, [])

    def command_for(self, test: str) -> str:
        file, _, name = test.rpartition("::")
        owner, _, method = re.split(r"[(\[ ]", name)[0].rpartition(".")
        module, *inside = _SOURCE_SET.split(file, maxsplit=1)
        package = posixpath.dirname(inside[-1]).replace("/", ".") if inside else ""
        folder = posixpath.relpath(module or ".", self.project.workdir) if inside else "."
        return self._tool.command_for(
            folder, f"{package}.{owner.replace('.', '$')}".lstrip(".") if file else owner, method
        )
