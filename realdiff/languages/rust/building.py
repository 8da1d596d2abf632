"""Builds one side's tests in a copy of its own: with probes at once, and without them if that is ever asked for."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from realdiff.errors import BuildError
from realdiff.files import remove_tree
from realdiff.languages.instrumented.compiling import Failure, compile_with_probes
from realdiff.languages.rust.cargo import Cargo, Compiler
from realdiff.languages.rust.doctests import doctests
from realdiff.languages.rust.locating import Locator
from realdiff.languages.rust.messages import Output, read_output
from realdiff.languages.rust.rewriting import Rewriter
from realdiff.languages.rust.suite import Program, Suite, cases_of, read_programs
from realdiff.sides import Side

_MOST_RETREATS = 6


@dataclass
class Builder:
    side: Side
    cargo: Cargo
    compiler: Compiler
    runtime: Path
    tree: Path
    cwd: Path
    dependencies: Path
    """A target folder with nothing of the project's in it."""
    rewriter: Rewriter
    sources: Locator
    log: Path
    _suites: dict[bool, Suite] = field(default_factory=dict)
    _may_be_denied: bool = False
    _lock: anyio.Lock = field(default_factory=anyio.Lock)

    async def build(self) -> None:
        await compile_with_probes(self.side, self.rewriter.product, self._probed, self._untouched)
        if self._may_be_denied:
            await self.suite(is_probed=False)

    async def suite(self, is_probed: bool) -> Suite:
        async with self._lock:
            if is_probed not in self._suites and (failure := await self._untouched()):
                raise BuildError(
                    f"The {self.side} does not build:\n{failure.output}", "Make it build in a fresh checkout."
                )
        return self._suites[is_probed]

    async def _probed(self) -> Failure | None:
        for _ in range(_MOST_RETREATS):
            failure = await self._compile(is_probed=True)
            if failure is None or not self.rewriter.retreat(failure.complaints):
                break
        return failure

    async def _untouched(self) -> Failure | None:
        return await self._compile(is_probed=False)

    async def _compile(self, is_probed: bool) -> Failure | None:
        target = self.tree.with_name("probed" if is_probed else "target")
        notes, log = target / "programs.ndjson", target / "cargo.log"
        await anyio.to_thread.run_sync(self._set_out, target, is_probed, notes, log)
        variables = self.cargo.test_variables(target, self.runtime if is_probed else None)
        await self.cargo.build_tests(self.cwd, variables, self.compiler.fact("host"), notes, log)
        output = await anyio.to_thread.run_sync(read_output, log)
        with self.log.open("a") as stream:
            stream.writelines(f"{line}\n" for line in output.text)
        if output.is_built:
            self._may_be_denied = is_probed and output.may_be_denied
            self._suites[is_probed] = await self._listed(output, read_programs(notes, variables), variables)
        return output.failure(self.tree, self._workspace)

    def _set_out(self, target: Path, is_probed: bool, *stale: Path) -> None:
        self.rewriter.write(self.tree, is_probed)
        if self.dependencies.exists() and not target.exists():
            shutil.copytree(self.dependencies, target, symlinks=True, copy_function=_share)
        target.mkdir(exist_ok=True)
        for file in stale:
            remove_tree(file)

    @property
    def _workspace(self) -> Path:
        """Cargo writes its lock file there."""
        manifest = next((each[-1] for each in self.cargo.command.options if each[0] == "--manifest-path"), "Cargo.toml")
        folders = (folder for folder in (self.cwd / manifest).parents if folder.is_relative_to(self.tree))
        return next((folder for folder in folders if (folder / "Cargo.lock").exists()), self.cwd)

    async def _listed(self, output: Output, programs: list[Program], variables: Mapping[str, str]) -> Suite:
        cases, examples = [], []
        for program in programs:
            if artifact := output.executables.get(program.command[0]):
                cases += await cases_of(program, artifact, self.tree, self.cargo.command, variables)
            else:
                examples.append(program)
        for case in cases:
            self.sources.locate(case)
        found, notes = doctests(examples, "\n".join(output.text), self.tree, self._workspace, self.cargo.command)
        for doctest in found:
            self.sources.locate_example(doctest)
        others = [Path(path) for path, artifact in output.executables.items() if not artifact.is_test]
        return Suite([*cases, *(each.case for each in found)], others, notes)


def _share(source: str, copy: str) -> None:
    """The compiler replaces a library whole, whereas cargo writes into its own notes."""
    if source.endswith((".rlib", ".rmeta")):
        os.link(source, copy)
    else:
        shutil.copy2(source, copy)
