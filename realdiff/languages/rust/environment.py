"""What both sides are built with: a compiler, the runtime, and dependencies that are compiled once."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import anyio

from realdiff.languages.rust import manifests
from realdiff.languages.rust.cargo import Cargo, Compiler
from realdiff.languages.rust.layout import Layout, is_project_file
from realdiff.languages.toolchain import Dependencies, tracer_digest
from realdiff.sides import SIDES, Side
from realdiff.workspace.store import cached, prune
from realdiff.workspace.trees import workshop

_SETTINGS = ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "RUSTDOCFLAGS")
# The minor version from which cargo starts examples through its runner.
_HANDS_OVER_EXAMPLES = 89
_LOCKS = "locks.json"


class _UnbuiltError(Exception):
    """The side's own build will meet the same failure, and report it."""


class Environment:
    def __init__(self, cargo: Cargo, layout: Layout, workdir: str, files: Sequence[str]) -> None:
        self.cargo, self.layout, self._workdir, self._files = cargo, layout, workdir, files
        self.compilers: dict[Side, Compiler] = {}
        self.runtimes: dict[Side, Path] = {}
        self.dependencies: Path | None = None
        """A target folder with nothing of the project's in it."""
        self._locks: dict[str, str] = {}
        """The lock files that are not tracked, so that both sides take the same versions."""

    async def prepare(self, repo: Path, trees: Mapping[Side, Path], logs: Path) -> None:
        await anyio.to_thread.run_sync(prune)
        self.cargo.install_wrappers()
        self.compilers = {side: await self.cargo.compiler(trees[side] / self._workdir) for side in SIDES}
        self._locks = self._untracked_locks(repo)
        self.runtimes = {side: await self.compilers[side].runtime(logs / "runtime.log") for side in SIDES}
        if manifests.has_foreign_dependencies(trees["base"], self.layout.manifests):
            with suppress(_UnbuiltError):
                await self._provide_dependencies(trees["base"], logs / "dependencies.log")

    async def workshop(self, template: Path) -> Path:
        tree = await workshop(template)
        for lock, content in self._locks.items():
            if (tree / lock).parent.is_dir():
                (tree / lock).write_text(content, encoding="utf-8")
        return tree

    def identity(self, side: Side) -> str:
        return _digest([tracer_digest("rust"), *self._settings(side)])

    def _settings(self, side: Side) -> list[str]:
        variables = {**self.cargo.env, **self.cargo.command.variables}
        return [self.compilers[side].version, *self._locks.values(), *(variables.get(name, "") for name in _SETTINGS)]

    def _untracked_locks(self, tree: Path) -> dict[str, str]:
        locks = (posixpath.join(posixpath.dirname(path), "Cargo.lock") for path in self.layout.manifests)
        return {lock: text for lock in locks if lock not in self._files and (text := _text(tree / lock))}

    async def _provide_dependencies(self, template: Path, log: Path) -> None:
        async def build(folder: Path) -> None:
            tree = await self.workshop(template)
            if not await self.cargo.build_dependencies(tree, tree / self._workdir, folder / "target", log):
                raise _UnbuiltError
            (folder / _LOCKS).write_text(json.dumps(self._untracked_locks(tree)))

        declared = [_text(template / path) for path in self._files if is_project_file(path)]
        key = _digest([self._workdir, *self.cargo.command.build_flags, *self._settings("base"), *declared])
        # With no lock file, newer versions are looked for when the entry has grown old.
        is_locked = bool(self._locks) or any(path.endswith("Cargo.lock") for path in self._files)
        folder = await cached(f"crates-{key}", build, renew=is_locked)
        self.dependencies, self._locks = folder / "target", json.loads((folder / _LOCKS).read_text())

    def differences(self, trees: Mapping[Side, Path]) -> Dependencies:
        """A manifest can alter any code, so an edit to one widens the tracing."""
        candidates = filter(is_project_file, self._files)
        edited = [path for path in candidates if _text(trees["base"] / path) != _text(trees["change"] / path)]
        steps: dict[str, str] = {}
        for lock in (path for path in edited if path.endswith("Cargo.lock")):
            old, new = (manifests.locked_versions(trees[side] / lock) for side in SIDES)
            moved = (name for name in old.keys() & new.keys() if old[name] != new[name])
            steps |= {name.replace("-", "_"): f"{name} {old[name]} -> {new[name]}" for name in moved}
        is_old = any(compiler.minor_version < _HANDS_OVER_EXAMPLES for compiler in self.compilers.values())
        notes = [
            f"Documentation examples are traced from Rust 1.{_HANDS_OVER_EXAMPLES}; only their results were compared."
        ]
        return Dependencies(frozenset(steps), sorted(steps.values()), bool(edited), notes * is_old)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""


def _digest(texts: Sequence[str]) -> str:
    return sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:24]
