"""The bookmarks of a PDF, which are its author's own outline."""

from __future__ import annotations

import re
from collections import defaultdict

import pypdfium2_raw as pdfium

from ..markdown import markup
from .content.pages import Pdf, wide_string
from .layout.headings import Bookmark

MOST = 20_000
DEEPEST = 4
_SAYS_NOTHING = re.compile(r"(?i)\W*(page|slide|bookmark|_\w+?|ole_link)?\W*\d*\W*")


def by_page(pdf: Pdf) -> dict[int, list[Bookmark]]:
    found: dict[int, list[Bookmark]] = defaultdict(list)
    seen: set[bytes] = set()  # a damaged file's bookmarks may run in a circle
    waiting = [(pdfium.FPDFBookmark_GetFirstChild(pdf.handle, None), 1)]
    while waiting and len(seen) < MOST:
        handle, level = waiting.pop()
        if not handle or bytes(handle) in seen or level > DEEPEST:
            continue
        seen.add(bytes(handle))
        title = markup.one_line(wide_string(pdfium.FPDFBookmark_GetTitle, handle))
        index = pdfium.FPDFDest_GetDestPageIndex(pdf.handle, pdfium.FPDFBookmark_GetDest(pdf.handle, handle))
        if index >= 0 and not _SAYS_NOTHING.fullmatch(title):
            found[index + 1].append(Bookmark(title, level))
        waiting.append((pdfium.FPDFBookmark_GetNextSibling(pdf.handle, handle), level))
        waiting.append((pdfium.FPDFBookmark_GetFirstChild(pdf.handle, handle), level + 1))
    return found
