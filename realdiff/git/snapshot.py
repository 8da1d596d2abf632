"""Records uncommitted work as a commit among the private objects."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from realdiff.errors import RefusalError
from realdiff.files import write_error
from realdiff.git.command import Git, complaint, join_paths, split_paths
from realdiff.git.store import SUBMODULE_MODE, Store
from realdiff.git.submodules import Stores


async def snapshot_index(store: Store, head: str) -> str:
    index = _copy_index(store.git, _index_of_hook(store.git) or store.git.git_dir / "index")
    await _list_index(store.git, index)
    return await _commit(store, index, head)


async def snapshot_working_tree(stores: Stores, store: Store, head: str, outputs: Sequence[Path] = ()) -> str:
    """Untracked files are in and ignored ones out, in submodules too."""
    git = store.git
    index = _copy_index(git, git.git_dir / "index")
    listing = await _list_index(git, index)
    # These two flags hide edits from `git add`. A flagged file that is absent is outside a sparse checkout.
    overlooked = {
        "--no-assume-unchanged": [path for tag, _, path in listing if tag.islower()],
        "--no-skip-worktree": [path for tag, _, path in listing if tag in "Ss" and os.path.lexists(git.root / path)],
    }
    for option, paths in overlooked.items():
        if paths:
            await git.output("update-index", option, "-z", "--stdin", index=index, stdin=join_paths(paths))
    added = await git.attempt("add", "--all", "--no-ignore-errors", index=index)
    if added.returncode:
        if b"No space left" in added.stderr or b"quota" in added.stderr or added.returncode < 0:
            raise git.failure("add", added)
        raise RefusalError(
            f"The working tree of {git.root} cannot be read in full:\n{complaint(added)}",
            "Fix that path or add it to .gitignore, or compare commits with --pr.",
        )
    if untracked := _untracked(outputs, git.root, [path for _, _, path in listing]):
        ours = [path for _, _, path in await _list_index(git, index) if f"{path}/".startswith(untracked)]
        await git.output("update-index", "--force-remove", "-z", "--stdin", index=index, stdin=join_paths(ours))
    if b"embedded git repository" in added.stderr:  # An untracked repository has just become a submodule.
        listing = await _list_index(git, index)
    for _, mode, path in listing:
        if mode == SUBMODULE_MODE and (git.root / path / ".git").exists():
            inner = await stores.open(git.root / path)
            if inner_head := await inner.commit_id("HEAD"):
                sha = await snapshot_working_tree(stores, inner, inner_head, outputs)
                await git.output("update-index", "--add", "--cacheinfo", f"{mode:o},{sha},{path}", index=index)
    return await _commit(store, index, head)


def _untracked(outputs: Sequence[Path], root: Path, tracked: list[str]) -> tuple[str, ...]:
    """As prefixes. A folder that holds tracked files may hold new source too, so it does not count."""
    inside = [path for output in outputs if root in (path := Path(os.path.realpath(output))).parents]
    prefixes = [f"{path.relative_to(root)}/" for path in inside]
    return tuple(prefix for prefix in prefixes if not any(f"{path}/".startswith(prefix) for path in tracked))


def _index_of_hook(git: Git) -> Path | None:
    """`git commit -a` and `git commit FILE` stage into a temporary index, and name it to their hooks."""
    if name := os.environ.get("GIT_INDEX_FILE"):
        index = (git.root / name).resolve()
        if index.parent == git.git_dir.resolve() and index.is_file():
            return index
    return None


def _copy_index(git: Git, source: Path) -> Path:
    copy = git.private / f"index-{os.urandom(4).hex()}"
    try:
        with suppress(FileNotFoundError), source.open("rb") as original:
            copy.write_bytes(original.read())
            # Git rereads the files that are as new as the index, since their timestamps prove nothing.
            written = os.fstat(original.fileno()).st_mtime_ns
            os.utime(copy, ns=(written, written))
    except OSError as error:
        raise write_error(copy, error) from error
    return copy


async def _list_index(git: Git, index: Path) -> list[tuple[str, int, str]]:
    """The status tag, mode and path of each entry. Conflicts are refused."""
    listing, conflicts = [], set()
    for line in split_paths(await git.output("ls-files", "-z", "-v", "--stage", index=index)):
        tag, mode, _, stage, path = line.replace("\t", " ", 1).split(" ", 4)
        listing.append((tag, int(mode, 8), path))
        if stage != "0":
            conflicts.add(path)
    if conflicts:
        raise RefusalError(
            f"{git.root} has unresolved conflicts in: {', '.join(sorted(conflicts)[:10])}.",
            "Resolve them and `git add` the files, or compare commits with --pr.",
        )
    return listing


async def _commit(store: Store, index: Path, head: str) -> str:
    """The same tree on the same parents always gives the same commit, and no edit at all gives `head`."""
    tree = (await store.git.output("write-tree", index=index)).decode().strip()
    index.unlink(missing_ok=True)
    parents = [head, *_being_merged(store.git)]
    commits = [await store.commit(parent) for parent in parents]
    if [commit.tree for commit in commits] == [tree]:
        return head
    signature = f"realdiff <realdiff@localhost> {max(commit.seconds for commit in commits)} +0000"
    header = [f"tree {tree}", *(f"parent {sha}" for sha in parents), f"author {signature}", f"committer {signature}"]
    text = "\n".join([*header, "", "Uncommitted work", ""])
    return (
        (await store.git.output("hash-object", "-t", "commit", "-w", "--stdin", stdin=text.encode())).decode().strip()
    )


def _being_merged(git: Git) -> list[str]:
    """Without these as parents, what a merge in progress brings in from the base would count as the change."""
    try:
        return (git.git_dir / "MERGE_HEAD").read_text().split()
    except FileNotFoundError:
        return []
