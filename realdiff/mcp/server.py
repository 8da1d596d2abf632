"""Serves the tools on standard input and output."""

import functools
import inspect
import json
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from realdiff.mcp.answers import Answer, brief, failure
from realdiff.mcp.runs import Runs, as_error
from realdiff.mcp.tools import Tools
from realdiff.setup.texts import INSTRUCTION

# The others run the repository's tests, or stop them.
_ONLY_READ = ("list_", "get_run_", "get_divergence", "get_call_", "get_untested_")


def _answering(tool: Callable[..., Awaitable[Answer]]) -> Callable[..., Awaitable[CallToolResult]]:
    @functools.wraps(tool)
    async def answer(**arguments: Any) -> CallToolResult:
        try:
            found = brief(await tool(**arguments))
        except Exception as raised:
            found = brief(failure(as_error(raised)))
        text = TextContent(type="text", text=json.dumps(found, ensure_ascii=False, separators=(",", ":")))
        # A cancellation that was asked for has succeeded.
        is_error = "error" in found and not (tool.__name__ == "cancel_run" and "status" in found)
        return CallToolResult(content=[text], structured_content=found, is_error=is_error)

    return answer


def server_for(runs: Runs) -> MCPServer[Any]:
    server = MCPServer[Any]("realdiff", instructions=INSTRUCTION, version=version("realdiff"), log_level="WARNING")
    tools = Tools(runs)
    for name in (name for name in vars(Tools) if not name.startswith("_")):
        tool, hints = getattr(tools, name), ToolAnnotations(read_only_hint=name.startswith(_ONLY_READ))
        server.add_tool(_answering(tool), description=inspect.getdoc(tool), annotations=hints, structured_output=False)
    return server
