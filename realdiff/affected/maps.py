"""The map of one commit, and the folder that keeps the last few. A map holds no values."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from realdiff.affected.definitions import SourceFile
from realdiff.comparison.entries import read_entry, write_entry
from realdiff.comparison.reach import ReachMap
from realdiff.comparison.subject import Subject
from realdiff.files import user_cache, write_error
from realdiff.languages.toolchain import tracer_digest

FORMAT = 7
_SUFFIX = ".realdiff-map"
_MOST_KEPT = 8
_RETENTION_SECONDS = 7 * 24 * 3600
# A map is used without asking the toolchain anything, so what chooses the runtime or the tests is in its key.
_SETTINGS = (
    "REALDIFF_PYTHON VIRTUAL_ENV CONDA_PREFIX PYTEST_ADDOPTS DJANGO_SETTINGS_MODULE NODE_OPTIONS NODE_ENV GOFLAGS "
    "RUSTFLAGS JAVA_HOME CI"
).split()


class KnownTest(Struct, array_like=True, gc=False):
    id: str
    """Without any secret that its parameters hold."""
    source: str
    uses: str
    """Its fixtures, separated by spaces."""


class Carrier(Struct, array_like=True):
    """State that one test fills and another uses: a cache, a global or a shared fixture."""

    name: str
    feeders: bytes
    """One bit for each unit whose work may end up in it."""
    file: str = ""
    """The module whose global it is, if it is one. Without a name, it is set-up for all of that file."""


class TestMap(Struct):
    __test__ = False

    commit: str
    environment: str
    built: float
    """When the whole suite last ran."""
    updates: int
    reach: ReachMap
    tests: dict[str, KnownTest]
    """By the same keys as in `reach`."""
    files: dict[str, SourceFile]
    carriers: list[Carrier]
    at_load: bytes
    """The units that may have run while a file was loading, before the tests or during one."""
    unloadable: list[str]
    untraced: list[str]
    is_probed: bool
    """Only the product's members were traced, so what a test's own code uses is known from its text alone."""
    generates_files: bool


class MapStore:
    def __init__(self, subject: Subject, folder: Path | None, commands: list[str]) -> None:
        self._folder = folder or user_cache() / "maps"
        config, project = subject.config, subject.project
        parts = [FORMAT, subject.repository.root, project, commands, tracer_digest(project.language), sys.version]
        parts += [config.redaction.model_dump(), config.copy_files, [os.environ.get(name) for name in _SETTINGS]]
        self._key = sha256(ascii(parts).encode()).hexdigest()[:24]

    def _path(self, commit: str) -> Path:
        return self._folder / f"{self._key}-{commit}{_SUFFIX}"

    def load(self, commit: str) -> TestMap | None:
        found = read_entry(self._path(commit), TestMap)
        if found is None or found.commit != commit or time.time() - found.built > _RETENTION_SECONDS:
            return None
        with suppress(OSError):
            self._path(commit).touch()
        return found

    def commits(self) -> list[str]:
        """The most recently used first."""
        return [path.stem.partition("-")[2] for _, path in sorted(self._entries(f"{self._key}-*"), reverse=True)]

    def save(self, found: TestMap) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(self._folder, error) from error
        write_entry(self._path(found.commit), found)
        old = [path for used, path in self._entries("*") if time.time() - used > _RETENTION_SECONDS]
        for path in [*old, *map(self._path, self.commits()[_MOST_KEPT:])]:
            with suppress(OSError):
                path.unlink()

    def _entries(self, pattern: str) -> Iterator[tuple[float, Path]]:
        for path in self._folder.glob(pattern + _SUFFIX):
            with suppress(OSError):
                yield path.stat().st_mtime, path
