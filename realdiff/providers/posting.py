"""Brings a pull request's summary and review comments up to date."""

from collections.abc import Callable
from hashlib import sha256

from realdiff.ci import job as ci_job
from realdiff.ci.variables import workspace
from realdiff.errors import ToolError
from realdiff.findings import Findings, Member
from realdiff.git.request import CiSystem
from realdiff.providers.anchors import Anchor, anchor_for, local_patch
from realdiff.providers.azure import Azure
from realdiff.providers.board import Board
from realdiff.providers.client import Client, RejectedError, connected
from realdiff.providers.github import GitHub
from realdiff.providers.gitlab import GitLab
from realdiff.providers.provider import Provider
from realdiff.report import markdown
from realdiff.report.text import counted

PROVIDERS: dict[CiSystem, Callable[[int | None], Provider]] = {"github": GitHub, "azuredevops": Azure, "gitlab": GitLab}
# GitHub's limit is the lowest of the three, and is more than anyone reads.
_MOST_BYTES, _FEWEST_BYTES = 60_000, 1_500
_MOST_LINE_COMMENTS = 25
_TOO_LARGE = (400, 413, 422)


class Posting:
    def __init__(self, system: CiSystem, number: int | None, findings: Findings, strict: bool) -> None:
        self._system, self._findings, self._strict = system, findings, strict
        self._provider = PROVIDERS[system](number)

    async def run(self, say: Callable[[str], None]) -> None:
        job = self._provider.job
        if not job.access.token and job.is_fork:
            return self._fall_back("A fork's pull request gets no token.")
        if not job.access.token:
            raise ToolError(f"There is no token for {job.access.name}.", job.access.token_remedy)
        async with connected(job.access) as client:
            compared, current = self._compared_head(), await self._provider.current_head(client)
            if compared and current and compared != current:
                return say(f"Nothing posted: the pull request is now at {current:.7}; this run compared {compared:.7}.")
            board = Board(self._provider, client, compared or current or "")
            try:
                say(f"{await self._put_summary(board)} the summary comment.")
            except RejectedError as error:
                if error.status != 403:
                    raise
                return self._fall_back(
                    f"{error.cause} {'A fork has a read-only token.' if job.is_fork else error.remedy}"
                )
            try:
                if self._findings.has_verdict and (done := await self._put_line_comments(board, client)):
                    say(done)
            except RejectedError as error:
                ci_job.warn(self._system, f"The review comments are not up to date. {error.cause}")
        return None

    def _compared_head(self) -> str:
        refs, job = self._findings.refs, self._provider.job
        is_a_head = refs.kind == "commit" and refs.pr_sha not in ("", job.built_sha)
        return refs.pr_sha if is_a_head else job.head_sha

    def _fall_back(self, reason: str) -> None:
        place = ci_job.add_summary(self._system, markdown.summary(self._findings, self._strict, _MOST_BYTES))
        ci_job.warn(self._system, f"The report is in {place}, as it could not be posted. {reason}")

    async def _put_summary(self, board: Board) -> str:
        marker, room = self._provider.job.summary_marker, _MOST_BYTES - 100
        existing = (await board.ours(on_lines=False)).get(marker, [])
        while True:
            text = markdown.summary(self._findings, self._strict, room)
            try:
                return await board.put(marker, text, existing)
            except RejectedError as error:
                # A server of one's own, or a proxy before it, may take less.
                room = min(room, len(text.encode())) // 2
                if error.status not in _TOO_LARGE or room < _FEWEST_BYTES:
                    raise

    async def _put_line_comments(self, board: Board, client: Client) -> str:
        prefix = self._provider.job.line_marker
        existing = {marker: each for marker, each in (await board.ours(True)).items() if marker.startswith(prefix)}
        gaps = [member for member in markdown.worth_a_comment(self._findings, self._strict) if member.is_gap]
        placed = 0
        for member, anchor in (await self._anchored(gaps, client))[:_MOST_LINE_COMMENTS]:
            marker = prefix + sha256(member.member_name.encode()).hexdigest()[:16]
            try:
                await board.put(marker, markdown.line_comment(member), existing.pop(marker, []), anchor)
                placed += 1
            except RejectedError as error:
                ci_job.warn(self._system, f"No review comment on {anchor.path}:{anchor.line}. {error.cause}")
        # A run that stopped early has not shown that the others are gone.
        gone = [comment for each in existing.values() for comment in each] if self._findings.complete else []
        removed = await board.remove(gone)
        outcomes = [
            f"{counted(placed, 'review comment')} in place" * bool(placed),
            f"{counted(removed, 'old review comment')} removed" * bool(removed),
            f"{counted(len(gaps) - placed, 'gap')} without a review comment" * (len(gaps) > placed),
        ]
        return ", ".join(filter(None, outcomes)) + "." * any(outcomes)

    async def _anchored(self, gaps: list[Member], client: Client) -> list[tuple[Member, Anchor]]:
        patches = await self._provider.patches(client) if gaps else {}
        for path in {cause.file_path for gap in gaps for cause in gap.causes if cause.file_path and not patches}:
            if patch := await local_patch(workspace(self._system), self._findings.refs, path):
                patches[path] = patch
        return [(gap, anchor) for gap in gaps if (anchor := anchor_for(gap, patches, self._provider.needs_patch))]
