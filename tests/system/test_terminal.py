import random
import unicodedata

import pytest

from bridge.system import terminal, wording


def test_foreign_text_cannot_move_the_cursor_or_turn_itself_round():
    assert terminal.printable("a\x1b[2Jb\u202ec\nd\ud800") == "a\ufffd[2Jb\ufffdc d\ufffd"


def test_a_table_gives_up_the_middle_of_one_column_and_then_stacks(monkeypatch):
    rows = [("src/a/very/long/path/to/main.py", "$1.00")]
    monkeypatch.setenv("COLUMNS", "25")
    assert terminal.table(("File", "Cost"), rows, right=[1], shrink=0).splitlines() == [
        "File                 Cost",
        "src/a…h/to/main.py  $1.00",
    ]
    assert terminal.table(("File", "Cost"), rows) == "src/a/very/long/path/to/main.py\n  Cost: $1.00"


def test_shortened_text_always_fits():
    chance = random.Random(1)
    for _ in range(500):
        text, width = "".join(chance.choices("ab/語é ", k=chance.randrange(60))), chance.randrange(1, 40)
        short = terminal.shorten(text, width)
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in short) <= width
        assert short == text or "…" in short


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (wording.count(1, "page"), "1 page"),
        (wording.count(1200, "page"), "1,200 pages"),
        (wording.size(999), "999 bytes"),
        (wording.size(1_540_000), "1.5 MB"),
        (wording.duration(3 * 86400 - 1), "2 days"),
    ],
)
def test_figures_are_worded_plainly(said, expected):
    assert said == expected
