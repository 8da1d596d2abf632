"""The refs and objects of one repository: from libgit2, or from the git command where libgit2 cannot read them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import anyio

from realdiff.git.command import Git, split_paths

if TYPE_CHECKING:
    from realdiff.git.libgit2 import Libgit2

T = TypeVar("T")
Entry = tuple[int, str]
"""The mode and object id of a file or submodule."""

SUBMODULE_MODE = 0o160000
_PLAIN_REVISION = re.compile(r"\w[\w./-]*(?:[~^]\d*)*", re.ASCII)
_BEYOND_LIBGIT2 = re.compile(r"extensions\.(objectformat|refstorage|partialclone)|remote\..*\.promisor")


@dataclass(frozen=True)
class Commit:
    tree: str
    parents: tuple[str, ...]
    seconds: int


class Store:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._suits_libgit2 = not any(map(_BEYOND_LIBGIT2.fullmatch, git.config))
        self._libgit2: Libgit2 | None = None
        self._one_thread = anyio.CapacityLimiter(1)
        self._entries: dict[str, dict[str, Entry]] = {}

    async def commit_id(self, revision: str) -> str | None:
        if _PLAIN_REVISION.fullmatch(revision) and (found := await self._ask(lambda it: it.commit_id(revision))):
            return found
        # Peeled in a second step, because a suffix would become part of the pattern in ":/some words".
        named = await self._verify(revision)
        return await self._verify(f"{named}^{{commit}}") if named else None

    async def _verify(self, revision: str) -> str | None:
        result = await self.git.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        answer = result.stdout.decode(errors="replace").strip()
        return answer if result.returncode == 0 and re.fullmatch("[0-9a-f]+", answer) else None

    async def refs(self, prefix: str) -> dict[str, str]:
        """Full name -> object id."""
        if (found := await self._ask(lambda it: it.refs(prefix))) is not None:
            return found
        listing = await self.git.output("for-each-ref", "--format=%(refname) %(objectname)", prefix)
        return dict(line.split(" ") for line in os.fsdecode(listing).split("\n") if line)

    async def merge_base(self, one: str, other: str) -> str | None:
        if found := await self._ask(lambda it: it.merge_base(one, other)):
            return found
        result = await self.git.attempt("merge-base", one, other)
        if result.returncode not in (0, 1):
            raise self.git.failure("merge-base", result)
        return result.stdout.decode().strip() or None

    async def blob(self, object_id: str) -> bytes:
        return await self._content("blob", object_id)

    async def commit(self, sha: str) -> Commit:
        """As it was written: the parents are listed even where a shallow clone lacks them."""
        header = (await self._content("commit", sha)).partition(b"\n\n")[0].decode(errors="replace")
        date = re.search(r"^committer .* (\d+) [-+]\d+$", header, re.MULTILINE)
        parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
        return Commit(header.split()[1], tuple(parents), int(date[1]) if date else 0)

    async def _content(self, kind: str, object_id: str) -> bytes:
        found = await self._ask(lambda it: it.content(object_id))
        return await self.git.output("cat-file", kind, object_id) if found is None else found

    async def entries(self, sha: str) -> dict[str, Entry]:
        """Every file and submodule of a commit, by path."""
        if sha not in self._entries:
            found = await self._ask(lambda it: it.entries(sha))
            if found is None:
                found = {}
                for line in split_paths(await self.git.output("ls-tree", "-r", "-z", "--full-tree", sha)):
                    mode, _, object_id, path = line.replace("\t", " ", 1).split(" ", 3)
                    found[path] = (int(mode, 8), object_id)
            self._entries[sha] = found
        return self._entries[sha]

    async def renames(self, old: str, new: str) -> dict[str, str]:
        """New path -> old path."""
        if (found := await self._ask(lambda it: it.renames(old, new))) is not None:
            return found
        listing = await self.git.output("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", old, new)
        fields = split_paths(listing)
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    async def _ask(self, question: Callable[["Libgit2"], T]) -> T | None:
        """None where libgit2 has no answer. The git command then has the last word, and words any error."""
        if not self._suits_libgit2:
            return None
        return await anyio.to_thread.run_sync(self._ask_blocking, question, limiter=self._one_thread)

    def _ask_blocking(self, question: Callable[["Libgit2"], T]) -> T | None:
        try:
            from realdiff.git.libgit2 import ERRORS, Libgit2
        except Exception:  # pygit2 loads TLS certificates as it is imported, and fails on a bad SSL_CERT_FILE.
            self._suits_libgit2 = False
            return None
        try:
            self._libgit2 = self._libgit2 or Libgit2(self.git.git_dir, self.git.objects)
            return question(self._libgit2)
        except ERRORS:
            self._suits_libgit2 = self._libgit2 is not None
            return None
