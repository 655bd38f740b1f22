"""Writes a new transcript that `claude --resume` opens."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from ...hosts.claude import projects
from ...system import files
from ...system.errors import LeadlineError
from ...transcripts.claude import live
from ..snapshot.notes import READY
from ..snapshot.steps import Message


def write(folder: Path, title: str, messages: Sequence[Message], brought: dict[str, int]) -> Path:
    session, parent = str(uuid.uuid4()), None
    messages = [*messages, Message("assistant", READY)]
    shared = {
        "sessionId": session,
        "cwd": str(folder),
        "timestamp": time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime()),
        "isSidechain": False,
        "leadline": brought,
    }
    records: list[dict[str, object]] = []
    for role, text in messages:
        message = {"role": role, "content": text if role == "user" else [{"type": "text", "text": text}]}
        chain = {"parentUuid": parent, "uuid": (parent := str(uuid.uuid4()))}
        records.append({**chain, "type": role, "message": message, **shared})
    records.append({"type": "custom-title", "customTitle": title, "sessionId": session})
    path = projects.folder_for(folder) / f"{session}.jsonl"
    files.write(path, "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records), durable=True)
    if [record["message"] for record in live.Branch(path)][::-1] != [record["message"] for record in records[:-1]]:
        path.unlink()
        raise LeadlineError(f"{path} did not read back as it was written, and was removed. Check the disk, then retry.")
    return path
