"""The Markdown that the readers share, so that a table, a comment or a deletion looks the same in every format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ....system.wording import clipped
from . import colours, symbols

# A run of text has a sum of these. They are listed from the innermost mark to the outermost.
RAISED, LOWERED, ITALIC, BOLD, STRUCK, HIDDEN, COVERED, TINY = (1 << bit for bit in range(8))
EMPHASIS = BOLD | ITALIC
COVERED_MARK = "[covered]"
LEAST_RAISE_POINTS = 3  # text that is moved up this far reads as an exponent
LARGEST_TINY_POINTS = 1.5  # nobody can read text of this size, so it counts as hidden
_MARKS = {
    RAISED: "<sup>{}</sup>",
    LOWERED: "<sub>{}</sub>",
    ITALIC: "*{}*",
    BOLD: "**{}**",
    STRUCK: "~~{}~~",
    HIDDEN: "[hidden: {}]",
}
_NOTES = {
    ("</del>", "</ins>"): "Tracked changes are marked: <del> is a pending deletion, <ins> a pending insertion.",
    ("[hidden: ",): "Text that the document hides from its readers is marked [hidden: …].",
    (COVERED_MARK,): "Text under a black box is left out, and marked [covered]. The file itself still holds it.",
}

_LOOKS_LIKE_STRUCTURE = re.compile(r"^([ \t]*)(#+[ \t]|<!--|```|~~~)", re.MULTILINE)
_PAGE_NUMBER = re.compile(r"(?i)[\W_]*(page\W*)?(\d{1,3}\b\W*)?((of|(?<=/))\W*\d{0,3}\W*)?")
_DAY = r"^(?!0000|1899|1900)\d{4}-\d\d-\d\d"  # programs write those years for a date that was removed
_LONGEST_QUOTE = 80
_PADDED_COLUMNS = 64  # past this a short row stays short, or one wide row would swell all the others


class Look(NamedTuple):
    """How a run of text is formatted. Readers only report this, and `inline` decides what it means."""

    marks: int = 0
    font: str = ""
    colour: str = ""  # "" if the program picks one that can be read
    fill: str = ""  # the highlight or shading of the run, its paragraph or its cell
    page: str = colours.WHITE  # what lies behind that
    address: str = ""  # that it links to
    changes: tuple[str, ...] = ()  # the opening tags of its tracked changes

    def plus(self, marks: int) -> Look:
        return self._replace(marks=self.marks | marks) if marks else self

    def switched(self, marks: int, on: object) -> Look:
        return self._replace(marks=self.marks | marks if on else self.marks & ~marks)

    def filled(self, fill: str) -> Look:
        return self._replace(fill=fill) if fill else self

    def linked(self, address: str) -> Look:
        return self._replace(address=address) if address else self

    def changed(self, tag: str, author: str = "", date: str = "") -> Look:
        """As part of a tracked change. `tag` is "ins" or "del", and `date` begins with an ISO date."""
        facts = {"author": one_line(re.sub(r'["<>|]', " ", author)), "date": "".join(re.findall(_DAY, date))}
        opening = tag + "".join(f' {name}="{value}"' for name, value in facts.items() if value)
        others = (each for each in self.changes if not each.startswith(tag))
        return self._replace(changes=tuple(sorted([*others, opening], reverse=True)))

    def for_marker(self) -> Look:
        """For words of ours among the text, such as a picture's marker, which no font or colour applies to."""
        return Look(self.marks & (STRUCK | HIDDEN), address=self.address, changes=self.changes)


PLAIN = Look()
ON_UNKNOWN = Look(page=colours.UNKNOWN)
Run = tuple[str, Look]


class Item(str):
    """A list item: it follows another without an empty line."""


def inline(runs: Iterable[Run]) -> str:
    """Neighbours that mean the same share their marks, and a tracked change or a link is not split by emphasis."""
    meant = [
        (symbols.shown(look.font, text), look.changes, look.address, marks_of(look)) for text, look in runs if text
    ]
    parts = []
    for (changes, address), stretch in groupby(meant, itemgetter(1, 2)):
        text = "".join(
            marked("".join(map(itemgetter(0), same)), marks) for marks, same in groupby(stretch, itemgetter(3))
        )
        text = link(text, address) if address else text
        for opening in changes if (core := text.strip()) else ():
            text = text.replace(core, core := f"<{opening}>{core}</{opening[:3]}>", 1)
        parts.append(text)
    return "".join(parts).strip()


@lru_cache(maxsize=1024)
def marks_of(look: Look) -> int:
    """With those that follow from its colours. Black text on a black fill is how people redact in an editor."""
    marks = look.marks & ~TINY | (HIDDEN if look.marks & TINY else 0)
    if colours.alike(look.colour, look.fill or look.page):
        marks |= COVERED if colours.alike(look.fill, colours.BLACK) else HIDDEN
    return COVERED if marks & COVERED else marks & ~EMPHASIS if marks & HIDDEN else marks


def box(ticked: object) -> str:
    return "☒" if ticked else "☐"


def notes_on(markdown: str) -> list[str]:
    """What the user and the model are told of the marks in it."""
    return [note for marks, note in _NOTES.items() if any(mark in markdown for mark in marks)]


def link(text: str, address: str) -> str:
    """The address of a covered link would often tell what its text was."""
    label = text.strip()
    if not label or label == address.removeprefix("mailto:") or COVERED_MARK in label:
        return text
    return text.replace(label, f"[{label}]({address.replace(' ', '%20')})", 1)


def marked(text: str, marks: int) -> str:
    core = inside = text.strip() if marks else ""
    if not core:
        return text
    for mark, form in _MARKS.items():
        if marks & mark:
            inside = form.format(inside)
    return text.replace(core, COVERED_MARK if marks & COVERED else inside, 1)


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


def watermark(text: str) -> str:
    return aside("Watermark", one_line(text))


def join(blocks: Iterable[str]) -> str:
    parts: list[str] = []
    listing = False
    for each in filter(None, blocks):
        tight, listing = listing and isinstance(each, Item), isinstance(each, Item)
        parts += "\n" if tight else "\n\n", each
    return "".join(parts[1:])
