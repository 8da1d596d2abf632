"""The private folder of one run."""

import os
import re
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Self

from realdiff.errors import RefusalError
from realdiff.files import write_error
from realdiff.workspace import registry


class Workspace:
    """A context manager that removes the folder on exit. If its process is killed, the next run does."""

    def __init__(self, record: registry.Record, keep: bool, keep_traces: timedelta | None) -> None:
        self.run_id = record.run_id
        self.folder = Path(record.folder)
        self.trees = self.folder / "t"
        self.traces = self.folder / "traces"
        self._record = record
        self._keep = keep
        self._keep_traces = keep_traces
        self._is_open = True
        # The record comes before the folder, so that no kill can leave a folder that nobody knows of.
        self._claim = registry.Claim(record)
        try:
            self._make_folders()
        except OSError as error:
            self._keep, self._keep_traces = False, None
            self.close()
            raise write_error(self.folder.parent, error) from error

    @classmethod
    def create(
        cls, repo: Path, run_id: str | None, work: Path | None, keep: bool, keep_traces: timedelta | None
    ) -> Self:
        if run_id is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", run_id):
            raise RefusalError(
                f"{run_id!r} cannot be a run id.",
                "Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit.",
            )
        _sweep()
        parent = Path(os.path.realpath(work)) if work else registry.make_private(registry.temporary_home())
        name = os.urandom(4).hex()
        record = registry.Record(
            run_id or name, os.path.realpath(repo), str(parent / name), os.getpid(), registry.this_host(), time.time()
        )
        return cls(record, keep, keep_traces)

    def _make_folders(self) -> None:
        for folder in (self.folder, self.trees, self.traces):
            folder.mkdir(mode=0o700, parents=True)
        if self.folder.is_relative_to(self._record.repo):  # Or a snapshot of the working tree would take it in.
            (self.folder / ".gitignore").write_text("*\n")

    def set_stage(self, text: str) -> None:
        """Sets what `realdiff status` shows."""
        if self._is_open:
            with suppress(OSError):  # Progress is no reason to fail a run.
                self._claim.update(stage=text)

    def close(self) -> None:
        if not self._is_open:
            return
        self._is_open = False
        until = time.time() + self._keep_traces.total_seconds() if self._keep_traces else 0.0
        kept = registry.kept_folders(replace(self._record, keeps_trees=self._keep, keeps_traces_until=until))
        try:
            if kept:
                with suppress(OSError):
                    self._claim.update(stage="finished", keeps_trees=self._keep, keeps_traces_until=until)
            with suppress(OSError):  # The record then stays, and the next run tries again.
                registry.clear(self._claim.file, self.folder, kept)
        finally:
            self._claim.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _sweep() -> None:
    for entry in registry.entries():
        if not entry.is_live:
            with suppress(OSError):  # Another run may be sweeping too. What remains is tried again next time.
                registry.clear(entry.file, Path(entry.record.folder), registry.kept_folders(entry.record))
