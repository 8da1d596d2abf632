"""Builds a side twice: as it was written, and with probes. Each traced run gets the second laid over its checkout."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import anyio

from realdiff.errors import BuildError, ToolError
from realdiff.files import write_error
from realdiff.languages.node.recipe import run_step
from realdiff.languages.node.scripts import Step
from realdiff.scheduler.processes import tail
from realdiff.sides import Side
from realdiff.workspace.trees import workshop

_BOM = b"\xef\xbb\xbf"
_UNCHECKED = b"// @ts-nocheck\n"


class Overlay:
    """The files that differ once there are probes."""

    def __init__(self, files: Mapping[str, bytes], programs: frozenset[str] = frozenset()) -> None:
        self._files, self._programs = files, programs
        # The same in every run, so that a compiler's cache serves the next.
        self._moment = time.time_ns()

    def lay_over(self, tree: Path) -> None:
        for path, content in self._files.items():
            file = tree / path
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
                if path in self._programs:
                    file.chmod(0o755)
                os.utime(file, ns=(self._moment, self._moment))
            except OSError as error:
                raise write_error(file, error) from error


def unchecked(source: bytes) -> bytes:
    """Types are checked in the build without probes, so a compiler need not here."""
    source = source.removeprefix(_BOM)
    first = source.find(b"\n") + 1 if source.startswith(b"#!") else 0
    return source[:first] + _UNCHECKED + source[first:]


class Builder:
    def __init__(self, side: Side, tree: Path, steps: Sequence[Step], variables: Mapping[str, str], log: Path) -> None:
        self._side, self._tree, self._steps, self._log = side, tree, steps, log
        temporary = tree.with_name("tmp")
        temporary.mkdir(exist_ok=True)
        self._variables = {**variables, "TMPDIR": str(temporary), "REALDIFF_SIDE": side}
        self._loaded = log.with_name(f"loaded-by-{side}-build")

    async def build(self, probed: Mapping[str, bytes], typed_tests: Sequence[str]) -> Overlay:
        """`probed` is the product's source. `typed_tests` are the tests' files that a compiler may check."""
        emits = any(step.kind == "build" for step in self._steps)
        copy = await workshop(self._tree) if emits else None
        # Only the change is ever run without probes, and only its own errors are news.
        broken = await self._build_as_written() if self._side == "change" else None
        hides_compiler = any(step.kind == "test" and not step.is_understood for step in self._steps)
        if not (emits or hides_compiler):
            return Overlay(probed)
        sources = {path: (self._tree / path).read_bytes() for path in typed_tests} | dict(probed)
        unchecked_sources = {path: unchecked(source) for path, source in sources.items()}
        if copy is None:
            return Overlay(unchecked_sources)
        await anyio.to_thread.run_sync(Overlay(unchecked_sources).lay_over, copy)
        before = await anyio.to_thread.run_sync(_times, copy)
        if failures := await self._run(copy, ("build",), {"REALDIFF_LOADED": str(self._loaded)}):
            broken = await self._build_as_written() if broken is None else broken
            for position in failures.keys() - broken.keys():
                raise ToolError(
                    f"The {self._side} builds, but not with realdiff's probes: {failures[position]}",
                    "If that command only checks the source, set `test:` in .realdiff/config.yml to one without it.",
                )
        return await anyio.to_thread.run_sync(
            _with_outputs, unchecked_sources if hides_compiler else probed, copy, before
        )

    def loaded_files(self) -> set[int]:
        """The numbers of the product's files that the build ran, as it does a code generator."""
        return set(map(int, self._loaded.read_text().split())) if self._loaded.exists() else set()

    async def _build_as_written(self) -> dict[int, str]:
        """Gives the failures that the tests may not mind."""
        failures = await self._run(self._tree, ("build", "types"), {})
        for position, failure in failures.items():
            if not self._steps[position].is_optional:
                raise BuildError(
                    f"The {self._side} does not build: {failure}",
                    "Make the command work in a fresh checkout. `copy_files` brings in ignored files that it needs.",
                )
        return failures

    async def _run(self, tree: Path, kinds: tuple[str, ...], variables: Mapping[str, str]) -> dict[int, str]:
        """Describes each step that failed, by its position. One that was asked for is the last to run."""
        failures = {}
        for position, step in enumerate(self._steps):
            if step.kind in kinds:
                self._log.unlink(missing_ok=True)
                if status := await run_step(step, tree, {**self._variables, **variables}, self._log):
                    failures[position] = f"`{step.command}` ended with status {status}\n{tail(self._log)}"
                    if not step.is_optional:
                        break
        return failures


def _times(tree: Path) -> dict[str, int]:
    found = {}
    for folder, folders, names in os.walk(tree):
        folders[:] = [name for name in folders if name not in (".git", ".cache")]
        for path in (os.path.join(folder, name) for name in names):
            if not os.path.islink(path):
                found[os.path.relpath(path, tree)] = os.stat(path).st_ctime_ns
    return found


def _with_outputs(sources: Mapping[str, bytes], copy: Path, before: dict[str, int]) -> Overlay:
    made = [path for path, moment in _times(copy).items() if before.get(path) != moment]
    outputs = {path: (copy / path).read_bytes() for path in made}
    return Overlay({**sources, **outputs}, frozenset(path for path in made if os.access(copy / path, os.X_OK)))
