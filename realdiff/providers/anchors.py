"""Finds the edited line that a review comment belongs on."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from realdiff.findings import Cause, Member, Refs
from realdiff.git.environment import without_git_variables
from realdiff.scheduler.processes import capture

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_COMMENT_OR_BLANK = re.compile(r"\s*(?:$|#|//|/\*|\*\s|\"\"\")")
_CODE, _BESIDE_REMOVAL, _REMARK = range(3)


@dataclass(frozen=True)
class Patch:
    text: str
    old_path: str


@dataclass(frozen=True)
class Anchor:
    path: str
    line: int
    old_path: str
    old_line: int | None = None
    """Set for a line that is on both sides."""


def anchor_for(member: Member, patches: Mapping[str, Patch], needs_patch: bool) -> Anchor | None:
    """None where no cause is in the diff. Another edited line would blame the wrong code."""
    for cause in member.causes:
        if patch := patches.get(cause.file_path):
            within = [(rank, line, old) for rank, line, old in _edited_lines(patch.text) if _spans(cause, line)]
            if within:
                _, line, old_line = min(within, key=lambda each: each[:2])
                return Anchor(cause.file_path, line, patch.old_path, old_line)
        elif cause.file_path and not needs_patch:
            return Anchor(cause.file_path, cause.line or 1, cause.file_path)
    return None


def _spans(cause: Cause, line: int) -> bool:
    return cause.line <= line <= (cause.end_line or line)


def _edited_lines(patch: str) -> Iterator[tuple[int, int, int | None]]:
    """A rank, the line's number, and its old number. A removal is stood for by the lines on either side of it."""
    old = new = 0
    previous, after_removal = None, False
    for row in patch.removesuffix("\n").split("\n"):
        if hunk := _HUNK.match(row):
            old, new, previous, after_removal = int(hunk[1]), int(hunk[2]), None, False
        elif not (old or new) or row.startswith("\\"):
            continue
        elif row.startswith("+"):
            yield _REMARK if _COMMENT_OR_BLANK.match(row, 1) else _CODE, new, None
            new += 1
        elif row.startswith("-"):
            if not _COMMENT_OR_BLANK.match(row, 1):
                yield from [previous] if previous else ()
                after_removal = True
            old += 1
        else:
            previous = (_BESIDE_REMOVAL, new, old)
            yield from [previous] * after_removal
            old, new, after_removal = old + 1, new + 1, False


async def local_patch(repo: Path, refs: Refs, path: str) -> Patch | None:
    """For a provider that serves no diff. None if the job has no checkout with both commits."""
    ends = refs.merge_base_sha, refs.pr_sha
    if not (repo.is_dir() and all(re.fullmatch("[0-9a-f]+", sha) for sha in ends)):
        return None
    command = ("git", "--literal-pathspecs", "diff-tree", "-p", "-U3", *ends, "--", path)
    done = await capture(command, cwd=repo, env=without_git_variables(os.environ))
    return Patch(done.stdout.decode(errors="replace"), path) if done.stdout and not done.returncode else None
