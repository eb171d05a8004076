"""`streaming_server.py ADDRESS FILE` is a remote MCP server on port 8000.

Its tool reports progress, and returns only once FILE exists.
"""

import asyncio
import os
import sys
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context

address, release = sys.argv[1:]
server = MCPServer("remote")


@server.tool()
async def wait(context: Context[Any, Any]) -> str:
    await context.report_progress(1, message="waiting")
    for _ in range(1800):
        if await asyncio.to_thread(os.path.exists, release):
            return "released"
        await asyncio.sleep(0.05)
    return "gave up"


server.run("streamable-http", host=address, port=8000)
