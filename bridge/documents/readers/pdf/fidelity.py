"""Holds a page's Markdown against its plain text, which another program read, and mends or replaces it.

The plain text has no structure but loses nothing. liteparse drops turned text, joins words across a dash, flattens
quotation marks, and now and then reads across columns.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from .characters import HYPHEN_BREAK, inert, tidy

MOST_STRAYS = 0.3  # of the page's text; past this the Markdown is not worth keeping
STRAYS = "<!-- elsewhere on this page -->"

# Scripts that are written without spaces are compared letter by letter, and so are those that run right to left,
# where PDFium turns ligatures round. Neither is matched by `_WORD`.
_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-˿Ͱ-ԯḀ-῿]+|[0-9]+")
_LETTER = re.compile(r"[^\W\0-\u058f\u1e00-\u218f\U0001d400-\U0001d7ff]")  # negated, as wide ranges compile slowly
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_TAGS = re.compile(r"</?(?:u|su[bp]|br)>")
_FLATTENED = str.maketrans("‘’‚“”„–—‐‑‒―−", "'''\"\"\"-------")
_TYPOGRAPHY = re.compile("[‘’‚“”„–—‐‑‒―−]")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


class Checked(NamedTuple):
    markdown: str
    fell_back: bool


def checked(markdown: str, plain: str) -> Checked:
    markdown = _with_typography(markdown, plain)
    whole = plain.replace(HYPHEN_BREAK, "")
    if _is_out_of_order(markdown, plain) or _is_mirrored(markdown, plain):
        return Checked(as_plain(plain, markdown), True)
    printed = Counter(_words(whole))
    kept = Counter(_words(_TAGS.sub(" ", markdown)))
    if missing := printed - kept:
        markdown = _with_word_breaks(markdown, plain, missing, printed)
        strays = _strays(markdown, whole, printed)
        if len(strays) > MOST_STRAYS * len(whole) or _is_in_pieces(printed, kept):
            return Checked(as_plain(plain, markdown), True)
        if strays:
            markdown += f"\n\n{STRAYS}\n{inert(strays)}"
    return Checked(markdown, False)


def as_plain(plain: str, markdown: str = "") -> str:
    """The plain text, with the headings that the Markdown found."""
    levels = {_letters(title): marks for marks, title in re.findall(r"(?m)^(#+ )(.*)", markdown)}
    levels.pop("", None)
    lines = (line.strip() for line in tidy(plain).split("\n"))
    marked = (f"\n{levels[key]}{line}\n" if (key := _letters(line)) in levels else inert(line) for line in lines)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(marked)).strip()


def agree(markdown: str, plain: str) -> bool:
    """Whether the two were decoded alike: most of the letters of one are in the other."""
    printed = Counter(_letters(plain))
    return (printed & Counter(_letters(markdown))).total() >= 0.7 * printed.total()


def _words(text: str) -> list[str]:
    return _WORD.findall(text) + ([] if text.isascii() else _LETTER.findall(text))


def _letters(text: str) -> str:
    """Without spaces, punctuation and Markdown's marks. Bytes are translated ten times faster than a string is."""
    bare = "".join(text.replace(HYPHEN_BREAK, "").split()).encode("utf-8", "replace")
    return bare.translate(None, _PUNCTUATION).decode()


def _with_typography(markdown: str, plain: str) -> str:
    """Quotation marks and dashes as they are printed, so that a quotation from the page can be found."""
    if not _TYPOGRAPHY.search(plain):
        return markdown
    plain, letters, at = " ".join(plain.split()), list(markdown), 0
    flat_plain, flat_markdown = _flattened(plain), _flattened(markdown)
    for mark in _TYPOGRAPHY.finditer(plain):
        # It is found by its neighbours, of which one side may be hidden by Markdown's own marks.
        for before, after in (8, 8), (8, 0), (0, 8), (2, 2):
            start = max(0, mark.start() - before)
            context = flat_plain[start : mark.end() + after]
            if len(context) > 2 and (found := _find_from(flat_markdown, context, at)) >= 0:
                at = found
                letters[found + mark.start() - start] = mark[0]
                break
    return "".join(letters)


def _flattened(text: str) -> str:
    return _TYPOGRAPHY.sub(lambda mark: mark[0].translate(_FLATTENED), text)


def _find_from(text: str, part: str, start: int) -> int:
    found = text.find(part, start)
    return found if found >= 0 else text.find(part)


def _is_out_of_order(markdown: str, plain: str) -> bool:
    """Whether sentences were pulled apart: where they run on to the next line, or within a line."""
    lines = [line.strip() for line in plain.split("\n")]
    joints = [
        before[-16:] + after[:16]
        for before, after in zip(lines, lines[1:])
        if len(before) > 25 and before[-1].islower() and after[:1].islower() and len(after) > 10
    ]
    letters = _letters(_TAGS.sub("", markdown))
    for pieces in joints, list(filter(_is_prose, lines)):
        broken = sum(_letters(piece) not in letters for piece in pieces)
        if broken >= 2 and broken > 0.25 * len(pieces):
            return not _is_drawn_across_columns(markdown, lines, letters)
    return False


def _is_drawn_across_columns(markdown: str, lines: list[str], letters: str) -> bool:
    """Then it is the plain text that is out of order: its lines begin in one paragraph and end in another."""
    paragraphs = _letters(_TAGS.sub("", re.sub(r"(?ms)^\|[^\n]*|^```.*?^```", "", markdown)))
    long = [spelling for spelling in map(_letters, lines) if len(spelling) > 40]
    across = sum(line not in letters and line[:12] in paragraphs and line[-12:] in paragraphs for line in long)
    return across >= max(3, 0.4 * len(long))


def _is_prose(line: str) -> bool:
    """Not a table's row, whose cells may wrap, nor a formula, which liteparse rewrites."""
    if _LETTER.match(line):
        return len(_LETTER.findall(line)) >= max(10, 0.6 * len(line)) and not _RIGHT_TO_LEFT.search(line)
    return len(line) > 30 and line.isascii() and line[1:].islower() and not re.search(r"\d", line)


def _is_in_pieces(printed: Counter[str], kept: Counter[str]) -> bool:
    """Whether widely spaced words came out as `S ou r c e`."""
    broken = sum(times for word, times in (printed - kept).items() if len(word) >= 4)
    pieces = sum(times for word, times in (kept - printed).items() if len(word) <= 2)
    return broken > max(3, 0.05 * printed.total()) and pieces > 2 * broken


def _is_mirrored(markdown: str, plain: str) -> bool:
    """Whether right-to-left words are spelled in the order that they are seen from the left."""
    words = set(re.findall(f"{_RIGHT_TO_LEFT.pattern}{{4,}}", plain)) if _RIGHT_TO_LEFT.search(plain) else ()
    return sum((word[::-1] in markdown) - (word in markdown) for word in words) > 0


def _with_word_breaks(markdown: str, plain: str, missing: Counter[str], printed: Counter[str]) -> str:
    """Parts words that were glued, and joins those that a hyphen at the end of a line broke."""
    invented = set(_WORD.findall(markdown)) - printed.keys()
    if not invented:
        return markdown
    words = list(_WORD.finditer(plain))
    for first, second in zip(words, words[1:]):
        gap, joined = plain[first.end() : second.start()], first[0] + second[0]
        if gap == HYPHEN_BREAK:
            if joined in missing:
                markdown = re.sub(rf"\b{first[0]}-?\s+{second[0]}\b", joined, markdown, count=1)
        elif joined in invented and len(gap) <= 2 and gap != "-\n":
            apart = first[0] + (gap.strip() or " ") + second[0]
            markdown = re.sub(rf"\b{joined}\b", apart.replace("\\", r"\\"), markdown, count=1)
    return markdown


def _strays(markdown: str, plain: str, printed: Counter[str]) -> str:
    """The lines of the page that the Markdown lacks, or lacks a word of."""
    bare = _TAGS.sub(" ", markdown)
    kept, letters = Counter(_words(bare)), _letters(bare)
    missing = printed - kept
    strays = []
    for line in dict.fromkeys(plain.split("\n")):
        words, spelling = _words(line), _letters(line)
        lacking = [word for word in words if word in missing]
        if not lacking or (len(spelling) > 5 and spelling in letters):  # only its spacing differs
            continue
        # A word that is only spelled apart, as a letter and its subscript are, is still there.
        has_lost_word = any(word not in kept and (word.isdigit() or word not in letters) for word in lacking)
        is_lost_repeat = len(lacking) == len(words) and spelling not in letters and not _RIGHT_TO_LEFT.search(line)
        if has_lost_word or is_lost_repeat:
            strays.append(line)
    return tidy("\n".join(line.strip() for line in strays))
