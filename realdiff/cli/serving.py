"""mcp."""

import os
from importlib.util import find_spec

import anyio

from realdiff.cli.running import Stop
from realdiff.errors import ToolError


async def serve() -> None:
    if find_spec("mcp") is None or find_spec("mcp.server.mcpserver") is None:
        raise ToolError(
            "`realdiff mcp` needs version 2 of the MCP SDK.", "In realdiff's source folder, run: pip install '.[mcp]'"
        )
    from realdiff.mcp.runs import Runs
    from realdiff.mcp.server import server_for

    stop = Stop()
    async with stop.listening(), anyio.create_task_group() as group:
        runs = Runs(group)

        async def leave(exit_code: int) -> None:
            await runs.cancel_all()
            # The SDK's thread that waits for standard input cannot be cancelled.
            os._exit(exit_code)

        def on_signal(exit_code: int) -> None:
            group.start_soon(leave, exit_code)

        stop.action = on_signal
        await server_for(runs).run_stdio_async()
        await runs.cancel_all()
