"""Claude Code's records as steps. Whatever Claude was sent becomes a step, or is counted as left out."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...transcripts.claude.live import blocks
from ...transcripts.claude.records import Block
from ...transcripts.claude.records import LiveRecord as Record
from ..snapshot import notes
from ..snapshot import steps as forms
from ..snapshot.saved_files import Pictures
from ..snapshot.steps import Step
from . import attachments, markup, returned_work
from .calls import Calls, Result

_OWN_COMMAND = re.compile(r"/(?:leadline:)?(?:to|from)-codex\b")
_ALTERED = "(The user altered this change before accepting it, so the file differs.)"
_ANNOUNCE_CONTEXT = ("instructions", "session_context", "date")  # a host that records these records its instructions


class StepReader:
    def __init__(self, transcript: Path, records: Sequence[Record]) -> None:
        self.steps: list[Step] = []
        self.pictures = Pictures()
        self.left_out: Counter[str] = Counter()  # by a noun
        self.hosts_own: dict[str, None] = {}  # the kinds of `attachments.HOSTS_OWN` that were met
        self.brought: dict[str, int] = {}
        self.answered = self.at_limit = self.planning = self.has_instructions = False
        self.goal = ""
        self._transcript, self._calls = transcript, Calls(transcript)
        self._records_what_is_sent = any("rendered" in record for record in records)
        self._command: int | None = None  # the step of a slash command, until it shows whether it was a request
        self._may_expand = False  # that command is not one of those that only Claude Code itself answers
        self._in_own_command = False  # where a host hides the reply to /to-codex, the model repeats it
        self._in_turn = False  # Claude has called a tool, and will be asked again without a new prompt
        self._said_once: set[Step] = set()
        self._queue: list[str] = []
        self._absorbed: list[str] = []  # prompts that left the queue in the middle of a turn
        self._prompt_at = 0
        self._results: dict[str, Block] = {}
        self._altered: set[str] = set()
        # A result goes with its call, wherever it stands.
        for record in [record for record in records if not self._take_results(record)]:
            self._read(record)
        self._add_absorbed()
        for result in self._results.values():  # its call is on a line that was lost, or before a compaction
            self.steps.append(Step("ran", "The result of an earlier call", self._text(result.get("content"))))

    def _take_results(self, record: Record) -> bool:
        """Tells whether the record holds nothing else."""
        content = blocks(record["message"].get("content")) if record.get("type") == "user" else []
        results = [block for block in content if block.get("type") == "tool_result"]
        for block in results:
            self._results[str(block.get("tool_use_id"))] = block
            if "toolUseResult" in record:  # `SizeLimit` leaves it only where the user altered an edit
                self._altered.add(str(block.get("tool_use_id")))
        return 0 < len(results) == len(content)

    def _read(self, record: Record) -> None:
        kind, content = record.get("type"), record.get("message", {}).get("content")
        if isinstance(written := record.get("leadline"), dict):  # by `from-codex`
            self.brought |= {thread: position for thread, position in written.items() if isinstance(position, int)}
            steps = list(notes.read_back(kind or "", self._text(content)))
            self.steps += steps
            self.answered = next((s.kind == "said" for s in steps[::-1] if s.kind != "noted"), self.answered)
        elif kind == "assistant":
            self._reply(record, blocks(content))
        elif kind == "queue-operation":
            self._queued(record)
        elif kind == "attachment":
            self._attachment(record, record["attachment"])
        elif text := self._text(content if kind == "user" else record.get("content")):
            self._user(record, text)

    def _reply(self, record: Record, content: list[Block]) -> None:
        is_error = record.get("isApiErrorMessage")
        if not is_error and record["message"].get("model") == "<synthetic>":
            return
        if self._command is not None and not self._in_turn:
            self._make_request()
        self._command, self._in_turn = None, False
        self.at_limit = bool(is_error) and (self.at_limit or record.get("error") == "rate_limit")
        if self._absorbed:
            self._add_absorbed()
        if is_error:
            self.answered = self.answered and self._in_own_command
            self.steps += (
                [] if self._in_own_command else [Step("noted", forms.LIMIT if self.at_limit else forms.FAILED)]
            )
            return
        for block in content:
            kind = str(block.get("type"))
            if self._in_own_command and (kind != "tool_use" or "scripts/leadline" in str(block.get("input"))):
                self._add_returned_work(self._text(self._results.pop(str(block.get("id")), {}).get("content")))
                continue
            self._in_own_command, self.answered, self._in_turn = False, kind == "text", kind == "tool_use"
            if kind.endswith("tool_use"):
                self.steps += filter(None, [self._call(block)])
            elif kind.endswith("thinking"):
                self.left_out["thinking block"] += 1
            elif text := self._text([block]):
                self.steps.append(Step("said", "", text) if kind == "text" else Step("ran", kind, text))

    def _call(self, call: Block) -> Step | None:
        tool, arguments = str(call.get("name")), given if isinstance(given := call.get("input"), dict) else {}
        block = self._results.pop(str(call.get("id")), None)
        if self.brought and returned_work.is_whole_file(str(arguments.get("file_path"))):
            return None  # its steps are here already
        if tool == "ToolSearch":
            self.hosts_own[attachments.TOOL_LISTS] = None
            return None
        result = None if call["type"] == "tool_use" else Result("")  # the provider ran it
        if block:
            content = block.get("content")
            text, files = (content, []) if isinstance(content, str) else self._parts(content)
            output = markup.without_trailing_reminders(text)
            if len(output) < len(text) - 30:  # more than white space went
                self.hosts_own[attachments.REMINDERS] = None
            result = Result(output, bool(block.get("is_error")), "".join(f"\n{name}" for name in files))
            if tool in ("EnterPlanMode", "ExitPlanMode") and not result.failed:
                self.planning = tool == "EnterPlanMode"
        step = self._calls.step(tool, arguments, result)
        return step._replace(body=f"{step.body}\n{_ALTERED}") if str(call.get("id")) in self._altered else step

    def _user(self, record: Record, whole: str) -> None:
        text = markup.without_reminders(whole)
        if text != whole and (text or not record.get("isMeta")):
            self.hosts_own[attachments.REMINDERS] = None
        if record.get("isCompactSummary"):
            self.steps.append(Step("noted", forms.SUMMARY, markup.summary(text)))
        elif command := markup.slash_command(text):
            self._add_command(command)
            self._may_expand = record.get("type") == "user"
        elif text.startswith(("<local-command-caveat>", "Caveat: The messages below")):
            self.hosts_own[attachments.REMINDERS] = None
        elif step := markup.notice(text):
            self._add_notice(step)
        elif not record.get("isMeta") and record.get("type") == "user":
            self._add_prompt(text)
        elif text and self._is_command_text():
            self.steps[-1] = Step("user", "", f"{self.steps[-1].body}\n\n{text}")
        elif not self._in_own_command:
            self.steps.append(Step("ran", "Added by Claude Code", text or markup.unwrapped(whole)))
        if self._command is not None and "turnOrigin" in record:  # the host says that a turn begins here
            self._make_request()

    def _is_command_text(self) -> bool:
        """Whether this is what the user's command or skill stands for, which makes it a part of the request."""
        if self._command == len(self.steps) - 1 and not self.steps[-1].body and self._may_expand:
            self._make_request()
        return (
            self._prompt_at == len(self.steps) - 1 and self.steps[-1].kind == "user" and self.steps[-1].body[:1] == "/"
        )

    def _add_prompt(self, text: str) -> None:
        if text:
            self._add_absorbed()
            self._command, self._in_own_command, self._prompt_at, self.answered = None, False, len(self.steps), False
            self.steps.append(Step("user", "", text))

    def _add_command(self, command: str) -> None:
        """Some commands only change a setting, and others, such as /plan and /goal, also make a request."""
        self._command, self._in_own_command = None, bool(_OWN_COMMAND.match(command))
        if self._in_own_command:
            self.hosts_own["turns that ran Leadline"] = None
        else:
            self._command = len(self.steps)
            self.steps.append(Step("ran", f"{forms.USER_RAN}: {command}"))

    def _make_request(self) -> None:
        at, self._command = self._command or 0, None
        ran, self._prompt_at, self.answered = self.steps[at], at, False
        answer = [Step("ran", "Claude Code's answer to that command", ran.body)] * bool(ran.body)
        self.steps[at : at + 1] = [Step("user", "", ran.subject), *answer]

    def _add_notice(self, step: Step) -> None:
        if step.head:
            self._command, self._in_own_command = None, False
            self.answered = self.answered and step.head != forms.STOPPED
            self.steps.append(step)
        elif self.steps and self.steps[-1].head.startswith(forms.USER_RAN) and not self.steps[-1].body:
            self.steps[-1] = self.steps[-1]._replace(body=step.body)
        elif step.body and not self._in_own_command:
            self.steps.append(step._replace(head="The output of the user's command"))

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

    def _attachment(self, record: Record, attachment: Mapping[str, Any]) -> None:
        kind, content = attachment["type"], attachment.get("content")
        self.has_instructions = self.has_instructions or kind in _ANNOUNCE_CONTEXT
        if kind in attachments.HOSTS_OWN:
            self.hosts_own[attachments.HOSTS_OWN[kind]] = None
        elif kind == "queued_command":
            self._absorbed = []
            self._user(
                {"type": "user", "isMeta": attachment.get("isMeta", False)}, self._text(attachment.get("prompt"))
            )
        elif kind == "hook_additional_context":
            for text in content if isinstance(content, list) else [content]:
                self._hook_context(str(attachment.get("hookEvent")), str(text))
        elif kind in ("task_reminder", "todo_reminder"):
            self.hosts_own[attachments.REMINDERS] = None
            self.steps += filter(None, [self._calls.remind(content)])
        elif kind in ("plan_mode", "plan_mode_reentry", "plan_mode_exit"):
            self.hosts_own[attachments.REMINDERS] = None
            self.planning = kind != "plan_mode_exit"
        elif kind == "goal_status" and "rendered" not in record:
            self.goal = "" if attachment.get("met") else str(attachment.get("condition"))
        elif attachments.was_sent(record, host_says=self._records_what_is_sent):
            for step in attachments.as_steps(record, self.pictures):
                self._add_once(step) if attachment.get("hookEvent") == "SessionStart" else self.steps.append(step)

    def _add_once(self, step: Step) -> None:
        """A hook says the same each time that the conversation is resumed, which is no new work."""
        if step not in self._said_once:
            self._said_once.add(step)
            self.steps.append(step)

    def _add_returned_work(self, text: str) -> str:
        """Returns the rest of the text."""
        delivered, text = returned_work.open_all(text, self._transcript)
        for work in delivered:  # it came with a prompt, but happened before it
            self.brought[work.thread] = work.position
            at = len(self.steps) if self._in_own_command else self._prompt_at
            self.steps[at:at] = work.steps
            self._command, self._prompt_at = None, at + len(work.steps)
        return text

    def _hook_context(self, event: str, text: str) -> None:
        if (text := self._add_returned_work(text)) and not self._in_own_command:
            # What comes with a prompt, such as the pointer to a document, is worth more than a tool's output.
            step = Step("noted" if event == "UserPromptSubmit" else "ran", forms.HOOK, text)
            self._add_once(step) if event == "SessionStart" else self.steps.append(step)

    def _text(self, content: object) -> str:
        if isinstance(content, str):
            return content.strip()
        text, files = self._parts(content)
        return "\n".join([text, *files]).strip()

    def _parts(self, content: object) -> tuple[str, list[str]]:
        """The text of some blocks, and the names under which their images and PDFs are saved."""
        texts, files = [], []
        for block in blocks([content] if isinstance(content, dict) else content):
            fields: Mapping[str, Any] = block
            if isinstance(text := block.get("text"), str):
                texts.append(text)
            elif isinstance(source := fields.get("source"), dict) and source.get("type") == "base64":
                files.append(self.pictures.name(source.get("media_type"), source.get("data")))
            elif block.get("type") != "tool_result":
                texts.append(re.sub(r', "encrypted_\w+": "[^"]*"', "", json.dumps(block, ensure_ascii=False)))
        return "\n".join(texts), files
