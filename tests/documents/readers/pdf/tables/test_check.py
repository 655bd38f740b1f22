"""The check is given right and wrong readings of one page, none of which comes from the finder."""

from itertools import groupby

import pytest

from bridge.documents.readers.pdf.tables.check import lost_rows
from bridge.documents.readers.pdf.tables.geometry import Box, Drawing, Table
from tests.documents.readers.pdf.tables.pages import typed

PAGE = """
    Oats     12.5     30.1
    ----------------------
    Rye      13.0     31.2
    ----------------------
    Hay      14.5     32.3
    ----------------------
    Peas     15.0     33.4
"""
NO_TABLE = "rows and columns that are not written as a table"
WRONG_CELLS = "a table whose cells differ from its printed rows and columns"


def lines_of(words):
    return [list(line) for _, line in groupby(words, lambda word: word.top)]


def check_table(reading):
    """`reading` has a comma between rows and a bar between cells. The words that it lacks are written as text."""
    words, drawing = typed(PAGE)
    word = {each.text: each for each in words}
    rows = [[[[word[text]] for text in cell.split()] for cell in row.split("|")] for row in reading.split(",")]
    used = [each for each in words if each.text in reading]
    box = Box(min(each.left for each in used), used[0].top, max(each.right for each in used), used[-1].bottom)
    return lost_rows(words, drawing, [Table(box, rows, used)], lines_of(each for each in words if each not in used))


def test_the_right_table_passes():
    assert check_table("Oats|12.5|30.1, Rye|13.0|31.2, Hay|14.5|32.3, Peas|15.0|33.4") == ""


@pytest.mark.parametrize(
    "reading",
    [
        pytest.param("Oats|12.5 30.1, Rye|13.0 31.2, Hay|14.5 32.3, Peas|15.0 33.4", id="columns merged"),
        pytest.param("Oats Rye|12.5 13.0|30.1 31.2, Hay Peas|14.5 15.0|32.3 33.4", id="rows merged"),
        pytest.param("Oats||, Rye|12.5|30.1, Hay|13.0|31.2, Peas|14.5|32.3, |15.0|33.4", id="labels a row up"),
        pytest.param("Oats|12.5|30.1|, Rye||13.0|31.2, Hay|14.5|32.3|, Peas||15.0|33.4", id="cells shifted"),
        pytest.param("12.5|30.1, 13.0|31.2, 14.5|32.3, 15.0|33.4", id="labels left out"),
        pytest.param("Oats|12.5|30.1, Rye|12.5 13.0|31.2, Hay|14.5|32.3, Peas|15.0|33.4", id="amount repeated"),
    ],
)
def test_a_wrong_table_is_caught(reading):
    assert check_table(reading) == WRONG_CELLS


def test_columns_of_figures_written_as_text_are_caught_in_either_order():
    words, drawing = typed(PAGE)
    assert lost_rows(words, drawing, [], lines_of(words)) == NO_TABLE
    assert lost_rows(words, drawing, [], [words[column::3] for column in range(3)]) == NO_TABLE


def test_contents_pass_only_with_each_entry_on_its_own_line():
    words, drawing = typed("""
        1    Scope . . . . . . .    1
        2    Terms . . . . . . .    2
        3    Method  . . . . . .    7
        4    Results . . . . . .   12
    """)
    assert lost_rows(words, drawing, [], lines_of(words)) == ""
    assert lost_rows(words, drawing, [], [words]) == NO_TABLE


def test_ruled_rows_of_prose_written_as_text_are_caught():
    words, drawing = typed("""
        --------------------------------------------------------
        Flood     The owner pays for all that the water spoils
        --------------------------------------------------------
        Fire      The insurer pays for all but the first tenth
        --------------------------------------------------------
        Theft     The tenant pays unless a lock was broken
    """)
    assert lost_rows(words, drawing, [], lines_of(words)) == NO_TABLE
    assert lost_rows(words, Drawing(), [], lines_of(words)) == ""


def test_amounts_after_long_labels_written_as_text_are_caught():
    words, drawing = typed("""
        Upkeep of the roads in the north      $1.1M
        Upkeep of the ports in the south      $0.3M
        Wages of the staff at head office     $2.4M
    """)
    assert lost_rows(words, drawing, [], lines_of(words)) == NO_TABLE


def test_headings_written_as_text_under_a_caption_are_caught():
    page = """
        Table 4. Who pays

        Event     Remedy
        Flood     The owner pays for all that the water spoils
    """
    words, drawing = typed(page)
    assert lost_rows(words, drawing, [], lines_of(words)) == NO_TABLE
    words, drawing = typed(page.replace("Table", "Part"))
    assert lost_rows(words, drawing, [], lines_of(words)) == ""
