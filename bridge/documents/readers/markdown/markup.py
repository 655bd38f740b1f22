"""The Markdown that the readers share, so that a table, a comment or a deletion looks the same in every format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from ....system.wording import clipped

# A run of text has a sum of these. They are listed from the innermost mark to the outermost.
RAISED, LOWERED, ITALIC, BOLD, STRUCK, HIDDEN, INSERTED, DELETED = (1 << bit for bit in range(8))
_MARKS = {
    RAISED: "<sup>{}</sup>",
    LOWERED: "<sub>{}</sub>",
    ITALIC: "*{}*",
    BOLD: "**{}**",
    STRUCK: "~~{}~~",
    HIDDEN: "[hidden: {}]",
    INSERTED: "<ins>{}</ins>",
    DELETED: "<del>{}</del>",
}
Run = tuple[str, int, str]  # text, marks, the address that it links to

_LOOKS_LIKE_STRUCTURE = re.compile(r"^([ \t]*)(#+[ \t]|<!--|```|~~~)", re.MULTILINE)
_PAGE_NUMBER = re.compile(r"(?i)[\W_]*(page\W*)?(\d{1,3}\b\W*)?((of|(?<=/))\W*\d{0,3}\W*)?")
_LONGEST_QUOTE = 80
_PADDED_COLUMNS = 64  # past this a short row stays short, or one wide row would swell all the others


class Item(str):
    """A list item: it follows another without an empty line."""


def inline(runs: Iterable[Run]) -> str:
    parts = []
    for address, linked in groupby(filter(itemgetter(0), runs), itemgetter(2)):
        text = "".join(
            _marked("".join(map(itemgetter(0), same)), marks) for marks, same in groupby(linked, itemgetter(1))
        )
        parts.append(link(text, address) if address else text)
    return "".join(parts).strip()


def link(text: str, address: str) -> str:
    label = text.strip()
    if not label or label == address.removeprefix("mailto:"):
        return text
    return text.replace(label, f"[{label}]({address.replace(' ', '%20')})", 1)


def _marked(text: str, marks: int) -> str:
    core = marked = text.strip() if marks else ""
    if not core:
        return text
    for mark, form in _MARKS.items():
        if marks & mark:
            marked = form.format(marked)
    return text.replace(core, marked, 1)


def paragraph(text: str) -> str:
    """The document's own text must not pass for a heading or a page marker, which the outline is built from."""
    return _LOOKS_LIKE_STRUCTURE.sub(r"\1\\\2", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def heading(level: int, text: str) -> str:
    text = one_line(text)
    if text.startswith("**") and text.endswith("**") and text.count("**") == 2:
        text = text[2:-2]
    return f"{'#' * min(level, 6)} {text}" if text else ""


def demoted(markdown: str, levels: int) -> str:
    """For a document that is set inside another."""
    return re.sub(r"(?m)^#+(?= )", lambda marks: "#" * min(len(marks[0]) + levels, 6), markdown)


def item(text: str, depth: int = 0, label: str = "") -> str:
    if not text:
        return ""
    marker = label if re.fullmatch(r"\d+[.)]", label) else f"- {label}".rstrip()
    indent = "   " * depth
    return Item(f"{indent}{marker} " + paragraph(text).replace("\n", f"\n{indent}  "))


def block(runs: Sequence[Run], level: int = 0, label: str | None = None, depth: int = 0) -> str:
    """A heading if it has a level, a list item if it has a label ("" is a bullet), or else a paragraph."""
    text = inline(runs)
    if not text:
        return ""
    if level:
        return heading(level, f"{label or ''} {text}")
    if label is not None:
        return item(text, depth, label)
    first = next(run[0] for run in runs if run[0])
    indent = len(first) - len(first.lstrip(" "))
    return " " * indent * (indent > 1) + paragraph(text)  # in a listing of code, indentation is meaning


def aside(label: str, text: str) -> str:
    """What stands beside the body: a header, a text box, speaker notes."""
    if not text:
        return ""
    gap = "\n\n" if text.startswith(("|", "- ", "#")) else " "
    return "> " + f"**{one_line(label)}:**{gap}{text}".replace("\n", "\n> ")


def comment(author: str, text: str, about: str = "", kind: str = "Comment") -> str:
    by = f" by {author}" if author.strip() else ""
    return aside(f"{kind}{by}{f' on {about}' if about else ''}", paragraph(text.strip()))


def quoted(text: str) -> str:
    """Enough of a passage to find it by."""
    text = one_line(text)
    return f'"{clipped(text, _LONGEST_QUOTE)}"' if text else ""


def footnote(label: str, text: str) -> str:
    return f"[^{label}]: " + text.replace("\n", "\n    ") if text else ""


def margins(label: str, texts: Iterable[str]) -> list[str]:
    """Headers or footers, each once, without those that only number the page."""
    return [aside(label, text) for text in dict.fromkeys(texts) if not _PAGE_NUMBER.fullmatch(text)]


def cell(text: str) -> str:
    if "|" in text or "\n" in text or "\r" in text:
        return re.sub(r"\s*[\r\n]\s*", "<br>", text.strip().replace("|", "\\|"))
    return text


def table_row(cells: Sequence[str], width: int) -> str:
    return "| " + " | ".join(cells) + " |" + "  |" * (min(width, _PADDED_COLUMNS) - len(cells))


def table_head(cells: Sequence[str], width: int) -> str:
    return table_row([*cells, *[""] * (width - len(cells))], width) + "\n|" + " --- |" * width


def table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header, so none is invented. A table of one cell is only a frame."""
    filled = [row for row in rows if any(row)]
    if not filled:
        return ""
    width = max(map(len, filled))
    if width == 1 and len(filled) == 1:
        return filled[0][0]
    first, *rest = ([cell(text) for text in row] for row in filled)
    return "\n".join([table_head(first, width), *(table_row(row, width) for row in rest)])


def aligned(rows: Sequence[Sequence[tuple[int, str]]]) -> list[list[str]]:
    """Cells that are placed by their left edges, in the columns of the fullest row."""
    edges = [left for left, _ in max(rows, key=len, default=())]
    lined_up = []
    for row in rows:
        cells: list[str] = []
        for place, (left, text) in enumerate(row):
            free = range(len(cells), len(edges) - (len(row) - place - 1))
            column = min(free, key=lambda at: abs(edges[at] - left))
            cells += [*[""] * (column - len(cells)), text]
        lined_up.append(cells)
    return lined_up


def join(blocks: Iterable[str]) -> str:
    parts: list[str] = []
    listing = False
    for each in filter(None, blocks):
        tight, listing = listing and isinstance(each, Item), isinstance(each, Item)
        parts += "\n" if tight else "\n\n", each
    return "".join(parts[1:])
