"""The tables of a page's structure tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2_raw as pdfium

from .model import Word
from .pages import Page, wide_string

_DEEPEST = 40
Tagged = list[list[list[int]]]  # rows, their cells, and the tags of what each holds


def tables(page: Page) -> list[Tagged]:
    tree = pdfium.FPDF_StructTree_GetForPage(page.handle)
    if not tree:
        return []
    try:
        roots = (
            pdfium.FPDF_StructTree_GetChildAtIndex(tree, at) for at in range(pdfium.FPDF_StructTree_CountChildren(tree))
        )
        return [
            [
                [list(_tags(cell)) for cell in _find(_children(row), ("TD", "TH"))]
                for row in _find(_children(table), ("TR",))
            ]
            for table in _find(filter(None, roots), ("Table",))
        ]
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def with_words(tagged: Sequence[Tagged], words: Sequence[Word]) -> list[list[list[list[Word]]]]:
    by_tag = defaultdict(list)
    for word in words if tagged else ():
        by_tag[word.pieces[0].source.tag].append(word)
    filled = ([[[word for tag in cell for word in by_tag[tag]] for cell in row] for row in table] for table in tagged)
    return [rows for table in filled if (rows := [row for row in table if any(row)])]


def _children(element: Any) -> Iterator[Any]:
    """Those that have something on this page."""
    count = pdfium.FPDF_StructElement_CountChildren(element)
    return filter(None, (pdfium.FPDF_StructElement_GetChildAtIndex(element, at) for at in range(count)))


def _find(elements: Iterator[Any], kinds: tuple[str, ...], depth: int = 0) -> Iterator[Any]:
    for element in elements:
        if wide_string(pdfium.FPDF_StructElement_GetType, element) in kinds:
            yield element
        elif depth < _DEEPEST:
            yield from _find(_children(element), kinds, depth + 1)


def _tags(element: Any, depth: int = 0) -> Iterator[int]:
    for at in range(pdfium.FPDF_StructElement_CountChildren(element)):
        if (tag := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
            yield tag
        elif depth < _DEEPEST and (child := pdfium.FPDF_StructElement_GetChildAtIndex(element, at)):
            yield from _tags(child, depth + 1)
