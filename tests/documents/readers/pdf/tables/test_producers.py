"""Seeded tables, set by several programs, come out cell for cell."""

import re
import shutil

import pytest

from tests.documents.readers.pdf.tables import producers
from tests.documents.readers.pdf.tables.specimens import KINDS, specimens

pytestmark = pytest.mark.libraries


def written_rows(markdown):
    rows = [line[1:-1].split("|") for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.replace("**", "").strip() for cell in row] for row in rows if "---" not in row[0]]


@pytest.mark.parametrize(
    ("produce", "program", "seed"),
    [
        (producers.with_reportlab, None, 1),
        (producers.with_chromium, None, 2),
        (producers.with_tagging_chromium, None, 3),
        (producers.with_latex, "pdflatex", 4),
        (producers.with_libreoffice, "soffice", 5),
    ],
)
def test_every_cell_is_in_its_row_and_column_and_no_table_is_doubted(produce, program, seed, read, tmp_path):
    if program and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    made = list(specimens(seed, 3 * len(KINDS)))
    produce(made, tmp_path / "made.pdf")
    _, markdown = read((tmp_path / "made.pdf").read_bytes())
    pages = re.split(r"<!-- page \d+.*?-->", markdown)[1:]
    assert len(pages) == len(made)
    for specimen, page in zip(made, pages):
        rows, expected = written_rows(page), specimen.expected()
        if specimen.header > 1 and rows[0][0] == rows[1][0]:
            rows[0][0] = ""  # without tags, a heading is taken to cover the blank cell over it
        assert rows == expected, (specimen.kind, specimen.style)
    assert not re.search("DOUBTFUL.*table", markdown)
