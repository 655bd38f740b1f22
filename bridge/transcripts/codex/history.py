"""What each record of a Codex rollout does to the model's context. Standard library only."""

from __future__ import annotations

import json
import re
from urllib.parse import unquote

from ..context import Branch, Context, forget_oldest, text_and_images
from ..conversation import Event, Item
from .records import Completed, Payload, Record

_FROM_HOST = re.compile(r"\s*<([a-z_ ]+)>|# (AGENTS\.md) instructions")  # in the user's role
_THINKING = Item("thinking", "")  # which is stored encrypted
_SUMMARY = "Another language model started to solve this problem"


class History:
    def __init__(self) -> None:
        self._context = Context()
        self._calls: dict[str, Item] = {}
        self._commands: list[dict[str, str]] = []  # what the code of an `exec` call has run
        self._turns: list[Branch] = []  # the context before each prompt
        self._cwd = ""

    def read(self, record: Record) -> list[Event]:
        kind, payload = record.get("type"), record.get("payload", {})
        if kind == "response_item":
            return self._added(payload)
        if kind == "event_msg":
            return self._event(payload)
        if kind == "compacted":
            self._turns.clear()
            found: list[Event] = [self._context.compact()]
            if (replacement := payload.get("replacement_history")) is None:
                return [*found, self._context.add(Item("summary", text_and_images(payload.get("message"))[0]))]
            return found + [event for entry in replacement for event in self._added(entry)]
        self._cwd = payload.get("cwd") or self._cwd
        return []

    def _event(self, payload: Payload) -> list[Event]:
        if payload.get("item", {}).get("type") == "CommandExecution":
            self._commands.append(_command(payload["item"]))
        elif payload.get("type") == "thread_rolled_back" and self._turns and payload.get("num_turns", 0) > 0:
            kept = max(0, len(self._turns) - payload["num_turns"])
            cut = self._context.rewind(self._turns[kept])
            del self._turns[kept:]
            return [cut]
        return []

    def _added(self, payload: Payload) -> list[Event]:
        item = self._item(payload)
        if item is None:
            return []
        if item.kind == "prompt":
            self._turns.append(self._context.tip)
            self._context.branch()
            forget_oldest(self._calls)
        return [self._context.add(item)]

    def _item(self, payload: Payload) -> Item | None:
        kind = payload.get("type", "")
        if kind.endswith("_output"):
            return self._result(payload)
        if kind.endswith("_call"):
            call = self._calls[payload.get("call_id") or ""] = _call(payload, self._cwd)
            return call
        if kind == "reasoning":
            return _THINKING
        if kind.endswith("message"):
            return _message(payload)
        return Item("summary", "") if kind.startswith("compaction") else None  # which only the server can read

    def _result(self, payload: Payload) -> Item:
        call = self._calls.pop(payload.get("call_id") or "", None) or Item("call", "")
        output = payload.get("output")
        text, images = text_and_images(output.get("content") if isinstance(output, dict) else output)
        arguments, commands, self._commands = call.arguments, self._commands, []
        if commands and call.tool in ("exec", "wait"):
            arguments = {**arguments, "commands": commands}
        return Item("result", text, call.tool, arguments, images, cwd=call.cwd)


def _call(payload: Payload, cwd: str) -> Item:
    name = payload.get("name") or payload["type"].removesuffix("_call")
    if (namespace := payload.get("namespace") or "").startswith("mcp__"):
        name = f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    if "input" in payload:
        return Item("call", payload["input"], name, {"input": payload["input"]}, cwd=cwd)
    given = payload.get("arguments") or payload.get("action") or {}
    if not isinstance(given, str):
        return Item("call", "", name, given, cwd=cwd)
    try:
        arguments = json.loads(given)
    except (ValueError, RecursionError):  # the model wrote them
        arguments = {}
    return Item("call", given, name, arguments if isinstance(arguments, dict) else {}, cwd=cwd)


def _message(payload: Payload) -> Item:
    text, images = text_and_images(payload.get("content"))
    role = payload.get("role")
    if role == "assistant":
        return Item("reply", text)
    if role in ("developer", "system"):
        return Item("system", text)
    if added := _FROM_HOST.match(text):
        return Item("notice", text, added[1] or added[2], images=images)
    return Item("summary" if text.startswith(_SUMMARY) else "prompt", text, images=images)


def _command(item: Completed) -> dict[str, str]:
    command = item.get("command")
    words = [str(word) for word in command] if isinstance(command, list) else [str(command or "")]
    in_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command", "/c")
    folder = item.get("cwd") or ""
    if folder.startswith("file://"):
        folder = re.sub("^/(?=[A-Za-z]:)", "", unquote(folder.removeprefix("file://")))
    return {"cmd": words[-1] if in_shell else " ".join(words), "workdir": folder}
