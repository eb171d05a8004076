"""Puts the official Python SDK's client between a test and an MCP server.

    python_sdk.py MODE URL
    python_sdk.py MODE COMMAND...

MODE is the SDK's: `legacy` for the handshake, or `auto`. Each JSON-RPC request on
standard input becomes a call of the SDK, and what the SDK made of the answer goes
to standard output.
"""

import asyncio
import json
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel


def write(**message: object) -> None:
    def plain(model: BaseModel) -> object:
        return model.model_dump(mode="json", by_alias=True, exclude_none=True)

    print(json.dumps(message, default=plain), flush=True)


async def report(progress: float, total: float | None, message: str | None) -> None:
    write(method="notifications/progress", params={"message": message})


async def ask(client: Client, method: str, params: dict[str, Any]) -> object:
    match method:
        case "initialize":
            return {
                "protocolVersion": client.protocol_version,
                "serverInfo": client.server_info,
                "capabilities": client.server_capabilities,
            }
        case "tools/list":
            return await client.list_tools()
        case "prompts/list":
            return await client.list_prompts()
        case "resources/list":
            return await client.list_resources()
        case "tools/call":
            return await client.call_tool(
                params["name"], params["arguments"], progress_callback=report
            )
        case "prompts/get":
            return await client.get_prompt(params["name"], params["arguments"])
    raise ValueError(method)


async def main() -> None:
    mode, first, *rest = sys.argv[1:]
    command = StdioServerParameters(command=first, args=rest, env=dict(os.environ))
    async with Client(first if "://" in first else command, mode=mode) as client:
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            if "id" not in request:
                continue
            try:
                result = await ask(client, request["method"], request["params"])
                write(id=request["id"], result=result)
            except MCPError as error:
                write(id=request["id"], error=error.error)


asyncio.run(main())
