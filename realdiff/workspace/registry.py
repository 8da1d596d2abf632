"""The record of each run, which other processes read to list it, cancel it, or clear up after it.

A record is a file of JSON lines, each of which updates the one before. Its owner holds an exclusive flock on it
for as long as it lives. Everyone else tries a shared one, so that onlookers never mistake each other for the owner.
"""

import fcntl
import json
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from realdiff.errors import RefusalError, ToolError
from realdiff.files import remove_tree, user_cache, write_error


@dataclass(frozen=True)
class Record:
    run_id: str
    repo: str
    folder: str
    pid: int
    host: str
    started: float
    stage: str = "starting"
    keeps_trees: bool = False
    keeps_traces_until: float = 0.0


@dataclass(frozen=True)
class Entry:
    file: Path
    record: Record
    is_live: bool


class Claim:
    """A run's hold on its own record."""

    def __init__(self, record: Record) -> None:
        self.file = _writable_registry() / f"{Path(record.folder).name}.run"
        try:
            with _locked(self.file.parent):
                for entry in _read_entries(self.file.parent):
                    if entry.is_live and entry.record.run_id == record.run_id:
                        raise RefusalError(
                            f"A run named {record.run_id} is already running (pid {entry.record.pid}).",
                            f"Choose another --run-id, or stop it with: realdiff cancel {record.run_id}",
                        )
                self._publish(record)
        except OSError as error:
            raise write_error(self.file.parent, error) from error

    def _publish(self, record: Record) -> None:
        self._descriptor = os.open(self.file, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            self.update(**asdict(record))
        except OSError:
            self.file.unlink()
            self.release()
            raise

    def update(self, **changes: object) -> None:
        line = json.dumps(changes).encode() + b"\n"
        while line:
            line = line[os.write(self._descriptor, line) :]

    def release(self) -> None:
        os.close(self._descriptor)


def this_host() -> str:
    """Where a pid has its meaning: containers and machines can share a cache folder."""
    with suppress(OSError):
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    return ""  # macOS has no pid namespaces, and changes its host name with the network.


def temporary_home() -> Path:
    """This user's folder in the shared temporary one."""
    try:
        return Path(os.path.realpath(tempfile.gettempdir()), f"realdiff-{os.getuid()}")
    except OSError as error:
        raise ToolError("No temporary folder is writable.", "Free some space, or set TMPDIR.") from error


def make_private(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not is_own_folder(folder):
            raise ToolError(f"{folder} is a symlink, or belongs to another user.", "Remove it, or set TMPDIR.")
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise write_error(folder, error) from error
    return folder


def is_own_folder(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()


def entries() -> list[Entry]:
    """Every run that has a record, oldest first."""
    registries = [user_cache() / "runs"]
    with suppress(ToolError):
        if is_own_folder(home := temporary_home()):
            registries.append(home / "runs")
    found: list[Entry] = []
    for registry in filter(is_own_folder, registries):
        with suppress(OSError), _locked(registry):
            found += _read_entries(registry)
    return sorted(found, key=lambda entry: entry.record.started)


def is_live(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def clear(file: Path, folder: Path, spare: set[str]) -> None:
    """Removes what a run that has ended left, but for the `spare` subfolders. The record goes last."""
    if is_own_folder(folder):
        if spare:
            for child in folder.iterdir():
                if child.name not in (*spare, ".gitignore"):
                    remove_tree(child)
            return
        remove_tree(folder)
    file.unlink(missing_ok=True)


def kept_folders(record: Record) -> set[str]:
    wanted = {"t": record.keeps_trees, "traces": record.keeps_traces_until > time.time()}
    return {name for name, is_wanted in wanted.items() if is_wanted}


def _writable_registry() -> Path:
    with suppress(ToolError, OSError):
        registry = make_private(user_cache() / "runs")
        with _locked(registry):
            return registry
    return make_private(make_private(temporary_home()) / "runs")


@contextmanager
def _locked(registry: Path) -> Iterator[None]:
    """Held only for a moment, so that nobody sees a record before its owner has locked and filled it."""
    with (registry / "lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _read_entries(registry: Path) -> Iterator[Entry]:
    for file in registry.glob("*.run"):
        try:
            # In this order, because an owner writes what it keeps just before it lets go.
            live = is_live(file)
            record = _parse(file.read_bytes())
            if record and Path(record.folder).name == file.stem:
                yield Entry(file, record, live)
            elif not live:
                file.unlink()
        except OSError:
            continue


def _parse(content: bytes) -> Record | None:
    values = {}
    for line in content.splitlines():
        with suppress(ValueError, TypeError):  # A full disk or a kill can tear a line.
            values.update(json.loads(line))
    try:
        return Record(**{name: values[name] for name in Record.__dataclass_fields__})
    except KeyError:
        return None
