"""Folders in the user's cache that are built once, whoever asks and however many ask at a time."""

import fcntl
import os
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio

from realdiff.files import remove_tree, user_cache, write_error

UNUSED_SECONDS = 30 * 24 * 3600
_READY = ".ready"
_POLL_SECONDS = 0.05


def store_folder() -> Path:
    return user_cache() / "environments"


async def cached(name: str, build: Callable[[Path], Awaitable[None]], *, renew: bool = True) -> Path:
    """The entry's folder, after `build` has filled it once. Without `renew`, use does not postpone its pruning."""
    folder = store_folder() / name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        while True:
            with _lock(folder) as held:
                if held:
                    await _ensure_built(folder, build, renew)
                    return folder
            await anyio.sleep(_POLL_SECONDS)
    except OSError as error:
        raise write_error(folder, error) from error


def prune() -> None:
    """Removes the entries that nobody has used for 30 days."""
    for folder in store_folder().glob("*"):
        with suppress(OSError):
            if folder.is_dir() and _is_abandoned(folder):
                with _lock(folder) as held:
                    if held and _is_abandoned(folder):
                        (folder / _READY).unlink(missing_ok=True)
                        remove_tree(folder)
                        _lock_file(folder).unlink()


async def _ensure_built(folder: Path, build: Callable[[Path], Awaitable[None]], renew: bool) -> None:
    if (folder / _READY).exists():
        if renew:
            (folder / _READY).touch()
        return
    await anyio.to_thread.run_sync(remove_tree, folder)  # what a killed build left
    folder.mkdir()
    try:
        await build(folder)
    except BaseException:
        with suppress(OSError):
            remove_tree(folder)
        raise
    (folder / _READY).touch()


def _is_abandoned(folder: Path) -> bool:
    witness = folder / _READY if (folder / _READY).exists() else folder
    return time.time() - witness.stat().st_mtime > UNUSED_SECONDS


def _lock_file(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


@contextmanager
def _lock(folder: Path) -> Iterator[bool]:
    """One attempt. The system releases the lock if its holder dies."""
    with _lock_file(folder).open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Pruning may have removed the file between our opening and locking it.
            held = os.path.samestat(os.fstat(file.fileno()), _lock_file(folder).stat())
        except (BlockingIOError, FileNotFoundError):
            held = False
        yield held
