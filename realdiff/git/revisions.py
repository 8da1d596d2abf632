"""Turns a request into commits, or explains why it names none."""

import difflib
import re

from realdiff.errors import RefusalError
from realdiff.git.request import ChangeKind, Request, Revisions
from realdiff.git.snapshot import snapshot_index, snapshot_working_tree
from realdiff.git.store import Store
from realdiff.git.submodules import Stores

_UNSHALLOW = "Run: git fetch --unshallow (with actions/checkout, set fetch-depth: 0)"


async def resolve(stores: Stores, request: Request) -> Revisions:
    store = await stores.top()
    if request.ci is not None:
        from realdiff.ci.refs import resolve_pull_request

        return await resolve_pull_request(store, request.ci)
    if request.commit is not None:
        return await _against_parent(store, request.commit)
    base_label, change_label = (request.base, request.pr) if request.range is None else _ends_of(request.range)
    change = await _commit_named(store, change_label or "HEAD")
    if base_label is None:
        base_label = "HEAD" if request.staged else await _default_branch(store)
    base = await _commit_named(store, base_label)
    kind: ChangeKind = "commit"
    if request.staged:
        kind, change_label, change = "staged", "staged", await snapshot_index(store, change)
    elif change_label is None:
        kind, change_label = "working-tree", "working tree"
        change = await snapshot_working_tree(stores, store, change, request.outputs)
    if merge_base := await store.merge_base(base, change):
        return Revisions(base_label, change_label, base, change, merge_base, kind)
    if store.git.is_shallow:
        raise RefusalError(f"This shallow clone lacks the merge base of {base_label} and {change_label}.", _UNSHALLOW)
    raise RefusalError(
        f"{base_label} and {change_label} have unrelated histories, so there is no merge base.",
        "Give --base a branch or commit that the change descends from.",
    )


def _ends_of(text: str) -> tuple[str, str]:
    """A..B and A...B both mean the commits that B adds. As in git, an end that is left out is HEAD."""
    ends = re.split(r"\.{2,3}", text)
    if len(ends) != 2 or not any(ends):
        raise RefusalError(f"--range {text} is not a range.", "Write it as A..B, or use --commit for one commit.")
    return ends[0] or "HEAD", ends[1] or "HEAD"


async def _against_parent(store: Store, revision: str) -> Revisions:
    change = await _commit_named(store, revision)
    parents = (await store.commit(change)).parents
    if not parents:
        raise RefusalError(f"{revision} is a root commit: it has no parent to compare with.", "Name a later commit.")
    if store.git.is_shallow and not await store.commit_id(parents[0]):
        raise RefusalError(f"This shallow clone lacks the parent of {revision}.", "Run: git fetch --deepen=1")
    return Revisions(f"{revision}^", revision, parents[0], change, parents[0], "commit")


async def _default_branch(store: Store) -> str:
    pointer = await store.git.attempt("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    if (name := pointer.stdout.decode(errors="replace").strip()) and await store.commit_id(name):
        return name
    usual = ["main", "master", "trunk", *filter(None, [store.git.config.get("init.defaultbranch")])]
    for name in usual:
        for namespace, label in (("heads", name), ("remotes", f"origin/{name}")):
            if await store.commit_id(f"refs/{namespace}/{label}"):
                return label
    raise RefusalError(
        f"There is no default branch: neither origin/HEAD nor any of {', '.join(dict.fromkeys(usual))} exists.",
        "Name the base with --base. For uncommitted work alone, use --base HEAD.",
    )


async def _commit_named(store: Store, revision: str) -> str:
    if sha := await store.commit_id(revision):
        return sha
    if revision == "HEAD":
        raise RefusalError("The current branch has no commits yet.", "Make a first commit to compare with.")
    names = [name.split("/", 2)[-1] for name in await store.refs("refs/")]
    on_a_remote = [name for name in names if name.partition("/")[2] == revision]
    nearest = on_a_remote or difflib.get_close_matches(revision, [*names, "HEAD"], n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest and nearest[0] != revision else ""
    fetch = "Check the name with `git branch --all`, or fetch it."
    if store.git.is_shallow:
        fetch = "This clone is shallow. Run: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
    raise RefusalError(f"'{revision}' is not a branch, tag or commit of {store.git.root}.", hint + fetch)
