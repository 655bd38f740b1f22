"""Seeded tables of the kinds that documents hold, each with the cells that a reader should give."""

from __future__ import annotations

import random
from typing import NamedTuple

_NOUNS = """harbour garden permit ledger timber council orchard freight boiler survey pension tunnel archive meadow
signal invoice quarry canteen turbine parcel drain roof gate fuel rent"""
NOUNS = _NOUNS.split()
LINKS = ["of", "the", "and", "for", "with", "in", "before", "under", "every", "after", "is", "are", "may"]
STYLES = ("grid", "booktabs", "rows", "none", "zebra", "columns")


class Cell(NamedTuple):
    text: str
    across: int = 1
    down: int = 1


class Specimen(NamedTuple):
    kind: str
    rows: list  # a place that another cell covers holds None
    header: int  # rows
    widths: list  # points at a size of 10
    aligns: str  # l, c or r for each column
    style: str
    size: int
    padding: int
    valign: str
    font: int  # one of the producer's three
    before: str  # the prose around the table
    after: str
    caption: str

    @property
    def two_columns(self):
        return sum(self.widths) * self.size / 10 < 250

    def expected(self):
        cells = [[""] * len(self.widths) for _ in self.rows]
        for down, across, cell in self.cells():
            for row in cells[down : down + cell.down]:
                row[across : across + cell.across] = [cell.text] * cell.across
        return cells

    def cells(self):
        return [(down, across, cell) for down, row in enumerate(self.rows) for across, cell in enumerate(row) if cell]


def name(chance, most=2):
    return " ".join(chance.sample(NOUNS, chance.randint(1, most))).capitalize()


def sentence(chance, least, most):
    words = [chance.choice(LINKS if at % 2 else NOUNS) for at in range(chance.randint(least, most) | 1)]
    return " ".join(words).capitalize()


def amount(chance, blank=0.0):
    return "" if chance.random() < blank else f"{chance.uniform(1, 10 ** chance.randint(2, 4)):,.2f}"


def statement(chance, style):
    rows = [["Date", "Details", "Paid out", "Paid in", "Balance"]]
    for day in range(1, chance.randint(6, 20)):
        moved = [amount(chance), ""][:: chance.choice((1, 1, -1))]
        details = sentence(chance, 7, 11) if chance.random() < 0.25 else name(chance, 3)
        rows.append([f"{day:02} Mar", details, *moved, amount(chance)])
    return rows, 1, [55, 160, 70, 70, 70], "llrrr"


def statistics(chance, style):
    groups, parts = chance.randint(2, 3), ["Men", "Women"]
    over = [cell for _ in range(groups) for cell in (Cell(name(chance, 1), across=2), None)]
    rows = [["", *over], ["Region", *parts * groups]]
    rows += [[name(chance), *(amount(chance, 0.1) for _ in over)] for _ in range(chance.randint(4, 12))]
    return rows, 2, [110] + [60] * len(over), "l" + chance.choice("rc") * len(over)


def register(chance, style):
    rows = [["Ref", "Risk", "Response", "Owner"]]
    for number in range(1, chance.randint(5, 9)):
        rows.append([f"R{number}", sentence(chance, 2, 16), sentence(chance, 2, 16), name(chance, 1)])
    return rows, 1, [40, 160, 160, 70], "llll"


def glossary(chance, style):
    rows = [["Term", "Meaning"]] + [[name(chance), sentence(chance, 4, 30)] for _ in range(chance.randint(4, 8))]
    return rows, 1, [120, 300], "ll"


def matrix(chance, style):
    count = chance.randint(3, 6)
    rows = [["Role", *(noun.title() for noun in chance.sample(NOUNS, count))]]
    for _ in range(chance.randint(4, 9)):
        rows.append([name(chance), *chance.sample(["x", "x"] + [chance.choice(("x", "", ""))] * (count - 2), count)])
    return rows, 1, [110] + [58] * count, "l" + "c" * count


def accounts(chance, style):
    rows = [["", "Note", "2025", "2024"]]
    for _ in range(chance.randint(2, 3)):
        rows.append([name(chance), "", "", ""])
        for _ in range(chance.randint(2, 5)):
            label = sentence(chance, 9, 13) if chance.random() < 0.2 else name(chance, 3)
            rows.append([label, chance.choice(("", "", "4", "12")), amount(chance), amount(chance, 0.1)])
    return rows, 1, [200, 45, 70, 70], "lcrr"


def narrow(chance, style):
    rows = [["Site", "Spring count", "Rate"]]
    rows += [[name(chance, 1), str(chance.randint(1, 900)), amount(chance, 0.15)] for _ in range(chance.randint(3, 9))]
    return rows, 1, [70, 52, 62], "lrr"


def grouped(chance, style):
    """Only rules can show that a cell spans rows. Without them it is a label with blank cells under it."""
    rows = [["Group", "Item", "Least", "Most"]]
    for _ in range(chance.randint(2, 4)):
        size = chance.randint(2, 4)
        labels = [Cell(name(chance), down=size), None] if style == "grid" else [name(chance), ""]
        rows += [[labels[min(at, 1)], name(chance), amount(chance), amount(chance, 0.2)] for at in range(size)]
    return rows, 1, [110, 120, 65, 65], "llrr"


KINDS = (statement, statistics, register, glossary, matrix, accounts, narrow, grouped)


def specimens(seed, count):
    chance = random.Random(seed)
    for number in range(count):
        kind, style = KINDS[number % len(KINDS)], chance.choice(STYLES)
        rows, header, widths, aligns = kind(chance, style)
        rows = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        length = 30 if kind is narrow else 4
        before, after = (" ".join(sentence(chance, 8, 20) + "." for _ in range(count)) for count in (4, length))
        looks = (
            chance.randint(8, 10),
            chance.randint(1, 4),
            chance.choice(("top", "top", "middle", "bottom")),
            chance.randrange(3),
        )
        caption = chance.choice(("", f"Table {number + 1}: {name(chance, 4)}", name(chance, 3)))
        yield Specimen(kind.__name__, rows, header, widths, aligns, style, *looks, before, after, caption)
