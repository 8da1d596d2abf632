"""The user's repository, read as one tree of files with its submodules filled in."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from realdiff.errors import RefusalError
from realdiff.git.checkout import check_out
from realdiff.git.command import split_paths
from realdiff.git.request import Request, Revisions
from realdiff.git.revisions import resolve
from realdiff.git.store import SUBMODULE_MODE, Entry
from realdiff.git.submodules import Stores


@dataclass(frozen=True)
class FileChange:
    path: str
    old_path: str | None
    """Set for a rename only."""
    status: Literal["added", "modified", "deleted", "renamed"]


def find_root(path: Path) -> Path:
    """The top of the work tree that holds `path`."""
    start = Path(os.path.realpath(path))
    remedy = "Run realdiff inside a git checkout, or give it the path of one."
    if not os.path.exists(start):
        raise RefusalError(f"{path} does not exist, or cannot be read.", remedy)
    for folder in (start, *start.parents):
        if os.path.isfile(folder / ".git") or os.path.lexists(folder / ".git" / "HEAD"):
            return folder
        if folder.name != ".git" and all(os.path.exists(folder / name) for name in ("HEAD", "objects", "refs")):
            raise RefusalError(f"{folder} is a bare git repository, with no work tree.", remedy)
    raise RefusalError(f"{start} is not in a git repository.", remedy)


class Repository:
    """Whatever has to be written goes under `scratch`, so only this object knows the commit of a snapshot."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self.root = root.absolute()
        self._stores = Stores(self.root, scratch.absolute())

    async def resolve(self, request: Request) -> Revisions:
        return await resolve(self._stores, request)

    async def changed_files(self, old_sha: str, new_sha: str) -> list[FileChange]:
        """The files whose content or mode differs, in the order of their paths."""
        old, new = await self._files(old_sha), await self._files(new_sha)
        added, deleted = new.keys() - old.keys(), old.keys() - new.keys()
        changes = [FileChange(path, None, "modified") for path in new if path in old and old[path] != new[path]]
        if added and deleted:
            for path, old_path in (await self._renames(old_sha, new_sha)).items():
                if path in added and old_path in deleted:
                    added.remove(path)
                    deleted.remove(old_path)
                    changes.append(FileChange(path, old_path, "renamed"))
        changes += [FileChange(path, None, "added") for path in added]
        changes += [FileChange(path, None, "deleted") for path in deleted]
        return sorted(changes, key=lambda change: change.path)

    async def read(self, sha: str, path: str) -> bytes | None:
        """A file as it is stored, before any filter. None if the commit has no such file."""
        for part in await self._stores.parts(sha):
            if path.startswith(part.prefix):
                entry = (await part.store.entries(part.sha)).get(path.removeprefix(part.prefix))
                if entry and entry[0] != SUBMODULE_MODE:
                    return await part.store.blob(entry[1])
        return None

    async def tree_of(self, sha: str) -> str:
        return (await (await self._stores.top()).commit(sha)).tree

    async def list_files(self, sha: str) -> list[str]:
        return sorted(await self._files(sha))

    async def mentions(self, sha: str, words: Sequence[str], pathspecs: Sequence[str]) -> set[str]:
        """The files that contain any of the fixed strings. No pathspecs means every file."""
        patterns = os.fsencode("".join(f"{line}\n" for word in words for line in word.split("\n") if line))
        found: set[str] = set()
        for part in await self._stores.parts(sha) if patterns else ():
            # Pathspecs are relative to the top, so git cannot apply them inside a submodule.
            limits = () if part.prefix else pathspecs
            search = ("grep", "-l", "-z", "-F", "--no-color", "-f", "-", part.sha, "--", *limits)
            result = await part.store.git.attempt(*search, stdin=patterns)
            if result.returncode not in (0, 1):
                raise part.store.git.failure("grep", result)
            paths = (part.prefix + hit.removeprefix(f"{part.sha}:") for hit in split_paths(result.stdout))
            found.update(path for path in paths if not part.prefix or _may_match(path, pathspecs))
        return found

    async def checkout(self, sha: str, folder: Path) -> None:
        """Fills a new or empty folder. It is a repository of its own, wherever it is copied to."""
        for part in await self._stores.parts(sha):
            await check_out(part, folder.absolute())

    async def _files(self, sha: str) -> dict[str, Entry]:
        files: dict[str, Entry] = {}
        for part in await self._stores.parts(sha):
            entries = await part.store.entries(part.sha)
            files |= {part.prefix + path: entry for path, entry in entries.items() if entry[0] != SUBMODULE_MODE}
        return files

    async def _renames(self, old_sha: str, new_sha: str) -> dict[str, str]:
        old_parts = {(part.prefix, part.store): part for part in await self._stores.parts(old_sha)}
        renames: dict[str, str] = {}
        for new in await self._stores.parts(new_sha):
            if (old := old_parts.get((new.prefix, new.store))) and old.sha != new.sha:
                moves = await new.store.renames(old.sha, new.sha)
                renames |= {new.prefix + path: new.prefix + old_path for path, old_path in moves.items()}
        return renames


def _may_match(path: str, pathspecs: Sequence[str]) -> bool:
    """Errs towards a match where a pathspec uses git's ":(magic)"."""
    return not pathspecs or any(
        spec == "." or spec.startswith(":") or fnmatchcase(path, spec) or path.startswith(f"{spec.rstrip('/')}/")
        for spec in pathspecs
    )
