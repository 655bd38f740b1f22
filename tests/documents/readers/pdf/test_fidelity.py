import random
import textwrap

import pytest

from bridge.documents.readers.pdf import characters, fidelity, printed_rows
from bridge.documents.readers.pdf.printed_rows import Run
from tests.documents.samples.pdf import prose

pytestmark = pytest.mark.libraries
LINES = textwrap.wrap(prose(200), 60)
PLAIN, FLOWING = "\n".join(LINES), " ".join(LINES)


def printed(*rows):
    runs = (Run(12 * y, 80 * x, 6 * len(cell), 10, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    return printed_rows.printed_lines([run for run in runs if run.text])


def test_faithful_markdown_is_left_alone():
    assert fidelity.checked(f"# Log\n\n**{FLOWING}**", f"Log\n{PLAIN}") == (f"# Log\n\n**{FLOWING}**", False)


def test_a_lost_line_is_added():
    markdown, fell_back = fidelity.checked(FLOWING, f"{PLAIN}\nSigned 14 May")
    assert (markdown, fell_back) == (f"{FLOWING}\n\n{fidelity.STRAYS}\nSigned 14 May", False)


def test_a_page_that_lost_much_falls_back_to_plain_text_with_its_headings():
    assert fidelity.checked("## Log", f"Log\n{PLAIN}") == (f"## Log\n\n{PLAIN}", True)


def test_words_spelled_out_in_pieces_fall_back_to_plain_text():
    assert fidelity.checked(" ".join(FLOWING[:300]) + FLOWING[300:], PLAIN) == (PLAIN, True)


def test_words_that_only_the_plain_text_glues_are_left_apart():
    assert fidelity.checked(FLOWING, PLAIN.replace("r ", "r")) == (FLOWING, False)


def test_interleaved_columns_fall_back_to_plain_text():
    half = len(LINES) // 2
    across = " ".join(line for pair in zip(LINES[:half], LINES[half:]) for line in pair)
    assert fidelity.checked(f"{across} {LINES[-1]}", PLAIN) == (PLAIN, True)


@pytest.mark.parametrize(
    ("markdown", "plain", "mended"),
    [
        ("high waterand low", "high water—\nand low", "high water—and low"),
        ("| Depth | 7501 |", "Depth 750 1", "| Depth | 750 1 |"),
        ("the sound- ing line", "the sound\ufffeing line", "the sounding line"),
    ],
)
def test_glued_and_broken_words_are_mended(markdown, plain, mended):
    assert fidelity.checked(markdown, plain).markdown == mended


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_whatever_the_markdown_drops(seed):
    choose = random.Random(seed)
    words = ["".join(choose.choices("abcdefghij", k=8)) if at % 5 else str(choose.randrange(9999)) for at in range(90)]
    loss = choose.random() ** 3
    markdown = " ".join(word for word in words if choose.random() > loss)
    assert set(fidelity.checked(markdown, textwrap.fill(" ".join(words))).markdown.split()) >= set(words)


@pytest.mark.parametrize(
    ("rows", "matches"),
    [
        ([["North", "1.2", "3.4"], ["South", "5.6", "7.8"]], True),
        ([["North South", "1.2 5.6", "3.4 7.8"]], False),
        ([["North", "1.2", "3.4"], ["South", "5.6", ""], ["", "", "7.8"]], False),
    ],
)
def test_a_table_is_kept_only_if_its_rows_are_the_printed_ones(rows, matches):
    assert printed_rows.rows_match(rows, printed(["North", "1.2", "3.4"], ["South", "5.6", "7.8"])) is matches


def test_a_cell_may_wrap():
    assert printed_rows.rows_match([["North quay", "1.2", "3.4"]], printed(["North", "1.2", "3.4"], ["quay"]))


@pytest.mark.parametrize(
    "text",
    [
        "Čtvrt století plul přes moře, než zjistil, že směr větru zmrzlý strojvůdce vždy předvídal správně. " * 3,
        "SKU-XKCD 12 pcs\n" * 60,
        "\uf0b7 A list whose bullets are in the private use area",
        "تصل السفينة في الصباح الباكـــر",
        "货轮将于明天上午抵达港口",
    ],
)
def test_unusual_text_is_not_garbled(text):
    assert not characters.is_garbled(text)


@pytest.mark.parametrize("text", ["(cid:3)(cid:17) (cid:9)", "\x01\x02\x03 a", "تصووول السفينووووة فووووي الصباح"])
def test_noise_is_garbled(text):
    assert characters.is_garbled(text)


def test_text_in_the_wrong_code_page_is_garbled():
    russian = "Судно прибывает завтра утром, разгрузка начнется после полудня"
    assert (characters.is_garbled(russian), characters.is_garbled(russian.encode("cp1251").decode("latin-1"))) == (
        False,
        True,
    )


@pytest.mark.parametrize("shift", [-29, -9, 1])
def test_text_whose_map_is_shifted_is_garbled(shift):
    assert characters.is_garbled("".join(letter if letter == " " else chr(ord(letter) + shift) for letter in FLOWING))


def test_the_glyph_numbers_of_a_subset_font_are_garbled():
    numbers = {ord(letter): 33 + at for at, letter in enumerate(dict.fromkeys(FLOWING))}
    assert characters.is_garbled(FLOWING.translate(numbers))
