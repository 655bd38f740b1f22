"""Builds Markdown from a stream of text and ends of paragraphs, cells and rows, which is how DOC and RTF are stored."""

from __future__ import annotations

from collections.abc import Sequence

from ..collector import Collector
from . import markup, tables
from .black_boxes import Flow
from .tables import Cell


class Blocks:
    def __init__(self, collector: Collector) -> None:
        self.flow = Flow(collector)
        self.runs: list[markup.Run] = []
        self.due: list[str] = []  # to follow the paragraph or table: comments, footnotes, text boxes
        self._blocks: list[str] = []
        self._cell: list[str] = []
        self._row: list[str] = []
        self._rows: list[list[tuple[int, Cell]]] = []

    def end_paragraph(self, heading: int = 0, label: str | None = None, depth: int = 0, in_table: bool = False) -> None:
        block = markup.block(self.flow.covered(self.runs), heading, label, depth)
        self.runs.clear()
        if in_table:
            self._cell.append(block)
            return
        if self._cell:
            self.end_cell()
        if self._row:
            self.end_row()
        if self._rows:
            self._blocks.append(tables.table(tables.aligned(self._rows)))
            self._rows = []
        self._blocks += block, *self.due
        self.due.clear()

    def end_cell(self) -> None:
        self._row.append(markup.join(self._cell))
        self._cell = []

    @property
    def column(self) -> int:
        return len(self._row)

    def end_row(self, left_edges: Sequence[int] = (), layout: Sequence[Cell] = ()) -> None:
        """`layout` says how each cell is filled and merged."""
        known = len(left_edges) >= len(self._row)
        cells = [(layout[at] if at < len(layout) else Cell())._replace(text=text) for at, text in enumerate(self._row)]
        self._rows.append(list(zip(left_edges if known else range(len(cells)), cells)))
        self._row = []

    def finish(self) -> str:
        self.end_paragraph()
        # Word counts in 16-bit units, so a character past them arrives as two halves.
        return markup.join(self._blocks).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
