"""Gathers glyphs into pieces, apart for each way that text runs on the page, and pieces into words."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ..tables.geometry import Box
from .glyphs import RIGHT_TO_LEFT, Glyphs
from .model import ASCENT, DESCENT, Frame, Glyph, Piece, Word, transformed
from .objects import Text

SLANTED = 4  # in the place of a number of quarter turns
_LEADER = "..."
_SPACED_TITLE = 7  # letters. Fewer in one object are likelier to be a list, as TeX draws no spaces.
_MOST_SKEW = 0.06  # quarter turns: about five degrees
# Gaps, as shares of the size of the type.
WORD_GAP = 0.2  # parts words though nothing says that there is a space
_OVERHANG = 0.12  # of an italic f, whose box reaches over the space after it
_TOUCHING = 0.02  # a space that was drawn and then taken back
_WIDEST_LETTER_SPACING = 0.55


def read(glyphs: Glyphs, page: Box) -> dict[int, list[Piece]]:
    """By the turn that makes them upright. Those that slant are placed on the page as it is stored."""
    if RIGHT_TO_LEFT.search("".join(glyphs.letters)):
        glyphs = _as_seen(glyphs)
    is_vertical = _runs_down(glyphs)
    scales = _size_corrections(glyphs)
    found: dict[int, list[Piece]] = defaultdict(list)
    matrices = [Frame(page, turn).matrix for turn in range(4)]
    spaced, after_drawn_space = True, False
    for text, start, end in _stretches(glyphs.texts):
        if text is None:
            spaced = spaced or " " in glyphs.letters[start:end]
            continue
        turn = round(text.angle) % 4
        if abs(text.angle - round(text.angle)) > _MOST_SKEW:
            found[SLANTED] += _one_by_one(glyphs, range(start, end), text, Frame(page), spaced)
        elif is_vertical and not turn and not _runs_across(glyphs, start, end):
            found[3] += _one_by_one(glyphs, range(start, end), text, Frame(page, 3), spaced=False)
        else:
            _, b, _, d, e, f = matrices[turn]
            firsts, lasts = ((glyphs.lefts, glyphs.rights), (glyphs.lows, glyphs.highs))[turn % 2]
            lefts, rights = firsts[start:end], lasts[start:end]
            if turn > 1:
                lefts, rights = [e - edge for edge in rights], [e - edge for edge in lefts]
            elif e:
                lefts, rights = [e + edge for edge in lefts], [e + edge for edge in rights]
            size = max(0.1, text.size * scales.get(id(text.source.font), 1))
            row = list(zip(glyphs.letters[start:end], lefts, rights))
            if text.source.font.italic:
                row = [(letter, left, right - _OVERHANG * size * letter.endswith("f")) for letter, left, right in row]
            parts = _split(row, b * text.x + d * text.y + f, size, text, spaced)
            if parts:
                parts[0].after_drawn_space |= after_drawn_space
            after_drawn_space = row[-1][0] == " " and row[-1][2] > row[-1][1]
            found[turn] += parts
        spaced = glyphs.letters[end - 1] == " "
    return {turn: pieces for turn, pieces in found.items() if pieces}


def words(pieces: Iterable[Piece]) -> list[Word]:
    groups: list[list[Piece]] = []
    last = None
    for piece in _with_leaders_apart(pieces):
        if last and _touches(last, piece) and last.text.startswith(_LEADER) == piece.text.startswith(_LEADER):
            groups[-1].append(piece)
        else:
            groups.append([piece])
        last = piece
    return list(map(Word, _without_letter_spacing(groups)))


def _with_leaders_apart(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if _LEADER in piece.text:
            dots = [
                piece.glyphs[at]
                for at in range(len(piece.glyphs) - 2)
                if all(glyph[0] == "." for glyph in piece.glyphs[at : at + 3])
            ]
            yield from piece.cut(dots[0][1], dots[-1][1] + 3 * (dots[-1][2] - dots[-1][1])) if dots else [piece]
        else:
            yield piece


def _touches(last: Piece, piece: Piece) -> bool:
    if piece.spaced and (piece.source is last.source or abs(piece.left - last.right) > _TOUCHING * piece.size):
        return False
    size = max(last.size, piece.size)
    return (
        -0.6 * size < piece.left - last.right < WORD_GAP * size
        and abs(piece.baseline - last.baseline) < 0.6 * size
        and size < 2 * min(last.size, piece.size) + 1  # an initial that stands beside several lines is not joined here
    )


def _without_letter_spacing(groups: list[list[Piece]]) -> Iterator[list[Piece]]:
    """Joins `S O U R C E`, where each letter was placed by itself."""
    for are_letters, same in groupby(groups, _is_one_letter):
        row = list(same)
        if not are_letters or len(row) < 4:
            yield from row
            continue
        letters = [group[0] for group in row]
        gaps = [(after.left - before.right) / after.size for before, after in zip(letters, letters[1:])]
        usual, word = sorted(gaps)[len(gaps) // 2], letters[:1]
        for before, letter, gap in zip(letters, letters[1:], gaps):
            is_next = letter.baseline == before.baseline and 0 < gap < min(usual + 0.12, _WIDEST_LETTER_SPACING)
            if not is_next or letter.after_drawn_space or (letter.source is before.source and len(row) < _SPACED_TITLE):
                yield word
                word = []
            word.append(letter)
        yield word


def _is_one_letter(group: list[Piece]) -> bool:
    text = group[0].text
    return len(group) == 1 == len(text) and text.isalpha() and not group[0].source.font.mathematical


def _stretches(texts: Sequence[Text | None]) -> Iterator[tuple[Text | None, int, int]]:
    start = 0
    for _, same in groupby(map(id, texts)):
        end = start + len(list(same))
        yield texts[start], start, end
        start = end


def _split(row: list[Glyph], baseline: float, size: float, text: Text, spaced: bool) -> list[Piece]:
    """The glyphs of one object, cut at its spaces and gaps."""
    starts: list[tuple[list[Glyph], bool, bool]] = []
    held: list[Glyph] = []
    widest, edge = WORD_GAP * size + _letter_spacing(row, size), 0.0
    after_space = is_drawn = False
    for glyph in row:
        letter, left, right = glyph
        if letter in " \n":
            after_space = after_space or letter == " "
            if right > left and letter == " ":  # one that PDFium only supposes has no width
                is_drawn, edge = True, min(edge, left)  # the letter before it may lean over it
            continue
        if not held or (abs(left - edge) > _TOUCHING * size if after_space else not -2.5 * size < left - edge < widest):
            spaced, held = bool(held) or spaced or after_space, []
            starts.append((held, spaced, is_drawn))
        held.append(glyph)
        edge, after_space, is_drawn = right, False, False
    pieces = []
    for glyphs, is_spaced, is_drawn in starts:
        pieces.append(Piece(glyphs, baseline, size, text.source, is_spaced))
        pieces[-1].after_drawn_space = is_drawn
    return pieces


def _letter_spacing(row: list[Glyph], size: float) -> float:
    if len(row) < 4 or row[1][1] - row[0][2] < 0.05 * size:
        return 0
    gaps = sorted(
        after[1] - before[2] for before, after in zip(row, row[1:]) if before[0].isalpha() and after[0].isalpha()
    )
    usual = gaps[len(gaps) // 2] if len(gaps) >= 3 else 0
    return usual if 0 < usual < _WIDEST_LETTER_SPACING * size else 0


def _one_by_one(glyphs: Glyphs, places: range, text: Text, frame: Frame, spaced: bool) -> Iterator[Piece]:
    """For text whose glyphs do not share a baseline in `frame`."""
    for at in places:
        if glyphs.letters[at].strip():
            box = transformed(Box(glyphs.lefts[at], glyphs.lows[at], glyphs.rights[at], glyphs.highs[at]), frame.matrix)
            across, down, size = (box.left + box.right) / 2, (box.top + box.bottom) / 2, max(0.1, text.size)
            glyph = glyphs.letters[at], across - size / 2, across + size / 2
            yield Piece([glyph], down + (ASCENT - DESCENT) / 2 * size, size, text.source, spaced)
        spaced = glyphs.letters[at] == " "


def _runs_down(glyphs: Glyphs) -> bool:
    """Whether most ideographs and kana are drawn just under the one before."""
    if max(glyphs.letters, default="") < "\u3040":
        return False
    places = [at for at, letter in enumerate(glyphs.letters) if "\u3040" <= letter < "\ud7b0"][:400]
    steps = 0
    for before, after in zip(places, places[1:]):
        if (text := glyphs.texts[before]) and not round(text.angle):
            aside, down = abs(glyphs.lefts[after] - glyphs.lefts[before]), glyphs.highs[before] - glyphs.highs[after]
            steps += aside < 0.3 * text.size < down < 2 * text.size
    return steps > max(3, 0.6 * len(places))


def _runs_across(glyphs: Glyphs, start: int, end: int) -> bool:
    """As a running head does on a page of vertical text."""
    return end - start > 2 and abs(glyphs.lefts[end - 1] - glyphs.lefts[start]) > abs(
        glyphs.highs[end - 1] - glyphs.highs[start]
    )


def _size_corrections(glyphs: Glyphs) -> dict[int, float]:
    """A font that the file draws itself has no name and may have any scale. Letters are about half as wide as high."""
    advances: dict[int, list[float]] = defaultdict(list)
    for at, text in enumerate(glyphs.texts):
        if text and not text.source.font.name and text.size and glyphs.letters[at].strip():
            across, up = glyphs.rights[at] - glyphs.lefts[at], glyphs.highs[at] - glyphs.lows[at]
            advances[id(text.source.font)].append((up if round(text.angle) % 2 else across) / text.size)
    usual = {font: sorted(found)[len(found) // 2] for font, found in advances.items()}
    return {font: 2 * advance for font, advance in usual.items() if advance and not 0.2 < advance < 1.5}


def _as_seen(glyphs: Glyphs) -> Glyphs:
    """Undoes PDFium's ordering of right-to-left lines, which takes no account of columns and cells."""
    letters, order = list(glyphs.letters), list[int]()
    for _, line in groupby(range(len(letters)), lambda at: letters[at] == "\n"):
        places = list(line)
        if RIGHT_TO_LEFT.search("".join(letters[places[0] : places[-1] + 1])):
            places = _from_the_left(glyphs, letters, places)
        order += places
    columns: list[list[Any]] = [letters, glyphs.texts, glyphs.lefts, glyphs.highs, glyphs.rights, glyphs.lows]
    return Glyphs._make([*([column[at] for at in order] for column in columns), glyphs.guessed, glyphs.unknown])


def _from_the_left(glyphs: Glyphs, letters: list[str], places: list[int]) -> list[int]:
    """Also joins in `letters` the parts of a ligature, and a vowel sign with its letter, spelled from the left."""
    first = next(filter(None, (glyphs.texts[at] for at in places)), None)
    turn = round(first.angle) % 4 if first else 0
    starts, ends = ((glyphs.lefts, glyphs.rights), (glyphs.lows, glyphs.highs))[turn % 2]
    bases: list[int] = []
    signs: list[int] = []
    for at in places:
        if len(letters[at]) == 1 and unicodedata.combining(letters[at]):
            signs.append(at)
        elif bases and (starts[at], ends[at]) == (starts[bases[-1]], ends[bases[-1]]) and letters[at] != " ":
            letters[bases[-1]] += letters[at]
        elif glyphs.texts[at] and (ends[at] > starts[at] or letters[at] != " "):
            letters[at] = letters[at][::-1]
            bases.append(at)
    for at in signs if bases else ():
        base = min(
            bases, key=lambda base: abs(starts[base] + ends[base] - starts[at] - ends[at]) + 99 * (letters[base] == " ")
        )
        letters[base] = letters[at] + letters[base]
    return sorted(bases, key=lambda at: starts[at] + ends[at], reverse=turn > 1)
