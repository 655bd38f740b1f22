"""A conversation with its credentials masked and nothing cut. What is sent is cut from it, and points into it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ...masking.credentials import Masker
from . import saved_files
from .steps import Step, plain


class Whole:
    """Masking comes before any cut, since half of a key, or a value without its name, is no longer recognised."""

    def __init__(self, steps: Sequence[Step], *, masking: bool) -> None:
        self._masker = Masker() if masking else None
        texts = self._masked([(text, step.subject) for step in steps for text in (step.head, step.body)])
        self.steps = list(map(Step, (step.kind for step in steps), texts[::2], texts[1::2]))

    @property
    def masked(self) -> int:
        return len(self._masker.secrets) if self._masker else 0

    def mask(self, text: str, source: str = "") -> str:
        """For a text that is sent or shown besides the steps."""
        return self._masked([(text, source)])[0]

    @cached_property
    def lines(self) -> list[int]:
        """Where each step begins in the file."""
        return list(accumulate((s.head.count("\n") + s.body.count("\n") + 3 for s in self.steps), initial=1))

    @cached_property
    def path(self) -> Path:
        return saved_files.folder() / f"{hashlib.sha256(self._content).hexdigest()[:16]}.txt"

    def save(self) -> None:
        saved_files.write(self.path, self._content)

    @cached_property
    def _content(self) -> bytes:
        return "".join(f"=== {kind} {head}\n{body}\n\n" for kind, head, body in self.steps).encode("utf-8", "replace")

    def _masked(self, texts: Sequence[tuple[str, str]]) -> list[str]:
        texts = [(plain(text), source) for text, source in texts]
        if not self._masker:
            return [text for text, _ in texts]
        return list(map(self._masker.mask_known, self._masker.mask_new(texts)))
