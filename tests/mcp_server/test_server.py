"""The server as a child process, driven by the SDK's own client."""

import json
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.project import REALDIFF
from tests.support.sample import BREAKING_CHANGE, LIBRARY, SILENT_CHANGE
from tests.support.waiting import Gate, leftovers

pytestmark = pytest.mark.asyncio
LATE = "tests/test_notices.py::test_late_books_cost_money"


class Agent:
    def __init__(self, client):
        self.client, self.progress = client, []

    async def note(self, progress, total, message):
        self.progress.append(message)

    async def call(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments, progress_callback=self.note)
        assert bool(result.is_error) == fails, result
        assert len(result.content[0].text) < 4000
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content


@asynccontextmanager
async def agent_in(project):
    command, *arguments = REALDIFF
    server = StdioServerParameters(command=command, args=[*arguments, "mcp"], env=project.env, cwd=project.root)
    async with Client(server) as client:
        yield Agent(client)


async def test_an_agent_checks_an_edit_and_reads_what_it_changed(library):
    library.write(SILENT_CHANGE)
    async with agent_in(library) as agent:
        assert len((await agent.client.list_tools()).tools) == 10
        assert (await agent.call("list_changed_files"))["files"] == [{"path": "lending/fees.py", "status": "modified"}]
        affected = await agent.call("get_affected_tests", waitSeconds=300)
        assert (affected["tests_total"], affected["tests"][0]["id"]) == (2, LATE)

        run = {"runId": (await agent.call("run_analysis", repoPath=str(library.root), baseRef="main"))["run_id"]}
        assert (await agent.call("list_divergences", fails=True, **run))["is_clean_result"] is False
        status = await agent.call("get_run_status", waitSeconds=300, **run)
        assert (status["status"], status["is_clean_result"], status["unexpected"]) == ("complete", False, 1)
        assert (await agent.call("list_divergences", category="all", limit=1, **run))["divergences_next_offset"] == 1
        (gap,) = (await agent.call("get_untested_divergences", **run))["divergences"]
        found = await agent.call("get_divergence", memberName=gap["member_name"], **run)
        assert "200 -> 175" in found["evidence"][0]["differences"][0]
        path = await agent.call("get_call_path", memberName="overdue_notice", **run)
        assert any("overdue_notice" in frame for frame in path["pr_call_path"])
        assert "overdue_notice" in (await agent.call("get_divergence", fails=True, memberName="x", **run))["remedy"]

        library.write(BREAKING_CHANGE)
        checked = await agent.call("run_check", waitSeconds=300)
        assert (checked["result"], checked["failed"][0]["id"], checked["passed"]) == ("failed", LATE, 1)
    async with agent_in(library) as later:
        assert await later.call("get_run_status", **run) == status


async def test_refusals_and_cancellations_never_read_as_clean(project):
    gate = Gate(project)
    project.base(LIBRARY | gate.files).change(SILENT_CHANGE)
    async with agent_in(project) as agent:
        for tool in ("run_analysis", "run_check", "get_affected_tests"):
            refused = await agent.call(tool, fails=True, baseRef="nowhere", waitSeconds=300)
            assert (refused["status"], refused["is_clean_result"]) == ("refused", False)
            assert "nowhere" in refused["error"]
        for run_id in (refused["run_id"], "../unknown"):
            assert (await agent.call("list_divergences", fails=True, runId=run_id))["is_clean_result"] is False

        first, second = [(await agent.call("run_analysis"))["run_id"] for _ in range(2)]
        await anyio.to_thread.run_sync(gate.wait_for_a_test)
        assert (await agent.call("get_run_status", runId=second))["status"] == "queued"
        # Progress is sampled, so only a stage that is held open is sure to be reported.
        await agent.call("get_run_status", runId=first, waitSeconds=1)
        assert "survey" in agent.progress[-1]
        for run_id in (second, first):
            cancelled = await agent.call("cancel_run", runId=run_id)
            assert (cancelled["status"], cancelled["is_clean_result"]) == ("cancelled", False)
        assert gate.survivors() == []
    assert leftovers(project) == []


async def test_a_withdrawn_call_ends_its_run(project):
    gate = Gate(project)
    project.base(LIBRARY | gate.files).change(SILENT_CHANGE)
    async with agent_in(project) as agent:
        async with anyio.create_task_group() as group:
            group.start_soon(lambda: agent.call("run_check", waitSeconds=300))
            await anyio.to_thread.run_sync(gate.wait_for_a_test)
            group.cancel_scope.cancel()
        with anyio.fail_after(60):
            while gate.survivors() or leftovers(project):
                await anyio.sleep(0.1)
        assert (await agent.call("list_changed_files"))["files_total"] == 1
