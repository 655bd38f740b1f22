"""Headings, lists, tables and columns, found by liteparse, as Markdown for each page."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from . import printed_rows
from .characters import inert

ENGINE = "liteparse"
BATCH = 200  # pages held at once


def markdown_pages(source: Path, pages: int) -> Iterator[str | None]:
    """One item for each page: None where liteparse failed."""
    # Its Python wrapper takes longer to import than a short PDF takes to convert. The version is pinned.
    native = import_module("liteparse._liteparse")
    for first in range(1, pages + 1, BATCH):
        numbers = range(first, min(first + BATCH, pages + 1))
        parser = native.LiteParse(
            ocr_enabled=False,  # on by default, and it downloads language data
            target_pages=f"{first}-{numbers[-1]}",
            max_pages=pages,
            continue_on_page_error=True,
            extract_blocks=True,
            extract_links=False,
            keep_headers_footers=True,
            preserve_very_small_text=True,
            image_mode="off",
            output_format="text",
            quiet=True,
        )
        parsed = {page.page_num: page for page in _parse(parser, source).pages}
        yield from (_page(parsed[number]) if number in parsed else None for number in numbers)


def _parse(parser: Any, source: Path) -> Any:
    """liteparse goes by the ending, and would start LibreOffice for a PDF that is named .docx."""
    if source.suffix.lower() == ".pdf" and str(source).isprintable():
        return parser.parse(str(source))
    content = source.read_bytes()
    return parser.parse_bytes(content[content.find(b"%PDF-") :])


def _page(page: Any) -> str:
    parts: list[str] = []
    earlier = ""
    for block in page.blocks or ():
        if not (text := _block(block, page)):
            continue
        kind = _kind(block)
        if parts and kind == "paragraph" and earlier == kind and _runs_on(parts[-1], text):
            parts.append(" ")
        elif parts:
            parts.append("\n" if kind == earlier == "list_item" else "\n\n")
        parts.append(text)
        earlier = kind
    return "".join(parts)


def _kind(block: Any) -> str:
    """A bold start makes liteparse take a paragraph's first line for a heading. Headings do not end in mid-word."""
    return "paragraph" if block.kind == "heading" and (block.text or "").endswith("-") else str(block.kind)


def _runs_on(before: str, after: str) -> bool:
    """liteparse also ends a paragraph where a column does, or the spacing of lines changes."""
    return len(before) > 40 and (before[-1].islower() or before[-1] == ",") and after[0].islower()


def _block(block: Any, page: Any) -> str:
    kind, text = _kind(block), (block.text or "").strip()
    if kind == "table":
        return printed_rows.markdown(block, page)
    if kind in ("code", "grid_fallback"):
        return printed_rows.fenced(block.lines or [])
    if not text:
        return ""
    if kind == "heading":
        return f"{'#' * (block.level or 1)} {text}"
    emphasis = "**" * block.bold + "*" * block.italic
    if kind == "list_item":
        return f"{'  ' * (block.level or 0)}{block.marker if block.ordered else '-'} {emphasis}{text}{emphasis}"
    return inert(f"{emphasis}{text}{emphasis}")
