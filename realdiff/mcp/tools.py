"""The tools. Their parameters are named as the protocol's clients spell them, and their docstrings are sent along."""
# ruff: noqa: N803

import math
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import anyio
from mcp.server.mcpserver import Context
from pydantic import Field

from realdiff import api
from realdiff.errors import ToolError
from realdiff.events import VerdictEvent
from realdiff.files import user_cache
from realdiff.findings import Findings, Member
from realdiff.git.request import Request
from realdiff.mcp import answers
from realdiff.mcp.answers import Answer
from realdiff.mcp.runs import Result, Run, Runs, store_folder
from realdiff.options import Options

RepoPath = Annotated[str, Field(description="A folder of the repository. Default: where the server was started.")]
BaseRef = Annotated[str | None, Field(description="What the change merges into. Default: the default branch.")]
PrRef = Annotated[str | None, Field(description="The change. Default: the working tree, with uncommitted work.")]
Wait = Annotated[float, Field(description="How long to wait for the result, reporting progress. The run goes on.")]
Limit = Annotated[int, Field(description=f"At most {answers.MOST_LISTED}.")]
Caller = Context[Any, Any]
_REPORT_SECONDS = 0.5


def _sides(base: str | None, change: str | None) -> Request:
    return Request(base=base or None, pr=change or None, outputs=(store_folder(),))


async def _wait(run: Run, seconds: float, context: Caller) -> None:
    reported = -1
    with anyio.move_on_after(0 if math.isnan(seconds) else seconds):
        while not run.ended.is_set():
            if run.steps > reported:
                reported = run.steps
                await context.report_progress(reported, None, run.progress)
            with anyio.move_on_after(_REPORT_SECONDS):
                await run.ended.wait()


class Tools:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    async def _started(self, run: Run, seconds: float, context: Caller) -> Answer:
        try:
            await _wait(run, seconds, context)
        except anyio.get_cancelled_exc_class():
            # The client has withdrawn the call, so it will never learn the run's id.
            run.scope.cancel()
            raise
        return answers.status(run)

    def _select(self, action: Callable[..., Awaitable[Result]], repo: str, sides: Request) -> Run:
        return self._runs.start(lambda run: action(Options(repo=Path(repo), sides=sides, run_id=run.id), run.note))

    async def list_changed_files(
        self, repoPath: RepoPath = ".", baseRef: BaseRef = None, prRef: PrRef = None, offset: int = 0
    ) -> Answer:
        """The files that differ between the change and its merge base. Runs no tests."""
        changes = await api.changed_files(Path(repoPath), _sides(baseRef, prRef))
        files = [
            {"path": each.path, "status": each.status} | ({"from": each.old_path} if each.old_path else {})
            for each in changes
        ]
        return answers.page("files", files, answers.MOST_LISTED, offset)

    async def get_affected_tests(
        self,
        context: Caller,
        repoPath: RepoPath = ".",
        baseRef: BaseRef = None,
        prRef: PrRef = None,
        waitSeconds: Wait = 45,
    ) -> Answer:
        """The tests that can see the change, each with its reason. With full_suite, none can be left out.

        The first call for a base runs its whole suite once.
        """
        run = self._select(api.affected_tests, repoPath, _sides(baseRef, prRef))
        return await self._started(run, waitSeconds, context)

    async def run_check(
        self,
        context: Caller,
        repoPath: RepoPath = ".",
        baseRef: BaseRef = None,
        prRef: PrRef = None,
        waitSeconds: Wait = 45,
    ) -> Answer:
        """Runs only the affected tests, on a snapshot. Use it after an edit, in place of the whole suite."""
        return await self._started(self._select(api.check, repoPath, _sides(baseRef, prRef)), waitSeconds, context)

    async def run_analysis(
        self,
        context: Caller,
        repoPath: RepoPath = ".",
        baseRef: BaseRef = None,
        prRef: PrRef = None,
        waitSeconds: Wait = 0,
    ) -> Answer:
        """Starts comparing behavior on the base and the change, to find what it does that no test noticed.

        Returns a run_id for get_run_status. Only a complete run with is_clean_result is clean.
        """
        sides, cache = _sides(baseRef, prRef), user_cache() / "watch"

        async def compare(run: Run) -> Findings:
            async with api.compare(Options(repo=Path(repoPath), sides=sides, run_id=run.id, cache_dir=cache)) as events:
                async for event in events:
                    run.note(event)
                    if isinstance(event, VerdictEvent):
                        return event.findings
            raise ToolError("The comparison ended without a verdict.", "Run it again.")

        return await self._started(self._runs.start(compare, waits_its_turn=True), waitSeconds, context)

    async def get_run_status(self, context: Caller, runId: str, waitSeconds: Wait = 0, offset: int = 0) -> Answer:
        """queued, running, complete, refused, failed or cancelled; then the result. `offset` pages affected tests."""
        run = self._runs.named(runId)
        await _wait(run, waitSeconds, context)
        return answers.status(run, offset=offset)

    async def cancel_run(self, runId: str) -> Answer:
        """Stops a run, and waits until its processes have ended. One that has finished keeps its result."""
        run = self._runs.named(runId)
        run.scope.cancel()
        await run.ended.wait()
        return answers.status(run)

    def _listed(self, run_id: str, is_wanted: Callable[[Member], bool], limit: int, offset: int) -> Answer:
        findings = answers.findings_of(self._runs.named(run_id))
        members = [answers.in_brief(member) for member in findings.members if is_wanted(member)]
        return answers.verdict(findings) | answers.page("divergences", members, limit, offset)

    async def list_divergences(
        self,
        runId: str,
        category: Literal["unexpected", "expected", "all"] = "unexpected",
        limit: Limit = 20,
        offset: int = 0,
    ) -> Answer:
        """The members whose behavior changed: unexpected ones are outside the diff, expected ones inside it."""
        return self._listed(runId, lambda member: category in ("all", member.attribution), limit, offset)

    async def get_untested_divergences(self, runId: str, limit: Limit = 20, offset: int = 0) -> Answer:
        """The unexpected changes that a test ran through without failing."""
        return self._listed(runId, lambda member: member.attribution == "unexpected" and member.is_gap, limit, offset)

    def _member(self, run_id: str, name: str) -> Member:
        return answers.member_named(answers.findings_of(self._runs.named(run_id)), name)

    async def get_divergence(self, runId: str, memberName: str) -> Answer:
        """One member's inputs, its old and new outcomes, the edit behind them, and how to reproduce it."""
        return answers.in_full(self._member(runId, memberName))

    async def get_call_path(self, runId: str, memberName: str) -> Answer:
        """The calls that lead from a test through a changed member, on each side."""
        return answers.call_path(self._member(runId, memberName))
