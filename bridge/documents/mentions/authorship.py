"""Whether the user wrote a prompt. The host also submits notices and scheduled prompts, which hold a model's words."""

from __future__ import annotations

import json
import re
from contextlib import suppress


def is_task_notice(prompt: str) -> bool:
    return prompt.startswith("<task-notification>")


def user_wrote_the_at_signs(prompt: str, transcript: str) -> bool:
    """An @ hands the model a file from anywhere, so it must not be one that a model put there."""
    if prompt.lstrip().startswith("<"):  # the host wraps what other agents and channels send
        return False
    words = [json.dumps(word, ensure_ascii=False)[1:-1] for word in re.findall(r"(?<!\S)@\S+", prompt)]
    with suppress(FileNotFoundError), open(transcript, encoding="utf-8", errors="replace") as records:
        return not any('"tool_use"' in record and any(word in record for word in words) for record in records)
    return True
