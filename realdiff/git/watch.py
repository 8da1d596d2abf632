"""Waits for the working tree to be edited."""

import hashlib
import os
import stat
import time
from collections.abc import Sequence
from pathlib import Path

import anyio

from realdiff.git.command import list_working_files

_POLL_SECONDS = 0.25
_IDLE_PER_SCAN = 4


async def wait_for_edit(root: Path, since: str | None, ignored: Sequence[Path] = ()) -> str:
    """Returns a fingerprint of the files that are not ignored, once it differs from `since` and holds still."""
    previous = None
    while True:
        began = time.monotonic()
        current = await _fingerprint(root, ignored)
        if since is None or current == previous != since:
            return current
        previous = current
        # A large tree is polled less often, so that waiting stays cheap.
        await anyio.sleep(max(_POLL_SECONDS, _IDLE_PER_SCAN * (time.monotonic() - began)))


async def _fingerprint(root: Path, ignored: Sequence[Path]) -> str:
    prefixes = tuple(f"{path.relative_to(root)}/" for path in ignored if path.is_relative_to(root))
    paths = [path for path in await list_working_files(root) if not f"{path}/".startswith(prefixes)]
    digest, submodules = await anyio.to_thread.run_sync(_scan, root, paths)
    for submodule in submodules:
        digest += (await _fingerprint(submodule, ignored)).encode()
    return hashlib.sha256(digest).hexdigest()


def _scan(root: Path, paths: list[str]) -> tuple[bytes, list[Path]]:
    digest, submodules = hashlib.sha256(), []
    for path in sorted(set(paths)):
        try:
            status = os.lstat(f"{root}/{path}")
        except OSError:
            continue
        if not stat.S_ISDIR(status.st_mode):
            digest.update(repr((path, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ino)).encode())
        elif os.path.exists(root / path / ".git"):
            submodules.append(root / path)
    return digest.digest(), submodules
