"""Whether a page's characters are text at all."""

import pytest

from bridge.documents.readers.pdf.checks import characters
from tests.documents.samples.pdf import prose

pytestmark = pytest.mark.libraries
FLOWING = prose(200)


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
