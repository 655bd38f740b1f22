"""Reading order: cuts a page into columns where white channels part bodies of text."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Union

from ..content.model import Word
from ..tables.geometry import Table
from . import lines
from .lines import Line

_CHANNELS_TRIED = 8
_DEEPEST = 30
_LONG_LIST = 8  # lines
# In sizes of the type.
_WIDEST_LEADING = 1.65
_WIDEST_SPACE = 1.5
_NARROWEST_COLUMN = 9


class Placed(NamedTuple):
    """A table in the flow of the page."""

    left: float
    top: float
    right: float
    bottom: float
    order: int
    table: Table[Word]


Item = Union[Line, Placed]
Band = list[Item]  # side by side, with white above and below


class _Channel(NamedTuple):
    left: float
    right: float
    first: int  # band
    end: int


def columns(words: Sequence[Word], tables: Sequence[Table[Word]], *, from_right: bool) -> list[list[Item]]:
    """Each is whole lines and tables, from the top down."""
    items: list[Item] = [*lines.stretches(words)]
    items += [Placed(*table.box, min(word.order for word in table.words), table) for table in tables if table.words]
    sizes = sorted(word.size for word in words)
    found = []
    for column in _cut(items, sizes[len(sizes) // 2] if sizes else 10, from_right, 0):
        whole: list[Item] = [*lines.joined(item for item in column if isinstance(item, Line))]
        for table in sorted((item for item in column if isinstance(item, Placed)), key=lambda table: table.top):
            whole.insert(sum(item.top < table.top for item in whole), table)
        found.append(whole)
    return found


def _cut(items: list[Item], size: float, from_right: bool, depth: int) -> Iterator[list[Item]]:
    if not items:
        return
    bands = _bands(items)
    for channel in _channels(bands, size) if depth < _DEEPEST and len(bands) < len(items) else ():
        channel = _trimmed(channel, bands, size)
        left, right = _sides(bands[channel.first : channel.end], channel)
        if _are_columns(left, right):
            above, below = _flat(bands[: channel.first]), _flat(bands[channel.end :])
            for part in above, *((right, left) if from_right else (left, right)), below:
                yield from _cut(part, size, from_right, depth + 1)
            return
    yield items


def _bands(items: list[Item]) -> list[Band]:
    bands: list[Band] = []
    floor = -math.inf
    for item in sorted(items, key=lambda item: item.top):
        if item.top >= floor - 1:
            bands.append([])
        bands[-1].append(item)
        floor = max(floor, item.bottom)
    return bands


def _channels(bands: Sequence[Band], size: float) -> list[_Channel]:
    """White strips with something on both sides, the tallest first."""
    narrowest = lines.NARROWEST_GUTTER * size
    running: dict[tuple[float, float], int] = {}
    found = []
    for at, band in enumerate([*bands, []]):
        gaps = list(_gaps(band, narrowest)) if band else []
        going_on = dict.fromkeys(gaps, at)
        for (left, right), first in running.items():
            narrowed = [
                (max(left, start), min(right, end))
                for start, end in gaps
                if min(right, end) - max(left, start) >= narrowest
            ]
            for strip in narrowed:
                going_on[strip] = min(first, going_on.get(strip, at))
            if not narrowed and math.isfinite(right - left):
                found.append(_Channel(left, right, first, at))
        running = going_on
    return _tallest(found, bands)


def _tallest(channels: list[_Channel], bands: Sequence[Band]) -> list[_Channel]:
    """Without those that are only the lower part of another."""

    def size(channel: _Channel) -> tuple[float, float]:
        floor = max(item.bottom for item in bands[channel.end - 1])
        return floor - bands[channel.first][0].top, channel.right - channel.left

    distinct: list[_Channel] = []
    for channel in sorted(channels, key=size, reverse=True):
        overlapping = (other for other in distinct if other.left < channel.right and channel.left < other.right)
        if not any(other.first <= channel.first and other.end == channel.end for other in overlapping):
            distinct.append(channel)
        if len(distinct) == _CHANNELS_TRIED:
            break
    return distinct


def _gaps(band: Band, narrowest: float) -> Iterator[tuple[float, float]]:
    edge = -math.inf
    for item in sorted(band, key=lambda item: item.left):
        if item.left - edge >= narrowest:
            yield edge, item.left
        edge = max(edge, item.right)
    yield edge, math.inf


def _trimmed(channel: _Channel, bands: Sequence[Band], size: float) -> _Channel:
    """Without the running heads, and other sections, that the channel passes through by chance.

    They are told by a white line across both columns, and by being drawn before or after all the rest.
    """
    cuts = [channel.first]
    orders = [[item.order for item in band] for band in bands]
    for at in range(channel.first + 1, channel.end):
        gap = bands[at][0].top - max(item.bottom for item in bands[at - 1])
        if gap > 0.9 * size:
            above = [order for band in orders[cuts[-1] : at] for order in band]
            below = [order for band in orders[at : channel.end] for order in band]
            is_edge = (at == 1 and _is_one_line(bands[0])) or (at == len(bands) - 1 and _is_one_line(bands[at]))
            if max(above) < min(below) or (is_edge and gap > 1.2 * size and _is_apart(above, below)):
                cuts.append(at)
    first, end = max(
        zip(cuts, [*cuts[1:], channel.end]), key=lambda span: min(map(len, _sides(bands[span[0] : span[1]], channel)))
    )
    return channel._replace(first=first, end=end)


def _is_one_line(band: Band) -> bool:
    return all(isinstance(item, Line) and abs(item.top - band[0].top) < item.size for item in band)


def _is_apart(one: list[int], other: list[int]) -> bool:
    few, many = sorted((one, other), key=len)
    low, high = min(many), max(many)
    return not any(low < order < high for order in few)


def _sides(bands: Sequence[Band], channel: _Channel) -> tuple[list[Item], list[Item]]:
    items = _flat(bands)
    return [item for item in items if item.left < channel.right], [item for item in items if item.left >= channel.right]


def _flat(bands: Sequence[Band]) -> list[Item]:
    return [item for band in bands for item in band]


def _are_columns(left: list[Item], right: list[Item]) -> bool:
    """And not rows: labels with their values, numbers with their clauses, titles with their pages."""
    if not (left and right):
        return False
    one, other = (lines.joined(item for item in side if isinstance(item, Line)) for side in (left, right))
    with_table = [any(isinstance(item, Placed) for item in side) for side in (left, right)]
    if any(with_table):
        return all(has_table or not _is_labels(side) for has_table, side in zip(with_table, (one, other)))
    fewer, more = sorted((one, other), key=len)
    if len(more) < 2:
        return False
    if _is_prose(one, facing_right=True) and _is_prose(other, facing_right=False):
        return True
    if any(_is_marker_of(marker, line) for marker in one if len(marker.text) <= 2 for line in other):
        return False
    drawn = sorted([(item.order, 0) for item in left] + [(item.order, 1) for item in right])
    turns = len(list(groupby(side for _, side in drawn)))
    if not _are_level(fewer, more):
        return turns <= max(3, len(fewer)) or (_is_prose(more, facing_right=more is one) and not _is_labels(fewer))
    # A form's labels are also drawn before its values. Their lines pair off, or have room to write in between.
    pair_off = len(fewer) == len(more) < _LONG_LIST
    is_block = len(fewer) > 1 and not pair_off and _is_close_set(one) and _is_close_set(other)
    return is_block and turns <= 2 + len(fewer) / 4 and not (_is_labels(one) or _is_labels(other))


def _are_level(fewer: Sequence[Line], more: Sequence[Line]) -> bool:
    """Values that are typed into a form may stand a little off the lines of their labels."""
    slack = 1 if _is_close_set(more) else round(0.4 * more[0].size)
    levels = {round(line.baseline) + off for line in more for off in range(-slack, slack + 1)}
    return sum(round(line.baseline) in levels for line in fewer) >= 0.8 * len(fewer)


def _is_close_set(side: Sequence[Line]) -> bool:
    steps = sorted((after.baseline - before.baseline) / after.size for before, after in zip(side, side[1:]))
    return steps[len(steps) // 3] < _WIDEST_LEADING


def _is_marker_of(marker: Line, line: Line) -> bool:
    return abs(line.baseline - marker.baseline) < 1 and line.left - marker.right < 2 * line.size


def _is_prose(side: Sequence[Line], *, facing_right: bool) -> bool:
    """Whether the lines next to the channel fill their column, and run on from one to the next."""
    if len(side) < 4 or side[0].words[0].monospaced:
        return False
    near = [lines.stretches(line.words, _WIDEST_SPACE)[-facing_right] for line in side]
    span = sorted(line.right - line.left for line in near)[-1 - len(near) // 5]
    full = [line for line in near if line.right - line.left > 0.75 * span and span > _NARROWEST_COLUMN * line.size]
    running = sum(not (line.text[0].isupper() or line.text[0].isdigit()) for line in full)
    return len(full) >= 0.5 * len(near) and running >= 0.4 * len(full)


def _is_labels(side: Sequence[Line]) -> bool:
    """Figures, markers or words before a colon, which mean nothing without the rest of their line."""
    return sum(
        line.text.endswith(":") or sum(map(str.isalpha, line.text)) < max(3, len(line.text) / 2) for line in side
    ) >= 0.6 * len(side)
