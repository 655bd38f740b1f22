"""A Claude Code conversation as far as Claude has it in context, read from its transcript."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...hosts.claude import projects
from ...system import wording
from ...transcripts import times
from ...transcripts.claude import live
from ...transcripts.claude.records import LiveRecord as Record
from ..snapshot.saved_files import Pictures
from ..snapshot.steps import BEYOND, CUT, HORIZON, Step
from .attachments import HOSTS_OWN
from .to_steps import StepReader

_IMAGE, _RECORD = 6_000, 150  # characters that count for an image, and for a record besides its text
_RESULT_END = 1_000_000  # of a result that no model can have read, only the ends are held
_IMAGE_BYTES = 40 << 20  # more than a request may carry, so older ones were not in context


class Conversation(NamedTuple):
    title: str
    steps: list[Step]
    pictures: Pictures
    folders: list[str]  # in which it worked, latest first
    git_branch: str
    began: int | None  # when the first of these steps was taken, in seconds
    answered: bool  # the last request got a final answer
    facts: list[str]  # about the state in which it ends
    has_instructions: bool  # the steps hold all that Claude was given
    whole: bool  # the steps reach back to its start
    brought: dict[str, int]
    damaged: int  # lines
    left_out: list[str]

    def positions(self, recorded: dict[str, int]) -> dict[str, int]:
        """How far each Codex thread has come back. The user may have rewound past what a record claims."""
        return self.brought if self.whole else recorded | self.brought

    def has_messages(self) -> bool:
        return any(step.kind not in ("ran", "given") for step in self.steps)


def read(transcript: Path, horizon: int = HORIZON) -> Conversation:
    branch, size = live.Branch(transcript), SizeLimit()
    records: list[Record] = []
    folders: dict[str, None] = {}
    git_branch = None
    for record in branch:
        if isinstance(cwd := record.get("cwd"), str):
            folders[cwd] = None
        if git_branch is None:
            git_branch = record.get("gitBranch")
        if size.admits(record):
            records.append(record)
        if size.characters > horizon:
            break
    reader = StepReader(transcript, records[::-1])
    counts = {
        **reader.left_out,
        "oversized output's middle": size.cut,
        "rewound prompt": branch.rewound,
        "unreadable line": branch.damaged,
        "image or file": reader.pictures.lost,
    }
    left_out = [wording.count(number, noun) for noun, number in counts.items() if number]
    if reader.hosts_own:
        left_out.append(
            f"Claude Code's own {', '.join(sorted(reader.hosts_own, key=lambda name: name != 'system prompt'))}"
        )
    if branch.compacted:
        left_out.insert(0, "what the last compaction replaced with its summary")
    if beyond := size.characters > horizon:
        left_out.insert(0, BEYOND)
    whole = not (branch.compacted or beyond)
    first_prompt = next((step.body for step in reader.steps if step.kind == "user"), "")
    return Conversation(
        branch.custom_title or branch.given_title or ("" if whole else live.first_prompt(transcript)) or first_prompt,
        reader.steps,
        reader.pictures,
        list(folders),
        str(git_branch or ""),
        times.from_text(next((str(r["timestamp"]) for r in reversed(records) if "timestamp" in r), ""), 0) or None,
        reader.answered,
        list(_facts(reader)),
        reader.has_instructions,
        whole,
        reader.brought,
        branch.damaged,
        left_out,
    )


def _facts(reader: StepReader) -> Iterator[str]:
    if reader.at_limit:
        yield "Claude stopped at a usage limit."
    if reader.planning:
        yield "Claude was in plan mode: change nothing until the user has approved a plan."
    if reader.goal:
        yield f"The user's goal, not met yet: {reader.goal}"


def project_folder(transcript: Path, folders: list[str]) -> tuple[Path, str]:
    """Where the conversation's project is now, and where it was if that is elsewhere.

    Records follow the shell's `cd`, so the project is the folder after which the transcript's own is named.
    """
    here = os.getcwd()
    parents = [str(parent) for folder in folders[-1:] for parent in Path(folder).parents]
    named = [path for path in [*folders, *parents, here] if projects.folder_name(path) == transcript.parent.name]
    was = next((path for path in named if path != here or path in folders), folders[-1] if folders else here)
    now = next((path for path in [*named, was] if os.path.isdir(path)), here)
    return Path(now), "" if now == was else was


class SizeLimit:
    """Picks the records that tell something, frees what they hold besides, and adds up the rest."""

    def __init__(self) -> None:
        self.characters = self.cut = 0
        self._image_bytes = 0

    def admits(self, record: Record) -> bool:
        details = record.pop("toolUseResult", None)
        if record.get("type") in ("user", "assistant"):
            if isinstance(details, dict) and details.get("userModified"):
                record["toolUseResult"] = {"userModified": True}
            self._add(record["message"].get("content"))
        elif isinstance(attachment := record.get("attachment"), dict) and type(attachment.get("type")) is str:
            record["type"] = "attachment"
            if attachment["type"] in HOSTS_OWN:  # only its kind is needed
                record["attachment"] = {"type": attachment["type"]}
                if "rendered" in record:
                    record["rendered"] = None
            self._add(record["attachment"])
        elif (record.get("type"), record.get("subtype")) == ("system", "local_command") and not record.get(
            "isDisplayOnly"
        ):
            self._add(record.get("content"))
        elif record.get("type") != "queue-operation":
            return False
        self.characters += _RECORD
        return True

    def _add(self, content: object) -> None:
        pending = [content]
        for value in pending:
            if type(value) is str:
                self.characters += len(value)
            elif type(value) is list:
                pending += value
            elif type(value) is dict:
                kind = value.get("type")
                if kind == "thinking":  # which is no part of a hand-off, nor of later requests
                    value.update(thinking="", signature="")
                elif kind == "base64" or "base64" in value:
                    self._add_image(value, "data" if kind == "base64" else "base64")
                else:
                    if (
                        kind == "tool_result"
                        and type(text := value.get("content")) is str
                        and len(text) > 2 * _RESULT_END
                    ):
                        self.cut += 1
                        value["content"] = f"{text[:_RESULT_END]}\n{CUT}\n{text[-_RESULT_END:]}"
                    pending += value.values()

    def _add_image(self, source: dict[str, Any], field: str) -> None:
        self.characters += _IMAGE
        self._image_bytes += len(str(source.get(field)))
        if self._image_bytes > _IMAGE_BYTES:
            source[field] = ""
