"""A task's tools as an MCP server. Claude Code reaches it over its own input and output."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from prompts.world import Tool
from sandbox.evidence import ToolCall

SERVER = "task"
PREFIX = f"mcp__{SERVER}__"
_NO_SUCH_METHOD = -32601


async def answer(
    message: dict[str, Any],
    tools: Sequence[Tool],
    call: Callable[[str, str, dict[str, Any]], Awaitable[ToolCall]],
) -> dict[str, Any]:
    """Answer one JSON-RPC message. `call` takes the use's id, the tool and its arguments."""
    head, given = {"jsonrpc": "2.0", "id": message.get("id", 0)}, message.get("params") or {}
    result: dict[str, Any] = {}
    match message.get("method"):
        case "initialize":
            result = {
                "protocolVersion": given["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": SERVER, "version": "1"},
            }
        case "tools/list":
            result["tools"] = [
                {"name": t.name, "description": t.description, "inputSchema": t.input_schema}
                for t in tools
            ]
        case "tools/call":
            use = given.get("_meta", {}).get("claudecode/toolUseId", "")
            called = await call(use, given["name"], given.get("arguments") or {})
            content = [{"type": "text", "text": called.result or "(empty)"}]
            result = {"content": content, "isError": called.is_error}
        case method if method != "ping" and "id" in message:
            return head | {"error": {"code": _NO_SUCH_METHOD, "message": "Method not found"}}
    return head | {"result": result}
