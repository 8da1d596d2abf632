"""Finds the user's local copy of each submodule, so that a commit can be read as one tree of files."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import anyio

from realdiff.errors import RefusalError
from realdiff.git.command import Git, split_paths
from realdiff.git.store import SUBMODULE_MODE, Store


@dataclass(frozen=True)
class Part:
    """A commit of the repository or of a submodule, and where it sits in the whole tree."""

    prefix: str
    """Empty, or a path that ends in a slash."""
    store: Store
    sha: str


class Stores:
    """Opens the repository, and each of its submodules, once."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self._root = root
        self._scratch = scratch
        self._opened: dict[Path, Store] = {}
        self._opening = anyio.Lock()
        self._parts: dict[str, list[Part]] = {}

    async def top(self) -> Store:
        return await self.open(self._root)

    async def open(self, root: Path, git_dir: Path | None = None) -> Store:
        key = git_dir or root
        async with self._opening:
            if key not in self._opened:
                self._opened[key] = Store(await Git.open(root, self._scratch, git_dir))
        return self._opened[key]

    async def parts(self, sha: str) -> list[Part]:
        """The commit and those that it pins, at any depth, each after the one that holds it."""
        if sha not in self._parts:
            parts = [Part("", await self.top(), sha)]
            for part in parts:
                for path, (mode, pinned) in (await part.store.entries(part.sha)).items():
                    if mode == SUBMODULE_MODE and (store := await self._local_copy(part, path, pinned)):
                        parts.append(Part(f"{part.prefix}{path}/", store, pinned))
            self._parts[sha] = parts
        return self._parts[sha]

    async def _local_copy(self, parent: Part, path: str, pinned: str) -> Store | None:
        """None for a link that .gitmodules does not declare: nothing can fetch it, and git leaves it empty too."""
        checked_out = self._root / parent.prefix / path
        copies = []
        if (checked_out / ".git").exists():
            copies.append(await self.open(checked_out))
            if await copies[0].commit_id(pinned):
                return copies[0]
        name = await _declared_name(parent, path)
        if name is None:
            return None
        for home in dict.fromkeys((parent.store.git.git_dir, parent.store.git.common_dir)):
            if (git_dir := home / "modules" / name).joinpath("HEAD").is_file():
                copies.append(await self.open(git_dir, git_dir))
                if await copies[-1].commit_id(pinned):
                    return copies[-1]
        subject = f"The submodule {parent.prefix}{path}"
        if copies:
            fetch = f"git -C {shlex.quote(str(copies[0].git.root))} fetch origin {pinned}"
            raise RefusalError(f"{subject} lacks the commit {pinned[:12]} that is pinned for it.", f"Run: {fetch}")
        update = "git submodule update --init --recursive"
        where = "" if checked_out.is_dir() else f"Check out a commit that has it, such as {parent.sha[:12]}. "
        raise RefusalError(f"{subject} has no local copy.", f"{where}Run: {update}")


async def _declared_name(parent: Part, path: str) -> str | None:
    listing = await parent.store.git.attempt(
        "config", "-z", "--blob", f"{parent.sha}:.gitmodules", "--get-regexp", r"^submodule\..*\.path$"
    )
    for setting in split_paths(listing.stdout):
        key, _, value = setting.partition("\n")
        name = key.removeprefix("submodule.").removesuffix(".path")
        # As in git, a name may not lead out of the modules folder.
        if value.rstrip("/") == path and not name.startswith("/") and ".." not in name.split("/"):
            return name
    return None
