"""Does the work of a `leadline convert` that Codex's model is about to run, since its sandbox may allow no writing.

The command then finds its results in the cache. Whatever is missed here, it tries in the temporary folder.
"""

from __future__ import annotations

import glob
import os
import re
from contextlib import suppress
from pathlib import Path

from ..documents import batch, page_lists, search
from ..documents.formats import SUFFIXES
from ..documents.options import configured
from ..hosts import conversation
from . import arguments
from .events import Event

_MOST_DOCUMENTS, _MOST_NAMES = 500, 20_000
_COMMAND = r"""(?:^|scripts[/\\])leadline(?:\.cmd)?['"]?\s+(convert|tokens)\s((?:"[^"]*"|'[^']*'|[^;&|\n])*)"""


def convert_ahead(event: Event, command: str) -> None:
    for verb, line in re.findall(_COMMAND, command):
        pages: tuple[int, ...] = ()
        with suppress(ValueError):  # the command says what is wrong
            pages = page_lists.parse("".join(re.findall(r"""--pages[= ]+['"]?([\d,-]+)""", line)[-1:]))
        words = arguments.words(re.sub(r"""(?:-o|--output)[= ]+(?:"[^"]*"|'[^']*'|\S+)""", "", line))
        paths = dict.fromkeys(path for word in words for path in _documents(word, event.get("cwd") or os.getcwd()))
        options, current = configured()._replace(pages=pages), conversation.of_hook(event)
        batch.convert_all(list(paths)[:_MOST_DOCUMENTS], options, current, hand_over=verb == "convert")


def _documents(word: str, cwd: str) -> list[Path]:
    given = os.path.normpath(os.path.join(cwd, os.path.expanduser(word)))
    if os.path.isdir(given):
        return list(search.documents_in(Path(given), most=_MOST_NAMES))
    return [
        Path(name)
        for name in ([given] if os.path.exists(given) else glob.glob(given))
        if name.lower().endswith(SUFFIXES)
    ]
