"""Shortening texts and masking credentials, so that no cut leaves a part of one in view."""

from __future__ import annotations

import re

from ...masking import credentials
from .steps import CUT, plain

_MARGIN = 1_200  # masked beyond a cut inside a line: more than a credential with its name
_MOST_TRACED = 50


class Editor:
    """Prepares the texts of one hand-off, and remembers the credentials that it met."""

    def __init__(self, *, masking: bool) -> None:
        self.masking = masking
        self.secrets: set[str] = set()

    def excerpt(self, text: str, longest: int) -> str:
        """The head and the longer tail, where errors and totals are. It still has to be finished."""
        if len(text) <= longest:
            return text
        head, tail = self._head(text, longest * 2 // 5), self._tail(text, longest * 3 // 5)
        return "\n".join(filter(None, [head, CUT, tail]))

    def finish(self, texts: list[str]) -> list[str]:
        """Texts as they may leave: valid UTF-8, without terminal escapes, and masked."""
        # One call is many times as fast as one for each text, and no credential reaches across the separator.
        separator = "\n\0" + " " * 200 + "\n"
        whole = self._masked(separator.join(map(plain, texts)))
        # A key that was recognised in one place may stand bare in another. A plain word could be anything there.
        traced = sorted((s for s in self.secrets if len(s) >= 12 and re.search(r"\d", s)), key=lambda s: (-len(s), s))
        for secret in traced[:_MOST_TRACED]:
            whole = whole.replace(secret, credentials.MASK)
        return whole.encode("utf-8", "replace").decode().split(separator) if texts else []

    def _head(self, text: str, size: int) -> str:
        if (end := text.rfind("\n", size // 2, size)) > 0 or not size:
            return text[: max(end, 0)]
        return self._masked(plain(text[: size + _MARGIN]))[:size]

    def _tail(self, text: str, size: int) -> str:
        if not size:
            return ""
        if (start := text.find("\n", len(text) - size, len(text) - size // 2)) > 0:
            return text[start + 1 :]
        return self._masked(plain(text[-size - _MARGIN :]))[-size:]

    def _masked(self, text: str) -> str:
        if not self.masking:
            return text
        masked = credentials.mask(text)
        self.secrets |= masked.secrets
        return masked.text
