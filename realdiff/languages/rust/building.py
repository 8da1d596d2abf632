"""Builds one side's tests in a copy of its own: with probes at once, and without them if that is ever asked for."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

import anyio

from realdiff.errors import BuildError, ToolError
from realdiff.files import remove_tree
from realdiff.languages.instrumented.compiling import Failure, compile_with_probes
from realdiff.languages.rust.compiled_files import compiled_files
from realdiff.languages.rust.doctests import doctests
from realdiff.languages.rust.environment import Environment
from realdiff.languages.rust.locating import Locator
from realdiff.languages.rust.messages import Output, read_output
from realdiff.languages.rust.outliner import parse_document
from realdiff.languages.rust.rewriting import Rewriter
from realdiff.languages.rust.suite import Program, Suite, cases_of, read_programs
from realdiff.sides import Side

_MOST_RETREATS = 6


class Builder:
    def __init__(
        self, side: Side, environment: Environment, rewriter: Rewriter, tree: Path, cwd: Path, log: Path
    ) -> None:
        self._side, self._environment, self._cargo = side, environment, environment.cargo
        self._rewriter, self.tree, self._cwd, self._log = rewriter, tree, cwd, log
        self.packages: set[PurePosixPath] = set()
        """The folders of those that were compiled."""
        self.script_sources: frozenset[str] = frozenset()
        """The files that went into build scripts."""
        self._failed: set[PurePosixPath] = set()
        self._suites: dict[bool, Suite] = {}
        self._may_be_denied = False
        self._lock = anyio.Lock()

    async def build(self) -> Suite:
        while True not in self._suites:
            try:
                await compile_with_probes(self._side, self._rewriter.product, self._probed, self._untouched)
            except ToolError:
                # The fault is ours, and lies with no one member.
                if not self._rewriter.abandon(lambda file: self._environment.layout.package_of(file) in self._failed):
                    raise
        if self._may_be_denied:
            await self.suite(is_probed=False)
        return self.probed_suite

    @property
    def probed_suite(self) -> Suite:
        return self._suites[True]

    async def suite(self, is_probed: bool) -> Suite:
        async with self._lock:
            if is_probed not in self._suites and (failure := await self._untouched()):
                raise BuildError(
                    f"The {self._side} does not build:\n{failure.output}", "Make it build in a fresh checkout."
                )
        return self._suites[is_probed]

    async def _probed(self) -> Failure | None:
        for _ in range(_MOST_RETREATS):
            failure = await self._compile(is_probed=True)
            if failure is None or not self._rewriter.retreat(failure.complaints):
                break
        return failure

    async def _untouched(self) -> Failure | None:
        return await self._compile(is_probed=False)

    async def _compile(self, is_probed: bool) -> Failure | None:
        target = self.tree.with_name("probed" if is_probed else "target")
        notes, log = target / "programs.ndjson", target / "cargo.log"
        await anyio.to_thread.run_sync(self._set_out, target, is_probed, notes, log)
        variables = self._cargo.test_variables(target, self._environment.runtimes[self._side] if is_probed else None)
        host = self._environment.compilers[self._side].fact("host")
        await self._cargo.build_tests(self._cwd, variables, host, notes, log)
        output = await anyio.to_thread.run_sync(read_output, log)
        with self._log.open("a") as stream:
            stream.writelines(f"{line}\n" for line in output.text)
        if is_probed:
            self._failed = self._relative(output.failed_packages)
        if output.is_built:
            self.packages = self._relative(output.packages)
            lists = (file for script in output.scripts for file in script.parent.glob("*.d"))
            self.script_sources = compiled_files(lists, self.tree, self._workspace)
            self._may_be_denied = is_probed and output.may_be_denied
            self._suites[is_probed] = await self._listed(output, read_programs(notes, variables), variables)
        return output.failure(self.tree, self._workspace)

    def _relative(self, folders: set[Path]) -> set[PurePosixPath]:
        return {PurePosixPath(os.path.relpath(folder, self.tree)) for folder in folders}

    def _set_out(self, target: Path, is_probed: bool, *stale: Path) -> None:
        self._rewriter.write(self.tree, is_probed)
        if self._environment.dependencies and not target.exists():
            shutil.copytree(self._environment.dependencies, target, symlinks=True, copy_function=_share)
        target.mkdir(exist_ok=True)
        for file in stale:
            remove_tree(file)

    @property
    def _workspace(self) -> Path:
        """Cargo writes its lock file there."""
        manifest = self._cargo.command.value_of("--manifest-path") or "Cargo.toml"
        folders = (folder for folder in (self._cwd / manifest).parents if folder.is_relative_to(self.tree))
        return next((folder for folder in folders if (folder / "Cargo.lock").exists()), self._cwd)

    async def _listed(self, output: Output, programs: list[Program], variables: Mapping[str, str]) -> Suite:
        cases, examples = [], []
        for program in programs:
            if artifact := output.executables.get(program.command[0]):
                included = compiled_files([Path(f"{program.command[0]}.d")], self.tree, self._workspace)
                listed = await cases_of(program, artifact, self.tree, self._cargo.command, variables)
                cases += [replace(case, included=included) for case in listed]
            else:
                examples.append(program)
        found, notes = doctests(examples, "\n".join(output.text), self.tree, self._workspace, self._cargo.command)
        sources = self._rewriter.test_sources
        for document in {each.case.file for each in found} - sources.keys():
            with suppress(OSError):
                sources[document] = parse_document((self.tree / document).read_bytes())
        locator = Locator(sources)
        for case in cases:
            locator.locate(case)
        for doctest in found:
            locator.locate_example(doctest)
        others = [Path(path) for path, artifact in output.executables.items() if not artifact.is_test]
        return Suite([*cases, *(each.case for each in found)], others, notes, sources)


def _share(source: str, copy: str) -> None:
    """The compiler replaces a library whole, whereas cargo writes into its own notes."""
    if source.endswith((".rlib", ".rmeta")):
        with suppress(OSError):  # The cache may be on another disk.
            os.link(source, copy)
            return
    shutil.copy2(source, copy)
