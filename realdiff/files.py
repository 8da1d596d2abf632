"""File operations that several parts share."""

import errno
import os
import re
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from realdiff.errors import ToolError

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
_REMEDIES = {
    errno.ENOSPC: "Free some space on that disk, or choose another location.",
    errno.EDQUOT: "Free some of your disk quota, or choose another location.",
    errno.EPIPE: "The program that was reading the output has closed it. Write to a file instead.",
    errno.EISDIR: "Give the name of a file, not of a folder.",
    errno.EMFILE: "Raise the limit on open files (ulimit -n), or lower --jobs.",
}


def write_error(path: Path, error: OSError) -> ToolError:
    remedy = _REMEDIES.get(error.errno or 0, "Check the path and its permissions, or choose another location.")
    return ToolError(f"Cannot write {path}: {error.strerror or error}.", remedy)


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old content or the new. Devices and pipes are written to, and symlinks are followed."""
    try:
        if (descriptor := _descriptor_named(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise write_error(path, error) from error


def check_writable(path: Path) -> None:
    """Fails now, and not after the work whose result is to go there."""
    if _descriptor_named(path) is None:
        existing = next(each for each in (path.absolute(), *path.absolute().parents) if os.path.exists(each))
        if existing == path.absolute():
            code = errno.EISDIR if existing.is_dir() else 0
            existing = existing.resolve().parent if existing.is_file() else existing
        else:
            code = 0 if existing.is_dir() else errno.ENOTDIR
        if code := code or (0 if os.access(existing, os.W_OK) else errno.EACCES):
            raise write_error(path, OSError(code, os.strerror(code)))


def _descriptor_named(path: Path) -> int | None:
    """A redirected /dev/stdout looks like a symlink to a plain file, which must not be replaced."""
    name = os.path.abspath(path)
    if match := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name):
        return int(match[1])
    return _STANDARD_STREAMS.get(name)


def _replace(path: Path, data: bytes) -> None:
    with suppress(FileExistsError):  # A file in the way gets the clearer "Not a directory" below.
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".realdiff-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            stream.write(data)
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def user_cache() -> Path:
    if chosen := os.environ.get("REALDIFF_CACHE_HOME"):
        return Path(os.path.abspath(os.path.expanduser(chosen)))
    if os.path.isabs(shared := os.environ.get("XDG_CACHE_HOME", "")):
        return Path(shared, "realdiff")
    return Path(os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache"), "realdiff")


def remove_tree(path: Path) -> None:
    """Removes a folder, file or symlink, read-only folders included. What is already gone is no error."""
    with suppress(FileNotFoundError):
        if not stat.S_ISDIR(path.lstat().st_mode):
            path.unlink()
            return
        shutil.rmtree(path, ignore_errors=True)
        if os.path.lexists(path):
            _unlock_folders(path)
            shutil.rmtree(path)


def _unlock_folders(top: Path) -> None:
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        with suppress(OSError):  # The removal that follows reports whatever stays locked.
            os.chmod(folder, 0o700)
            with os.scandir(folder) as entries:
                folders += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
