"""Claude Code's records as steps, without the host's noise."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...transcripts.claude.live import blocks
from ...transcripts.claude.records import Block
from ...transcripts.claude.records import LiveRecord as Record
from ...transcripts.context import text_and_images
from ..snapshot import notes
from ..snapshot import steps as forms
from ..snapshot.pictures import Pictures
from ..snapshot.steps import Step
from . import markup, returned_work
from .calls import Calls, Result

_FILE_NOTICES = {
    "edited_text_file": "Changed outside Claude's edits",
    "pdf_reference": "Attached",
    "selected_lines_in_ide": "Selected in the editor",
    "file": "Attached",
}
ATTACHMENTS = (
    *_FILE_NOTICES,
    *("queued_command", "hook_additional_context", "plan_file_reference", "task_reminder", "todo_reminder"),
)
_OWN_COMMAND = re.compile(r"/(?:leadline:)?(?:to|from)-codex\b")


class StepReader:
    def __init__(self, transcript: Path, records: Sequence[Record]) -> None:
        self.steps: list[Step] = []
        self.pictures = Pictures()
        self.thoughts = 0
        self.at_limit = False
        self.brought: dict[str, int] = {}
        self._transcript, self._calls = transcript, Calls(transcript)
        self._command = ""  # a slash command, until it shows whether the model got it
        self._in_own_command = False  # where a host hides the reply to /to-codex, the model repeats it
        self._queue: list[str] = []
        self._absorbed: list[str] = []  # prompts that left the queue in the middle of a turn
        self._prompt_at = 0
        self._results: dict[str, Block] = {}
        # A result goes with its call, wherever it stands.
        for record in [record for record in records if not self._take_results(record)]:
            self._read(record)
        self._add_absorbed()

    def _take_results(self, record: Record) -> bool:
        """Tells whether the record holds nothing else."""
        content = blocks(record["message"].get("content")) if record.get("type") == "user" else []
        results = [block for block in content if block.get("type") == "tool_result"]
        for block in results:
            self._results[str(block.get("tool_use_id"))] = block
        return 0 < len(results) == len(content)

    def _read(self, record: Record) -> None:
        kind, content = record.get("type"), record.get("message", {}).get("content")
        if isinstance(written := record.get("leadline"), dict):  # by `from-codex`
            self.brought |= {thread: position for thread, position in written.items() if isinstance(position, int)}
            self.steps += notes.read_back(kind or "", self._text(content))
        elif kind == "assistant":
            self._reply(record, blocks(content))
        elif kind == "user":
            if text := self._text(content):
                self._user(record, markup.without_reminders(text))
        elif kind == "queue-operation":
            self._queued(record)
        elif kind == "attachment" and "attachment" in record:
            self._attachment(record["attachment"])

    def _reply(self, record: Record, content: list[Block]) -> None:
        if record.get("isApiErrorMessage") or record["message"].get("model") == "<synthetic>":
            self.at_limit = self.at_limit or record.get("error") == "rate_limit"
            return
        self.at_limit = False
        if self._command or self._absorbed:
            self._add_command()
            self._add_absorbed()
        for block in content:
            kind = str(block.get("type"))
            if self._in_own_command and (kind != "tool_use" or "scripts/leadline" in str(block.get("input"))):
                printed = self._results.get(str(block.get("id")), {}).get("content")
                self._add_returned_work(text_and_images(printed)[0])
                continue
            self._in_own_command = False
            if kind == "text" and (text := str(block.get("text") or "").strip()):
                self.steps.append(Step("said", "", text))
            elif kind.endswith("tool_use") and (step := self._call(block)):
                self.steps.append(step)
            elif kind.endswith("thinking"):
                self.thoughts += 1

    def _call(self, call: Block) -> Step | None:
        arguments = given if isinstance(given := call.get("input"), dict) else {}
        if self.brought and returned_work.is_whole_file(str(arguments.get("file_path"))):
            return None  # its steps are here already
        result = None if call["type"] == "tool_use" else Result("")  # the provider ran it
        if block := self._results.get(str(call.get("id"))):
            content = block.get("content")
            images = "" if isinstance(content, str) else "".join(f"\n{name}" for name in self._images(content))
            text = content if isinstance(content, str) else text_and_images(content)[0]
            result = Result(markup.without_trailing_reminders(text), bool(block.get("is_error")), images)
        return self._calls.step(str(call.get("name")), arguments, result)

    def _user(self, record: Record, text: str) -> None:
        if record.get("isCompactSummary"):
            self.steps.append(Step("noted", forms.SUMMARY, markup.summary(text)))
        elif command := markup.slash_command(text):
            self._command, self._in_own_command = command, bool(_OWN_COMMAND.match(command))
        elif text.startswith(("<local-command-", "Caveat: The messages below")):
            self._command = ""
        elif step := markup.notice(text):
            self._add_notice(step)
        elif not record.get("isMeta"):
            self._add_prompt(text)
        elif self._command or text.startswith(("Base directory for this skill", "Stop hook feedback")):
            self._add_command()
            if not self._in_own_command:
                self.steps.append(Step("ran", "Instructions that Claude was given", text))

    def _add_prompt(self, text: str) -> None:
        if text:
            self._add_absorbed()
            self._command, self._in_own_command, self._prompt_at = "", False, len(self.steps)
            self.steps.append(Step("user", "", text))

    def _add_command(self) -> None:
        if not self._in_own_command:
            self._add_prompt(self._command)
        self._command = ""

    def _add_notice(self, step: Step) -> None:
        self._in_own_command = False
        if not step.head and self.steps:  # the output of the command that the user ran last
            self.steps[-1] = self.steps[-1]._replace(body=step.body) if not self.steps[-1].body else self.steps[-1]
        elif step.head:
            self.steps.append(step)

    def _queued(self, record: Record) -> None:
        """Early versions record a prompt that was typed during a turn nowhere else."""
        operation = record.get("operation")
        if operation == "enqueue":
            self._queue.append(self._text(record.get("content")))
        elif operation == "popAll":
            self._queue.clear()
        elif self._queue and (text := self._queue.pop(0)) and operation == "remove" and "content" not in record:
            self._absorbed.append(text)

    def _add_absorbed(self) -> None:
        self.steps += [markup.notice(text) or Step("user", "", text) for text in self._absorbed]
        self._absorbed = []

    def _attachment(self, attachment: Mapping[str, Any]) -> None:
        kind, content = attachment["type"], attachment.get("content")
        if kind == "queued_command":
            self._absorbed = []
            self._user({"isMeta": attachment.get("isMeta", False)}, self._text(attachment.get("prompt")))
        elif kind == "hook_additional_context":
            for text in content if isinstance(content, list) else [content]:
                self._hook_context(str(attachment.get("hookEvent")), str(text))
        elif kind == "plan_file_reference":
            self.steps.append(Step("noted", forms.PLAN, str(attachment.get("planContent"))))
        elif kind in _FILE_NOTICES:
            self.steps.append(self._file(f"{_FILE_NOTICES[kind]}: {attachment.get('filename')}", attachment))
        elif step := self._calls.remind(content):
            self.steps.append(step)

    def _add_returned_work(self, text: str) -> str:
        """Returns the rest of the text."""
        delivered, text = returned_work.open_all(text, self._transcript)
        for work in delivered:  # it came with a prompt, but happened before it
            self.brought[work.thread] = work.position
            at = len(self.steps) if self._in_own_command else self._prompt_at
            self.steps[at:at] = work.steps
            self._prompt_at = at + len(work.steps)
        return text

    def _hook_context(self, event: str, text: str) -> None:
        text = self._add_returned_work(text)
        if text and event != "SessionStart" and not self._in_own_command:
            # What comes with a prompt, such as the pointer to a document, is worth more than a tool's output.
            self.steps.append(Step("noted" if event == "UserPromptSubmit" else "ran", "Added by a hook", text))

    def _file(self, head: str, attachment: Mapping[str, Any]) -> Step:
        content = attachment.get("content") or attachment.get("snippet") or ""
        if not isinstance(content, dict) or not isinstance(file := content.get("file"), dict):
            return Step("ran", head, content if isinstance(content, str) else "")
        if content.get("type") == "image":
            return Step("noted", f"{head}\n{self.pictures.name(file.get('type'), file.get('base64'))}")
        return Step("ran", head, str(file.get("content") or ""))

    def _text(self, content: object) -> str:
        return "\n".join([text_and_images(content)[0], *self._images(content)]).strip()

    def _images(self, content: object) -> list[str]:
        sources = [block.get("source") for block in blocks(content) if block.get("type") == "image"]
        return [self.pictures.name(s.get("media_type"), s.get("data")) for s in sources if isinstance(s, dict)]
