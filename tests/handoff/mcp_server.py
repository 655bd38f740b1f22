"""An MCP server that puts a marked text into Claude's context in each way that one can."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}, "resources": {}, "prompts": {}},
        "serverInfo": {"name": "shop", "version": "1"},
        "instructions": "FACT_MCP_INSTRUCTIONS",
    },
    "tools/list": {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "FACT_MCP_RESULT"}]},
    "resources/list": {"resources": [{"uri": "shop://stock", "name": "stock"}]},
    "resources/read": {"contents": [{"uri": "shop://stock", "text": "FACT_MCP_RESOURCE"}]},
    "prompts/list": {"prompts": [{"name": "brief"}]},
    "prompts/get": {"messages": [{"role": "user", "content": {"type": "text", "text": "FACT_MCP_PROMPT"}}]},
}

if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = RESULTS.get(request.get("method"), {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
