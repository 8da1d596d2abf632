"""Builds a side with probes and, where needed, as it was written. Each run gets one of them laid over its checkout."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    """The files that differ from the checkout."""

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


@dataclass(frozen=True)
class _Build:
    outputs: dict[str, bytes]
    programs: frozenset[str]
    failures: dict[int, str]

    def overlay(self, sources: Mapping[str, bytes]) -> Overlay:
        return Overlay({**sources, **self.outputs}, self.programs)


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
        self._plain: _Build | None = None
        self._building_plain = anyio.Lock()
        self.probed = Overlay({})

    async def build(self, probed: Mapping[str, bytes], typed_tests: Sequence[str]) -> None:
        """`probed` is the product's source. `typed_tests` are the tests' files that a compiler may check."""
        # Probes can hide an error from a check of the source. Only the change's own errors are news.
        if self._side == "change":
            await self._require_plain()
        hides_compiler = any(step.kind == "test" and not step.is_understood for step in self._steps)
        if not (hides_compiler or any(step.kind == "build" for step in self._steps)):
            self.probed = Overlay(probed)
            return
        sources = {path: (self._tree / path).read_bytes() for path in typed_tests} | dict(probed)
        unchecked_sources = {path: unchecked(source) for path, source in sources.items()}
        built = await self._build(unchecked_sources, ("build",), {"REALDIFF_LOADED": str(self._loaded)})
        if built.failures:
            for position in built.failures.keys() - (await self._require_plain()).failures.keys():
                raise ToolError(
                    f"The {self._side} builds, but not with realdiff's probes: {built.failures[position]}",
                    "If that command only checks the source, set `test:` in .realdiff/config.yml to one without it.",
                )
        self.probed = built.overlay(unchecked_sources if hides_compiler else probed)

    async def plain(self) -> Overlay:
        """What the source builds into as it was written."""
        return (await self._plain_build()).overlay({})

    def loaded_files(self) -> set[int]:
        """The numbers of the product's files that the build ran, as it does a code generator."""
        return set(map(int, self._loaded.read_text().split())) if self._loaded.exists() else set()

    async def _plain_build(self) -> _Build:
        async with self._building_plain:
            self._plain = self._plain or await self._build({}, ("build", "types"), {})
        return self._plain

    async def _require_plain(self) -> _Build:
        """Its failures are those that the tests may not mind."""
        built = await self._plain_build()
        for position, failure in built.failures.items():
            if not self._steps[position].is_optional:
                raise BuildError(
                    f"The {self._side} does not build: {failure}",
                    "Make the command work in a fresh checkout. `copy_files` brings in ignored files that it needs.",
                )
        return built

    async def _build(
        self, sources: Mapping[str, bytes], kinds: tuple[str, ...], variables: Mapping[str, str]
    ) -> _Build:
        """In a copy, since tests may be taking theirs from the side's own tree."""
        if not any(step.kind in kinds for step in self._steps):
            return _Build({}, frozenset(), {})
        copy = await workshop(self._tree)
        await anyio.to_thread.run_sync(Overlay(sources).lay_over, copy)
        before = await anyio.to_thread.run_sync(_times, copy)
        failures = await self._run(copy, kinds, variables)
        return await anyio.to_thread.run_sync(_collect, copy, before, failures)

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


def _collect(copy: Path, before: dict[str, int], failures: dict[int, str]) -> _Build:
    made = [path for path, moment in _times(copy).items() if before.get(path) != moment]
    outputs = {path: (copy / path).read_bytes() for path in made}
    return _Build(outputs, frozenset(path for path in made if os.access(copy / path, os.X_OK)), failures)
