"""What follows from where a slide's shapes lie: which text cannot be seen, and what each connector joins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ....system.wording import clipped
from . import colours, markup
from .markup import Look

PARTLY_COVERED = "A black box lies over part of a slide's text. The text under it is still in the Markdown."
_REACH = 0.012  # of the slide's width: a shape's text keeps this far from its edge, and a loose arrow may too
_LONGEST_LABEL = 100
_MOST_SHAPES = 1000  # a slide with more is a drawing, and comparing each pair of its shapes would be slow


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return abs((self.right - self.left) * (self.bottom - self.top))

    def meets(self, other: Box) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: Box, margin: float = 0) -> bool:
        return (
            max(self.left - other.left, self.top - other.top, other.right - self.right, other.bottom - self.bottom)
            <= margin
        )


class Shape(NamedTuple):
    name: str
    box: Box | None  # None if it is placed by a layout or a group
    fill: str  # "" if what lies behind it shows through
    is_mask: bool = False  # a plain rectangle without text, which stays where it is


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
        _, box, fill, _ = self._shapes[index]
        behind = (each for each in (*self._template, *self._shapes[:index]) if each.fill)
        is_bare = not any(box is None or each.box is None or box.meets(each.box) for each in behind)
        look = Look(page=fill or (self._background if is_bare else colours.UNKNOWN))
        if box is None or not box.area:
            return look
        masks = [each.fill for each in self._masks_over(index) if each.box and each.box.holds(box, self._reach)]
        if any(colours.alike(mask, colours.BLACK) for mask in masks):
            return look.plus(markup.COVERED)
        return look.switched(markup.HIDDEN, masks or (self._slide.area and not box.meets(self._slide)))

    def is_partly_covered(self, index: int) -> bool:
        masks = self._masks_over(index)
        return any(colours.alike(each.fill, colours.BLACK) for each in masks) and not (
            self.look(index).marks & markup.COVERED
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

    def _masks_over(self, index: int) -> Iterator[Shape]:
        box = self._shapes[index].box
        for each in self._shapes[index + 1 : _MOST_SHAPES]:
            if box and each.box and each.is_mask and colours.is_known(each.fill) and each.box.meets(box):
                yield each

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
