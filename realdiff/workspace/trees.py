"""Pristine built trees for test runs, which write into them.

All paths have the same length, so that a value derived from one (a length, a wrapped line) is the same in every run.
"""

import os
import stat
import string
import time
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio

from realdiff.errors import ToolError
from realdiff.files import remove_tree, write_error
from realdiff.sides import SIDES, Side
from realdiff.workspace.mirror import Mirror, is_bytecode_folder

_DIGITS = string.digits + string.ascii_lowercase
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Lease:
    tree: Path
    tmp: Path


@dataclass(eq=False)
class _Slot:
    lease: Lease
    mirror: Mirror
    is_fresh: bool = True


class TreePool:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._time = int(time.time()) - 2
        self._slots: dict[Side, list[_Slot]] = {side: [] for side in SIDES}
        self._idle: dict[Side, list[_Slot]] = {side: [] for side in SIDES}

    def template(self, side: Side) -> Path:
        """Where a side is checked out and built. No test runs here."""
        return self._home(side, 0) / "src"

    @asynccontextmanager
    async def lease(self, side: Side, other_than: Container[Path] = ()) -> AsyncIterator[Lease]:
        """A copy of the template and an empty temporary folder, for the caller alone."""
        fitting = [slot for slot in self._idle[side] if slot.lease.tree not in other_than]
        slot = fitting[-1] if fitting else self._new_slot(side)
        if fitting:
            self._idle[side].remove(slot)
        try:
            siblings = [other.mirror for other in self._slots[side] if other is not slot]
            await anyio.to_thread.run_sync(_prepare, slot, siblings)
            yield slot.lease
        finally:
            self._idle[side].append(slot)

    async def align_times(self, side: Side) -> None:
        """Gives a template's files and folders the one time that both sides share, as values may be derived from it."""

        def align() -> None:
            root = self.template(side)
            for entry in (root, *(entry for _, entry in _entries(root))):
                os.utime(entry, (self._time, self._time), follow_symlinks=False)

        await anyio.to_thread.run_sync(align)

    async def differences(self) -> list[str]:
        """The files that differ between the two templates or are in one only, .git and bytecode aside."""
        try:
            return await anyio.to_thread.run_sync(_differences, self.template("base"), self.template("change"))
        except OSError as error:
            raise ToolError(f"Cannot read the built trees: {error}.", "Make the build's files readable.") from error

    def _home(self, side: Side, number: int) -> Path:
        high, low = divmod(number, len(_DIGITS))
        if high >= len(_DIGITS):
            raise ToolError(f"More than {number - 1} test runs of one side were started at once.", "Lower --jobs.")
        return self._root / f"{side[0]}{_DIGITS[high]}{_DIGITS[low]}"

    def _new_slot(self, side: Side) -> _Slot:
        home = self._home(side, len(self._slots[side]) + 1)
        lease = Lease(home / "src", home / "tmp")
        self._slots[side].append(
            _Slot(lease, Mirror(self.template(side), lease.tree, anyio.from_thread.check_cancelled))
        )
        return self._slots[side][-1]


async def workshop(template: Path) -> Path:
    """A copy of a side's template to rewrite and compile. Its path is as long as those that the tests run in."""
    copy = template.parent.with_name(f"{template.parent.name[0]}__") / template.name
    copy.parent.mkdir(exist_ok=True)
    await anyio.to_thread.run_sync(Mirror(template, copy, anyio.from_thread.check_cancelled).restore)
    return copy


def _prepare(slot: _Slot, siblings: list[Mirror]) -> None:
    home = slot.lease.tree.parent
    try:
        home.mkdir(parents=True, exist_ok=True)
        for child in home.iterdir():  # The old tmp, and whatever a test wrote beside its tree.
            if child != slot.lease.tree:
                remove_tree(child)
        slot.lease.tmp.mkdir(mode=0o700)
        slot.mirror.restore()
    except OSError as error:
        raise write_error(slot.lease.tree, error) from error
    if slot.is_fresh:
        slot.mirror.adopt_bytecode(siblings)
        slot.is_fresh = False


def _differences(base: Path, change: Path) -> list[str]:
    old, new = _files(base), _files(change)
    different = old.keys() ^ new.keys()
    different.update(path for path in old.keys() & new.keys() if not _is_same(old[path], new[path], base, change))
    return sorted(different)


def _files(root: Path) -> dict[str, os.DirEntry[str]]:
    return {
        path: entry
        for path, entry in _entries(root)
        if entry.name != ".git" and (entry.is_symlink() or entry.is_file())
    }


def _entries(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Without bytecode, and without what is inside .git."""
    folders = [""]
    while folders:
        anyio.from_thread.check_cancelled()
        folder = folders.pop()
        with os.scandir(root / folder) as entries:
            for entry in entries:
                if not is_bytecode_folder(entry):
                    yield folder + entry.name, entry
                    if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                        folders.append(f"{folder}{entry.name}/")


def _is_same(old: os.DirEntry[str], new: os.DirEntry[str], base: Path, change: Path) -> bool:
    before, after = old.stat(follow_symlinks=False), new.stat(follow_symlinks=False)
    if (stat.S_IFMT(before.st_mode), before.st_size) != (stat.S_IFMT(after.st_mode), after.st_size):
        return False
    if old.is_symlink():
        return os.readlink(old).removeprefix(str(base)) == os.readlink(new).removeprefix(str(change))
    with open(old, "rb") as one, open(new, "rb") as other:
        while chunk := one.read(_CHUNK_BYTES):
            anyio.from_thread.check_cancelled()
            if chunk != other.read(_CHUNK_BYTES):
                return False
    return True
