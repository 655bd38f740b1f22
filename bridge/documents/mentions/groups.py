"""The documents that a prompt names together: by a pattern such as `papers/*.pdf`, or by a folder after `@`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ...hosts import patterns
from .. import search
from ..formats import SUFFIXES
from .locator import Locator

_MOST_GROUPS = 20  # a pasted script can hold any number of patterns
_MOST_NAMES = 20_000  # in one search, so that a large folder does not hold up the prompt
_WORD = r"""(?<![^\s(\[])(@?)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|((?:\\ |[^\s"`()])+))"""
_PUNCTUATION = ".,;:!?]"


def find(prompt: str, cwd: str, locator: Locator) -> Iterator[tuple[Path, bool]]:
    """Each document, and whether the user handed it over with @. That does not reach through a link in the folder."""
    for written, attached in islice(_groups(prompt), _MOST_GROUPS):
        if locator.file(written.strip("*"), trusted=attached):  # a name, which may be in bold
            continue
        head, star, rest = written.partition("*")
        start = max(head.rfind("/"), head.rfind("\\")) + 1 if star else len(head)
        pattern = patterns.folded(tuple(re.split(r"[/\\]", head[start:] + star + rest))) if star else ("**",)
        folder = locator.folder(head[:start] or ".", trusted=attached)
        if not folder or folder == os.path.dirname(folder):  # the whole disk is never meant
            continue
        if "**" in pattern and not attached and not patterns.is_inside(cwd, folder):
            continue
        deepest, real = None if "**" in pattern else len(pattern), os.path.realpath(folder)
        for path in search.documents_in(Path(folder), deepest=deepest, most=_MOST_NAMES):
            steps = patterns.folded(path.relative_to(folder).parts)
            if len(steps) in patterns.depths(pattern, steps, widely=False):
                yield path, attached and patterns.is_inside(real, os.path.realpath(path))


def _groups(prompt: str) -> Iterator[tuple[str, bool]]:
    for at_sign, *forms, bare in re.findall(_WORD, prompt):
        written = "".join(forms) or (bare if bare == "." else bare.rstrip(_PUNCTUATION))
        if re.search(r"\w|^\./?$", written) and (at_sign or ("*" in written and written.lower().endswith(SUFFIXES))):
            yield written, bool(at_sign)
