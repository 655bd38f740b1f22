"""Pages typed as text. A character is half as wide as the text is high, and | and - draw rules."""

import re
from textwrap import dedent
from types import SimpleNamespace

from bridge.documents.readers.pdf.tables.finder import find_tables
from bridge.documents.readers.pdf.tables.geometry import Box, Drawing

WIDTH, HEIGHT, LEADING = 5, 10, 12


def typed(text, monospaced=False):
    """The words and the drawing. A line of dashes takes no room."""
    words, rules, top = [], [], 0
    for line in dedent(text).strip("\n").splitlines():
        bars = [WIDTH * (bar.start() + 0.5) for bar in re.finditer(r"\|", line)]
        if "--" in line and not re.search(r"\w", line):
            rules += [Box(WIDTH * it.start(), top, WIDTH * it.end(), top) for it in re.finditer(r"\|?-[-|]+", line)]
            continue
        rules += [Box(at, top, at, top + LEADING) for at in bars]
        for word in re.finditer(r"[^\s|]+", line):
            box = Box(WIDTH * word.start() + 1, top + 1, WIDTH * word.end() + 2.5, top + 1 + HEIGHT)
            words.append(SimpleNamespace(**box._asdict(), text=word[0], bold=False, monospaced=monospaced))
        top += LEADING
    return words, Drawing(rules)


def texts(table):
    return [[" ".join(word.text for line in cell for word in line) for cell in row] for row in table.rows]


def tables_in(text, **looks):
    return [texts(table) for table in find_tables(*typed(text, **looks))]
