"""A copy of a folder that is cheap to bring back in line with the original."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from realdiff.files import remove_tree

BYTECODE = "__pycache__"

_Signature = tuple[int, int, int, int, int]


class Mirror:
    """Every method blocks. `check_cancelled` is called between files, and may raise to stop the work."""

    def __init__(self, original: Path, copy: Path, check_cancelled: Callable[[], None]) -> None:
        self._original = str(original)
        self._copy = str(copy)
        self._check_cancelled = check_cancelled
        self._as_copied: dict[str, tuple[_Signature, _Signature]] = {}
        self._folders: set[str] = set()

    def restore(self) -> None:
        """Removes what is new, and copies what is missing or was touched. Bytecode of untouched files stays."""
        pending, finished = [""], []
        while pending:
            folder = pending.pop()
            pending += self._restore_folder(folder)
            finished.append(folder)
        # Last, because a folder may be read-only, and writing into it changes its time.
        for folder in reversed(finished):
            _copy_mode_and_times(os.stat(self._original + folder), self._copy + folder)
        self._folders = set(finished)

    def _restore_folder(self, folder: str) -> list[str]:
        _make_writable_folder(self._copy + folder)
        wanted, present = _list(self._original + folder), _list(self._copy + folder)
        for name in present.keys() - wanted.keys():
            self._discard(folder, name)
        subfolders = []
        for name, entry in wanted.items():
            self._check_cancelled()
            path = f"{folder}/{name}"
            if entry.is_dir(follow_symlinks=False):
                subfolders.append(path)
            elif name not in present:
                self._copy_file(path, entry.stat(follow_symlinks=False))
            elif not self._is_untouched(path):
                self._discard(folder, name)
                self._copy_file(path, entry.stat(follow_symlinks=False))
        return subfolders

    def _discard(self, folder: str, name: str) -> None:
        remove_tree(Path(self._copy + folder, name))
        # Python trusts bytecode by its source's size and whole second, which a quick edit can leave as they were.
        if name.endswith(".py"):
            for compiled in _compiled_files(self._copy + folder):
                if _source_name(compiled) == name:
                    remove_tree(Path(compiled.path))

    def _copy_file(self, path: str, status: os.stat_result) -> None:
        source, target = self._original + path, self._copy + path
        if stat.S_ISLNK(status.st_mode):
            destination = os.readlink(source)
            if f"{destination}/".startswith(f"{self._original}/"):  # Or a test could write to the original.
                destination = self._copy + destination.removeprefix(self._original)
            os.symlink(destination, target)
            os.utime(target, ns=(status.st_mtime_ns, status.st_mtime_ns), follow_symlinks=False)
        elif stat.S_ISREG(status.st_mode):
            shutil.copyfile(source, target)
            _copy_mode_and_times(status, target)
        else:
            return  # A socket or pipe belongs to the process that made it.
        self._as_copied[path] = (_signature(status), _signature(os.lstat(target)))

    def _is_untouched(self, path: str) -> bool:
        try:
            now = (_signature(os.lstat(self._original + path)), _signature(os.lstat(self._copy + path)))
        except OSError:
            return False
        return self._as_copied.get(path) == now

    def adopt_bytecode(self, siblings: list["Mirror"]) -> None:
        """Takes what the original and other copies have compiled so far, even while tests run in them."""
        for folder in self._folders:
            self._check_cancelled()
            taken = set()
            for root, compiled in self._bytecode_on_offer(folder, siblings):
                if compiled.name not in taken:
                    with suppress(OSError):  # Bytecode only saves time.
                        self._adopt(root, compiled, Path(self._copy + folder, BYTECODE))
                        taken.add(compiled.name)

    def _bytecode_on_offer(self, folder: str, siblings: list["Mirror"]) -> Iterator[tuple[str, os.DirEntry[str]]]:
        for compiled in _compiled_files(self._original + folder):
            yield self._original, compiled
        for sibling in siblings:
            for compiled in _compiled_files(sibling._copy + folder):
                source = f"{folder}/{_source_name(compiled)}"
                if sibling._is_untouched(source) or not os.path.lexists(sibling._copy + source):
                    yield sibling._copy, compiled

    def _adopt(self, root: str, compiled: os.DirEntry[str], cache: Path) -> None:
        content = Path(compiled.path).read_bytes()
        # pytest keeps the file names that its bytecode was made with. Equal lengths keep the format valid.
        old, new = os.fsencode(f"{root}/"), os.fsencode(f"{self._copy}/")
        if len(old) == len(new):
            content = content.replace(old, new)
        cache.mkdir(exist_ok=True)
        draft = cache / f"{compiled.name}.part"
        draft.write_bytes(content)
        draft.replace(cache / compiled.name)


def _list(folder: str) -> dict[str, os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in entries if not is_bytecode_folder(entry)}


def is_bytecode_folder(entry: os.DirEntry[str]) -> bool:
    return entry.name == BYTECODE and entry.is_dir(follow_symlinks=False)


def _compiled_files(folder: str) -> list[os.DirEntry[str]]:
    """Python and pytest write under another name and then rename, so each of these is whole."""
    cache = f"{folder}/{BYTECODE}"
    if os.path.islink(cache):
        return []
    try:
        with os.scandir(cache) as entries:
            return [entry for entry in entries if entry.name.endswith(".pyc") and entry.is_file(follow_symlinks=False)]
    except OSError:
        return []


def _source_name(compiled: os.DirEntry[str]) -> str:
    return f"{compiled.name.partition('.')[0]}.py"


def _make_writable_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        mode = os.lstat(folder).st_mode
        if stat.S_ISDIR(mode):
            if mode & 0o700 != 0o700:
                os.chmod(folder, 0o700)
            return
        os.unlink(folder)
    os.mkdir(folder, 0o700)


def _copy_mode_and_times(status: os.stat_result, target: str) -> None:
    """Not the time of access, which only shows what realdiff itself has read of one side."""
    os.chmod(target, stat.S_IMODE(status.st_mode))
    os.utime(target, ns=(status.st_mtime_ns, status.st_mtime_ns))


def _signature(status: os.stat_result) -> _Signature:
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
