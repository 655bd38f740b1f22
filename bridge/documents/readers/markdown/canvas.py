"""What follows from where a slide's shapes lie: which text cannot be seen, and what each connector joins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ....system.wording import clipped
from ..collector import Collector
from . import colours, markup
from .markup import Look

_PARTLY_COVERED = (
    "Where a black box lies over part of a text box, table, chart or picture, all of it is left out, since the file "
    "does not say what is under the box. Export the slides as PDF to get the rest."
)
_REACH = 0.012  # of the slide's width: a shape's text keeps this far from its edge, and a loose arrow may too
_LOWEST_LINE = 0.008  # of the slide's width, or 6 to 8 points: a thinner bar is a rule, and hides no word
_LOWEST_PANEL = 0.1  # of the slide's width: a higher box that carries other shapes is their background
_BANNER_EDGES = 3
_LONGEST_LABEL = 100
_MOST_SHAPES = 1000  # a slide with more is a drawing, and comparing each pair of its shapes would be slow


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return abs(self.width * self.height)

    def meets(self, other: Box) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def shared_with(self, other: Box) -> Box:
        """Its width or height is negative if they do not meet."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def moved(self, frame: Box, place: Box) -> Box:
        """Where it lies when the frame that it is measured in, such as its group's, is fitted to `place`."""
        across, down = place.width / (frame.width or 1), place.height / (frame.height or 1)
        left, top = place.left + (self.left - frame.left) * across, place.top + (self.top - frame.top) * down
        return Box(left, top, left + self.width * across, top + self.height * down)

    def holds(self, other: Box, margin: float = 0) -> bool:
        return (
            max(self.left - other.left, self.top - other.top, other.right - self.right, other.bottom - self.bottom)
            <= margin
        )


class Shape(NamedTuple):
    name: str
    box: Box | None  # None if it is turned, or its place is not known
    fill: str  # "" if what lies behind it shows through
    is_mask: bool = False  # a plain rectangle, which stays where it is
    has_text: bool = False


class End(NamedTuple):
    """One end of a line."""

    shape: str  # the name of the shape that it is attached to, if any
    point: tuple[float, float] | None
    has_arrow: bool


def line_ends(box: Box | None, flipped_across: object, flipped_down: object) -> list[tuple[float, float] | None]:
    """A line runs from the top left of its box to the bottom right, unless it is flipped."""
    if box is None:
        return [None, None]
    across = (box.right, box.left) if flipped_across else (box.left, box.right)
    return list(zip(across, (box.bottom, box.top) if flipped_down else (box.top, box.bottom)))


def _label(text: str) -> str:
    if text.startswith("|"):
        return "(the table)"
    return clipped(markup.one_line(text).removeprefix("- "), _LONGEST_LABEL) or "(a shape without text)"


class Canvas:
    def __init__(self, slide: Box, background: str, template: Sequence[Shape], shapes: Sequence[Shape]) -> None:
        """Shapes are listed from the back to the front. Those of the template lie behind the slide's own."""
        self._slide, self._background, self._template, self._shapes = slide, background, template, shapes
        self._reach = _REACH * slide.right

    def look(self, index: int) -> Look:
        """What the text of that shape starts from."""
        if len(self._shapes) > _MOST_SHAPES:
            return markup.ON_UNKNOWN
        box, fill = self._shapes[index].box, self._shapes[index].fill
        behind = (each for each in (*self._template, *self._shapes[:index]) if each.fill)
        is_bare = not any(box is None or each.box is None or box.meets(each.box) for each in behind)
        look = Look(page=fill or (self._background if is_bare else colours.UNKNOWN))
        if box is None or not box.area:
            return look
        masks = self._whole_masks(index)
        if any(colours.alike(mask, colours.BLACK) for mask in masks) or self._is_partly_covered(index):
            return look.plus(markup.COVERED)
        return look.switched(markup.HIDDEN, masks or (self._slide.area and not box.meets(self._slide)))

    def shown(self, index: int, blocks: list[str], collector: Collector, pictures_before: int) -> list[str]:
        """A shape's blocks, without what a black box hides. Its text is covered already, by `look`."""
        has_content = blocks or collector.pictures_met > pictures_before
        if not has_content or not self.look(index).marks & markup.COVERED:
            return blocks
        if self._is_partly_covered(index):
            collector.lose(_PARTLY_COVERED)
        had_pictures = collector.withdraw_pictures(pictures_before)
        is_done = not had_pictures and all(markup.COVERED_MARK in each for each in blocks)
        return blocks if is_done else [markup.COVERED_MARK]

    def _is_partly_covered(self, index: int) -> bool:
        """Only laying out the text would tell which words are under the box, so `look` covers them all."""
        box = self._shapes[index].box
        if box is None or any(colours.alike(fill, colours.BLACK) for fill in self._whole_masks(index)):
            return False
        return any(
            colours.alike(self._shapes[at].fill, colours.BLACK)
            and box.shared_with(mask).width > self._reach
            and box.shared_with(mask).height > _LOWEST_LINE * self._slide.right
            and not self._is_panel(at, mask)
            and (self._shapes[index].has_text or not self._is_banner(mask, box))
            for at, mask in self._masks_over(index)
        )

    def connections(self, lines: Sequence[tuple[End, End]], labels: Mapping[int, str]) -> list[str]:
        """`labels` are the texts of the shapes, by their index."""
        found = []
        for start, end in lines[:_MOST_SHAPES]:
            if start.has_arrow and not end.has_arrow:
                start, end = end, start
            first, second = (self._shape_at(each, labels, end.has_arrow) for each in (start, end))
            if first is not None and second is not None and first != second:
                names = [_label(labels.get(each, "")) for each in (first, second)]
                joined = (" ↔ " if start.has_arrow else " → ").join(names) + " (no arrowhead)" * (not end.has_arrow)
                found += [markup.item(joined)] if labels.get(first) or labels.get(second) else []
        return ["**Connectors**", *found] if found else []

    def _masks_over(self, index: int) -> Iterator[tuple[int, Box]]:
        box = self._shapes[index].box
        for at, each in enumerate(self._shapes[index + 1 : _MOST_SHAPES], index + 1):
            if box and each.box and each.is_mask and colours.is_known(each.fill) and each.box.meets(box):
                yield at, each.box

    def _whole_masks(self, index: int) -> list[str]:
        """The fills of the masks that lie over all of a shape."""
        box = self._shapes[index].box
        return [self._shapes[at].fill for at, mask in self._masks_over(index) if box and mask.holds(box, self._reach)]

    def _is_banner(self, mask: Box, picture: Box) -> bool:
        """It runs along a whole edge of the picture, as the ground of a caption does."""
        gaps = [abs(edge - own) <= self._reach for edge, own in zip(picture.shared_with(mask), picture)]
        return sum(gaps) >= _BANNER_EDGES

    def _is_panel(self, index: int, box: Box) -> bool:
        carries = any(each.box and box.holds(each.box, self._reach) for each in self._shapes[index + 1 :])
        return box.height > _LOWEST_PANEL * self._slide.right and (carries or self._shapes[index].has_text)

    def _shape_at(self, end: End, labels: Mapping[int, str], is_arrow: bool) -> int | None:
        """A loose line without an arrowhead is mostly a rule or a border, so it joins nothing."""
        if end.shape:
            return next((index for index, each in enumerate(self._shapes) if each.name == end.shape), None)
        if end.point is None or not is_arrow:
            return None
        point, reach = Box(*end.point, *end.point), self._reach
        near = [
            (each.box.area, index)
            for index, each in enumerate(self._shapes)
            if labels.get(index) and each.box and each.box.holds(point, reach) and not each.box.holds(point, -reach)
        ]
        return min(near)[1] if near else None
