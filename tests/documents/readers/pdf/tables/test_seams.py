"""The readings are typed here, and none comes from the finder."""

import pytest

from bridge.documents.readers.pdf.tables.geometry import Box, Table
from bridge.documents.readers.pdf.tables.seams import wrong_seams
from tests.documents.readers.pdf.tables.pages import typed

DUTIES = """
    Role            Duty                         Place
    Clerk           Keeps the minutes of         Hall
                    every meeting
    Warden          Locks gates (north           Yard
                    side)
    Cook            Buys food                    Cellar
    Nurse           Gives aid                    Ward
    Senior porter   Carries coal upstairs        Courtyard
"""
HEADER = "Role|Duty|Place"
WRAPPED = "Clerk|Keeps the minutes of every meeting|Hall, Warden|Locks gates (north side)|Yard"
PLAIN = "Cook|Buys food|Cellar, Nurse|Gives aid|Ward, Senior porter|Carries coal upstairs|Courtyard"


def doubt_of(page, *readings):
    """A reading has a comma between rows and a bar between cells. The words that none has are written as text."""
    words, drawing = typed(page)
    free = {word.text: word for word in words}
    assert len(free) == len(words)

    def cell(text):
        own = [free.pop(each) for each in text.split()]
        return [[word for word in own if word.top == top] for top in sorted({word.top for word in own})]

    tables = [
        Table(Box(0, 0, 0, 0), [[cell(text) for text in row.split("|")] for row in reading.split(",")], [])
        for reading in readings
    ]
    return wrong_seams(tables, drawing.rules, [list(free.values())])


def test_the_right_table_of_text_passes():
    assert doubt_of(DUTIES, f"{HEADER}, {WRAPPED}, {PLAIN}") == ""


@pytest.mark.parametrize(
    ("readings", "reason"),
    [
        (
            [
                f"{HEADER}, Clerk|Keeps the minutes of|Hall, |every meeting|,"
                f"Warden|Locks gates (north|Yard, |side)|, {PLAIN}"
            ],
            "a table whose cells break off in the middle",
        ),
        (
            [
                f"{HEADER}, {WRAPPED},"
                "Cook Nurse Senior porter|Buys food Gives aid Carries coal upstairs|Cellar Ward Courtyard"
            ],
            "a table with several rows in one",
        ),
        (
            [",".join(row.replace("|", " ", 1) for row in f"{HEADER}, {WRAPPED}, {PLAIN}".split(","))],
            "a table with several columns in one",
        ),
        ([f"{HEADER}, {WRAPPED}", PLAIN], "a table that may be cut in two"),
        ([f"{HEADER}, {WRAPPED}"], "a table that leaves out some of its rows"),
        ([f"{WRAPPED}, {PLAIN}"], "a table that leaves out some of its rows"),
    ],
)
def test_a_wrong_table_of_text_is_caught(readings, reason):
    assert doubt_of(DUTIES, *readings) == reason


def test_a_rule_settles_whether_two_lines_are_one_row():
    page = """
         Term     Sense
        ------------------------------------
         Lien     A right to hold the goods
        ------------------------------------
         writ     an order from any court
        ------------------------------------
         Tort     Some wrong done without deed
        ------------------------------------
         bail     money left as surety
    """
    lines = ["Lien|A right to hold the goods", "writ|an order from any court"]
    lines += ["Tort|Some wrong done without deed", "bail|money left as surety"]
    rows = ",".join(["Term|Sense", *lines])
    assert doubt_of(page, rows) == ""
    unruled = "\n".join(line for line in page.splitlines() if "--" not in line)
    assert doubt_of(unruled, rows) == "a table whose cells break off in the middle"
    merged = (
        "Term|Sense, Lien writ|A right to hold the goods an order from any court,"
        "Tort bail|Some wrong done without deed money left as surety"
    )
    assert doubt_of(page, merged) == "a table with several rows in one"


def test_two_tables_written_as_one_are_caught_and_pass_apart():
    page = """
        Crop    Sown    Reaped   Sold
        Oats    1.1     1.2      1.3
        Rye     2.1     2.2      2.3
        Herd    Born    Lost
        Cows    3.1     3.2
        Pigs    4.1     4.2
    """
    crops = "Crop|Sown|Reaped|Sold, Oats|1.1|1.2|1.3, Rye|2.1|2.2|2.3"
    assert doubt_of(page, crops, "Herd|Born|Lost, Cows|3.1|3.2, Pigs|4.1|4.2") == ""
    assert doubt_of(page, f"{crops}, Herd|Born|Lost|, Cows|3.1|3.2|, Pigs|4.1|4.2|") == "a table that may be two"


def test_scattered_labels_written_as_a_table_are_caught():
    page = """
        Input              Filter
                 Clock               Gain
                 Reset     Mixer
        Ground                       Output
    """
    reading = "Input||Filter|, |Clock||Gain, |Reset|Mixer|, Ground|||Output"
    assert doubt_of(page, reading) == "a form or a diagram that is written as a table"


def test_a_paragraph_taken_into_the_header_is_caught():
    paragraph = " ".join(f"word{number}" for number in range(50))
    page = f"{paragraph}\nOats   1.1\nRye    2.1"
    assert doubt_of(page, f"{paragraph}|, Oats|1.1, Rye|2.1") == "a table with running text in its header"
    assert doubt_of(page, "Oats|1.1, Rye|2.1") == ""
