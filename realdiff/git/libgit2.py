"""Reads a repository in this process. Every method blocks, and may raise one of `ERRORS`."""

import os
from pathlib import Path

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, FileMode

ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)


class Libgit2:
    def __init__(self, git_dir: Path, private_objects: Path) -> None:
        self._repository = pygit2.Repository(str(git_dir), pygit2.enums.RepositoryOpenFlag.NO_SEARCH)
        self._repository.odb.add_disk_alternate(str(private_objects))

    def commit_id(self, revision: str) -> str | None:
        try:
            return str(self._repository.revparse_single(revision).peel(pygit2.Commit).id)
        except KeyError:
            return None

    def refs(self, prefix: str) -> dict[str, str]:
        references = self._repository.references
        return {name: str(references[name].resolve().target) for name in references if name.startswith(prefix)}

    def merge_base(self, one: str, other: str) -> str | None:
        found = self._repository.merge_base(one, other)
        return None if found is None else str(found)

    def content(self, object_id: str) -> bytes:
        return self._repository[object_id].read_raw()

    def entries(self, commit: str) -> dict[str, tuple[int, str]]:
        found = {}
        folders = [("", self._tree(commit))]
        while folders:
            prefix, tree = folders.pop()
            for entry in tree:
                path = prefix + os.fsdecode(entry.raw_name or b"")
                if entry.filemode == FileMode.TREE:
                    folders.append((f"{path}/", self._repository[entry.id].peel(pygit2.Tree)))
                else:
                    found[path] = (int(entry.filemode), str(entry.id))
        return found

    def renames(self, old: str, new: str) -> dict[str, str]:
        diff = self._tree(old).diff_to_tree(self._tree(new))
        diff.find_similar(DiffFind.FIND_RENAMES)
        return {
            os.fsdecode(delta.new_file.raw_path): os.fsdecode(delta.old_file.raw_path)
            for delta in diff.deltas
            if delta.status == DeltaStatus.RENAMED
        }

    def _tree(self, commit: str) -> pygit2.Tree:
        return self._repository[commit].peel(pygit2.Tree)
