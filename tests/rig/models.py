"""Scripted model servers on loopback, for the real Claude Code and Codex to talk to."""

from __future__ import annotations

import json
import threading
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Union

Json = dict[str, Any]


class Tool:
    """A scripted tool call, e.g. ``Tool("Read", file_path=path)``."""

    def __init__(self, name: str, /, **arguments: Any) -> None:
        self.name, self.arguments = name, arguments


Turn = Union[str, Tool]


def tokens(value: object) -> int:
    """Estimate tokens as a quarter of the characters in the value's JSON."""
    return max(1, len(json.dumps(value, ensure_ascii=False, separators=(",", ":"))) // 4)


def _id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _namespaces(body: Json) -> dict[str, str | None]:
    """Each tool that Codex offers, with the namespace that it is in."""
    tools = body.get("tools") or []
    return {
        each.get("name"): tool.get("name") if "tools" in tool else None
        for tool in tools
        for each in tool.get("tools", [tool])
    }


class _FakeModel:
    """Records model requests and answers each with the next scripted turn, or "OK"."""

    route: str

    def __init__(self) -> None:
        self.requests: list[Json] = []
        self.other_requests: list[str] = []
        self.pending: deque[Turn] = deque()
        self.rate_limited = False  # a plain 429, which is no usage limit
        self.headers: dict[str, object] = {}  # sent with every answer
        self._refusal: Json = {"type": "rate_limit_error", "message": "rate_limit_error"}

    def script(self, *turns: Turn) -> None:
        self.pending.extend(turns)

    def __enter__(self) -> _FakeModel:
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, text = fake._answer(self.command, self.path, raw)
                kind = "text/event-stream" if status == 200 else "application/json"
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(text.encode())))
                for name, value in fake.headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                with suppress(ConnectionError):
                    self.wfile.write(text.encode())

            do_GET = do_HEAD = do_POST  # noqa: N815

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exc: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, method: str, path: str, raw: bytes) -> tuple[int, str]:
        if (method, path.partition("?")[0]) != ("POST", self.route):
            self.other_requests.append(f"{method} {path}")
            return 404, json.dumps({"type": "error", "error": {"type": "not_found_error", "message": "Not found"}})
        self.requests.append(body := json.loads(raw))
        if self.rate_limited:
            return 429, json.dumps({"type": "error", "error": self._refusal})
        turn = self.pending.popleft() if self.pending and not self._is_aside(body) else "OK"
        return 200, "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in self._events(body, turn))

    def _is_aside(self, body: Json) -> bool:
        return False

    def _events(self, body: Json, turn: Turn) -> Iterator[Json]:
        raise NotImplementedError


class FakeAnthropic(_FakeModel):
    """The streaming Messages API."""

    route = "/v1/messages"

    def report_limits(self, five_hours: float, week: float, resets: int) -> None:
        """Send these percentages with every answer. Claude Code heeds them only after `Home.subscribe`."""
        self.headers["anthropic-ratelimit-unified-status"] = "allowed"
        for window, used in ("5h", five_hours), ("7d", week):
            prefix = f"anthropic-ratelimit-unified-{window}"
            self.headers |= {f"{prefix}-utilization": used / 100, f"{prefix}-reset": resets}

    def reach_limit(self, resets: int) -> None:
        """Refuse every request as a subscription does when its five hours are used up."""
        self.report_limits(100, 50, resets)
        refusal = {"status": "rejected", "reset": resets, "representative-claim": "five_hour"}
        self.headers |= {f"anthropic-ratelimit-unified-{name}": value for name, value in refusal.items()}
        self.rate_limited = True

    def _is_aside(self, body: Json) -> bool:
        return not body.get("tools")  # e.g. naming the session: must not use up a turn

    def _events(self, body: Json, turn: Turn) -> Iterator[Json]:
        if isinstance(turn, Tool):
            block = {"type": "tool_use", "id": _id("toolu"), "name": turn.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
        fresh = tokens(body["messages"][-1])  # everything before it counts as cached
        usage = {"input_tokens": 2, "cache_creation_input_tokens": fresh, "output_tokens": 1}
        usage["cache_read_input_tokens"] = tokens(body) - fresh - 2
        message = {"id": _id("msg"), "type": "message", "role": "assistant", "content": []}
        stop = {"stop_reason": "tool_use" if isinstance(turn, Tool) else "end_turn"}
        yield {"type": "message_start", "message": {**message, "model": body["model"], "usage": usage}}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens(delta)}}
        yield {"type": "message_stop"}


class FakeOpenAI(_FakeModel):
    """The streaming Responses API. A shell call is ``Tool("exec_command", cmd="ls")``."""

    route = "/v1/responses"

    def report_limits(self, five_hours: float, week: float, resets: int) -> None:
        """Send these percentages with every answer. The week is the primary window, as it is on some plans."""
        for window, minutes, used in ("primary", 10080, week), ("secondary", 300, five_hours):
            fields = {"used-percent": used, "reset-at": resets, "window-minutes": minutes}
            self.headers |= {f"x-codex-{window}-{name}": value for name, value in fields.items()}

    def reach_limit(self, resets: int) -> None:
        """Refuse every request as a subscription does when its five hours are used up."""
        self.report_limits(100, 50, resets)
        self._refusal = {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": resets}
        self.rate_limited = True

    def _is_aside(self, body: Json) -> bool:
        return "format" in (body.get("text") or {})  # the interactive Codex asks for the thread's title

    def _events(self, body: Json, turn: Turn) -> Iterator[Json]:
        item: Json
        if isinstance(turn, str):
            content = [{"type": "output_text", "text": turn}]
            item = {"type": "message", "id": _id("msg"), "role": "assistant", "content": content}
        elif turn.name in (namespaces := _namespaces(body)):
            item = {"type": "function_call", "call_id": _id("call"), "name": turn.name}
            item |= {"namespace": namespaces[turn.name], "arguments": json.dumps(turn.arguments)}
        else:  # newer models reach their tools through one JavaScript tool
            item = {"type": "custom_tool_call", "call_id": _id("call"), "name": "exec"}
            item["input"] = f"text(await tools.{turn.name}({json.dumps(turn.arguments)}))"
        usage = {"input_tokens": tokens(body), "output_tokens": tokens(item)}
        usage["total_tokens"] = sum(usage.values())
        response = {"id": _id("resp")}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "output_index": 0, "item": item}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}
