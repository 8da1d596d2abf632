"""Remembers what each of the base's tests reaches, so that only those that can see a change are run.

An entry holds no values. Test ids and the words that code uses are stored as hashes.
"""

import heapq
import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

from realdiff.comparison.entries import read_entry, write_entry
from realdiff.comparison.reach import ReachMap, ReachRecorder, tests_to_run
from realdiff.comparison.subject import Subject
from realdiff.comparison.test_runs import Run
from realdiff.edits.model import Edits
from realdiff.findings import BaseTraceCache
from realdiff.options import Options
from realdiff.sides import Side
from realdiff.trace.events import LOADING
from realdiff.trace.plan import Focus, Selection, key_of
from realdiff.trace.runs import TestTrace

FORMAT = 3
_SUFFIX = ".realdiff-reach"
_SECONDS_PER_SHARD = 1.0


class BaseCache:
    def __init__(self, subject: Subject, options: Options, commands: list[str]) -> None:
        self._folder, self._retention = options.cache_dir, options.cache_retention.total_seconds()
        self._is_exhaustive = options.exhaustive
        self.key = _key(subject, commands) if self._folder else ""
        self.surprise = ""
        """A test that did something else than it did in the whole suite."""
        self.skipped = 0
        self.saved_seconds = self.store_seconds = 0.0
        self._expected: set[str] = set()
        began = time.monotonic()
        self._map = self._load()
        self.restore_seconds = time.monotonic() - began
        self._recorder = ReachRecorder() if self._folder and self._map is None else None

    @property
    def status(self) -> Literal["disabled", "miss", "hit"]:
        return "disabled" if self._folder is None else "miss" if self._map is None else "hit"

    @property
    def wants_reach(self) -> bool:
        return self._recorder is not None

    def report(self) -> BaseTraceCache:
        return BaseTraceCache(
            status=self.status,
            key=self.key,
            backend="local-directory" if self._folder else "none",
            saved_wall_clock_milliseconds=round(self.saved_seconds * 1000),
        )

    def _path(self) -> Path:
        assert self._folder is not None
        return self._folder / f"{self.key}{_SUFFIX}"

    def _load(self) -> ReachMap | None:
        if self._folder is None:
            return None
        found = read_entry(self._path(), ReachMap)
        return found if found and found.key == self.key and time.time() - found.created < self._retention else None

    def select(self, edits: Edits, focus: dict[Side, Focus], shards: int) -> Selection:
        if self._map is None or self._is_exhaustive:
            return Selection(shards=shards)
        choice = tests_to_run(self._map, edits, focus["base"])
        tests, self._expected = self._map.tests, choice.running_edits
        skipped = tests.keys() - choice.tests
        self.skipped, self.saved_seconds = len(skipped), sum(tests[key].seconds for key in skipped)
        needed_files = {tests[key].file for key in choice.tests} | edits.tests.files
        skip_files = {tests[key].file for key in skipped} - needed_files if choice.may_skip_files else set()
        durations = {key: tests[key].seconds for key in choice.tests}
        shards = max(1, min(shards, int(sum(durations.values()) / _SECONDS_PER_SHARD)))
        return Selection(
            skip=frozenset(key for key in skipped if tests[key].file not in skip_files or not tests[key].by_file),
            skip_files=frozenset(skip_files),
            shards=shards,
            assigned=_balanced(durations, shards) if shards > 1 else {},
        )

    def observe(self, trace: TestTrace) -> None:
        if self._recorder:
            self._recorder.add(trace)
        elif self._map and trace.id != LOADING and (known := self._map.tests.get(key := key_of(trace.id))):
            is_unlike = known.result != trace.result or (key in self._expected and trace.summary is None)
            self.surprise = self.surprise or trace.id * is_unlike

    def store(self, runs: list[Run]) -> bool:
        began = time.monotonic()
        found = self._recorder and self._recorder.finish(self.key, [run.facts for run in runs])
        if not found or self._folder is None:
            return False
        write_entry(self._path(), found)
        for entry in self._folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                if entry != self._path() and time.time() - entry.stat().st_mtime > self._retention:
                    entry.unlink()
        self.store_seconds = time.monotonic() - began
        return True


def _key(subject: Subject, commands: list[str]) -> str:
    config = subject.config
    parts = [FORMAT, subject.sha("base"), subject.toolchain.identity("base"), subject.project, commands]
    parts += [config.redaction.model_dump(), config.copy_files, os.uname().sysname, os.uname().machine]
    return sha256(ascii(parts).encode()).hexdigest()[:40]


def _balanced(durations: dict[str, float], shards: int) -> dict[str, int]:
    loads = [(0.0, shard) for shard in range(shards)]
    assigned = {}
    for key in sorted(durations, key=lambda key: (-durations[key], key)):
        load, assigned[key] = loads[0]
        heapq.heapreplace(loads, (load + durations[key], assigned[key]))
    return assigned
