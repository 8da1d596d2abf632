"""Finds the two commits of a pull request in a CI job's checkout."""

import re
from dataclasses import dataclass

from realdiff.ci.variables import GitHubEvent, optional, required
from realdiff.errors import RefusalError
from realdiff.git.command import split_paths
from realdiff.git.request import CiSystem, Revisions
from realdiff.git.store import Store

_FULL_HISTORY = {
    "github": "set `fetch-depth: 0` on actions/checkout",
    "azuredevops": "set `fetchDepth: 0` on the checkout step",
    "gitlab": "set the variable `GIT_DEPTH: 0`",
}
_MOST_FILES, _FEW_COMMITS = 250, 3


@dataclass(frozen=True)
class _Ends:
    base: str
    change: str
    base_branch: str
    change_branch: str


async def resolve_pull_request(store: Store, system: CiSystem) -> Revisions:
    if store.git.is_shallow:
        raise RefusalError(
            "This clone is shallow, so the pull request's merge base cannot be trusted.",
            f"Run `git fetch --unshallow` first, or {_FULL_HISTORY[system]}.",
        )
    ends = await {"github": _github, "azuredevops": _azure, "gitlab": _gitlab}[system](store)
    merge_base = await store.merge_base(ends.base, ends.change)
    if merge_base is None:
        raise RefusalError(
            f"{ends.base[:12]} and {ends.change[:12]} have unrelated histories, so there is no merge base.",
            "Check the pull request's target branch.",
        )
    await _refuse_implausible_size(store, merge_base, ends.change)
    labels = ends.base_branch or ends.base, ends.change_branch or ends.change
    return Revisions(*labels, ends.base, ends.change, merge_base, "commit")


async def _github(store: Store) -> _Ends:
    event = GitHubEvent.read()
    change, branch = await _fetched(store, event.sha("head")), event.text("base", "ref")
    base = await _merged_into(store, change, optional("GITHUB_SHA"), "HEAD")
    base = base or await _unless_outdated(store, await _fetched(store, event.sha("base")), branch, change)
    return _Ends(base, change, branch, event.text("head", "ref"))


async def _azure(store: Store) -> _Ends:
    merge = await _fetched(store, required("azuredevops", "BUILD_SOURCEVERSION"))
    target, source = (
        required("azuredevops", f"SYSTEM_PULLREQUEST_{end}BRANCH").removeprefix("refs/heads/")
        for end in ("TARGET", "SOURCE")
    )
    parents = (await store.commit(merge)).parents
    if len(parents) != 2:
        raise RefusalError(
            f"BUILD_SOURCEVERSION ({merge[:12]}) is not the merge of a pull request: it should have two parents.",
            "Start the build from a build validation policy, or give --base and --pr.",
        )
    # A fork's branch may share its name with one of ours.
    is_fork = optional("SYSTEM_PULLREQUEST_ISFORK").lower() == "true"
    for branch, parent in zip([target] if is_fork else [target, source], parents, strict=False):
        if (tip := await _remote_tip(store, branch)) not in (None, parent):
            raise RefusalError(
                f"{branch} is at {tip!s:.12}, but this build merged {parent[:12]}, so the build is out of date.",
                "Queue the build again.",
            )
    return _Ends(parents[0], parents[1], target, source)


async def _gitlab(store: Store) -> _Ends:
    target = optional("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or required("gitlab", "CI_MERGE_REQUEST_DIFF_BASE_SHA")
    # Only a merged results pipeline sets the source's commit. In any other, that commit is the one being built.
    change = await _fetched(store, required("gitlab", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"))
    branch = optional("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
    base = await _merged_into(store, change, optional("CI_COMMIT_SHA"))
    base = base or await _unless_outdated(store, await _fetched(store, target), branch, change)
    return _Ends(base, change, branch, optional("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"))


async def _fetched(store: Store, sha: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{7,64}", sha):
        raise RefusalError(f"The CI system names {sha!r:.80} as a commit, which is no commit id.", "Check the job.")
    if found := await store.commit_id(sha):
        return found
    raise RefusalError(f"{store.git.root} lacks the pull request's commit {sha[:12]}.", f"Run: git fetch origin {sha}")


async def _remote_tip(store: Store, branch: str) -> str | None:
    return await store.commit_id(f"refs/remotes/origin/{branch}") if branch else None


async def _merged_into(store: Store, change: str, *candidates: str) -> str | None:
    """The first parent of the CI system's own merge of `change`. It is newer than the base that the event names."""
    for candidate in filter(None, candidates):
        if sha := await store.commit_id(candidate):
            parents = (await store.commit(sha)).parents
            if parents[1:] == (change,):
                return parents[0]
    return None


async def _unless_outdated(store: Store, base: str, branch: str, change: str) -> str:
    """If the change has taken in later commits of its target, an old base would count them as its own edits."""
    if tip := await _remote_tip(store, branch):
        shared = await store.merge_base(tip, change)
        if shared and shared not in (base, change) and await store.merge_base(base, shared) == base:
            return tip
    return base


async def _refuse_implausible_size(store: Store, merge_base: str, change: str) -> None:
    limit = optional("REALDIFF_MAX_CHANGED_FILES") or str(_MOST_FILES)
    if not (limit.isascii() and limit.isdecimal() and int(limit)):
        raise RefusalError(f"REALDIFF_MAX_CHANGED_FILES is {limit!r:.40}.", "Give a whole number above zero.")
    files = len(split_paths(await store.git.output("diff-tree", "-r", "-z", "-M", "--name-only", merge_base, change)))
    if files > int(limit):
        commits = int(await store.git.output("rev-list", "--count", f"{merge_base}..{change}"))
        if commits <= _FEW_COMMITS:
            raise RefusalError(
                f"The pull request changes {files:,} files in no more than {_FEW_COMMITS} commits, "
                "which usually means that its base is wrong.",
                f"If it is right, set REALDIFF_MAX_CHANGED_FILES={files}.",
            )
