"""How a PDF and its pages are graded."""

import random

import pytest

from tests.documents.samples import pdf
from tests.documents.samples.pdf import Page, build, glyphs, grid, paragraph, picture, prose, text, writing

pytestmark = pytest.mark.libraries
engines = pytest.mark.parametrize("engine", ["auto", "markitdown"])
LETTERS = "abcdefghijklmnopqrstuvwxyz "


def in_font(words, meanings):
    """A page of `words` in a font whose map gives `meanings` for the letters."""
    codes = [LETTERS.index(letter) + 1 for letter in words.lower() if letter in LETTERS]
    lines = (glyphs(codes[at : at + 50], y=700 - at // 3) for at in range(0, len(codes), 50))
    return build([Page("".join(lines))], alphabet=meanings)


def outlines():
    """Lettering that was turned into curves."""
    strokes = (f"{x} {y} m {x + 3} {y + 12} {x + 9} {y} {x + 6} {y + 9} c {x} {y + 4} l h f\n" for x, y in PLACES)
    return "".join(strokes)


PLACES = [(x, y) for x in range(72, 540, 12) for y in range(300, 700, 20)]


@engines
@pytest.mark.parametrize(
    ("content", "verdict", "unreadable"),
    [
        pytest.param(pdf.memo(), "text", (), id="memo"),
        pytest.param(pdf.blank(), "blank", (), id="blank"),
        pytest.param(pdf.screenshot(), "unreadable", (1,), id="screenshot"),
        pytest.param(pdf.certificate(), "unreadable", (1,), id="certificate"),
        pytest.param(pdf.mixed(), "partial", (2,), id="one scanned page"),
        pytest.param(pdf.locked(), "locked", (), id="locked"),
        pytest.param(pdf.truncated(), "failed", (), id="truncated"),
        pytest.param(build([Page(outlines())]), "unreadable", (1,), id="outlines"),
        pytest.param(build([Page(picture(), (50, 50, b"\xf8" * 2500))]), "blank", (), id="scanned blank sheet"),
        pytest.param(build([Page(), pdf.scanned_page()]), "unreadable", (2,), id="blank and scanned"),
        pytest.param(build([Page(), pdf.report_page(2)]), "text", (), id="blank and text"),
        pytest.param(
            build([pdf.scanned_page(over=paragraph(prose(30), y=30, width=130, size=7))]),
            "unreadable",
            (1,),
            id="scan with a long stamp",
        ),
        pytest.param(
            build([Page(grid([["Qty", "", "", ""]] + [[""] * 4] * 25, y=700) + text("Stores list", y=740))]),
            "text",
            (),
            id="empty ruled table",
        ),
    ],
)
def test_the_verdict_is_the_same_whichever_engine_ran(read, engine, content, verdict, unreadable):
    conversion, _ = read(content, engine=engine)
    assert (conversion.verdict, conversion.unreadable_pages) == (verdict, unreadable)
    assert tuple(conversion.page_images) == unreadable


def test_a_scan_gives_pictures_and_no_empty_markdown(read, tmp_path):
    """microsoft/markitdown report 1156."""
    from PIL import Image

    conversion, _ = read(pdf.scan(2))
    assert (conversion.verdict, conversion.markdown, conversion.unreadable_pages) == ("unreadable", None, (1, 2))
    with Image.open(tmp_path / conversion.page_images[2]) as image:
        assert (image.size, image.getextrema()) == ((1212, 1568), (0, 255))


def test_a_picture_keeps_its_colours(read, tmp_path):
    from PIL import Image

    conversion, _ = read(build([Page("1 0 0 rg 0 0 612 300 re f")]))
    with Image.open(tmp_path / conversion.page_images[1]) as image:
        assert (image.getpixel((9, 9)), image.getpixel((9, 1500))) == ((255, 255, 255), (255, 0, 0))


def test_a_long_scan_renders_its_first_pages_and_the_rest_on_request(read):
    content = pdf.scan(12)
    conversion, _ = read(content)
    assert (conversion.unreadable_pages, list(conversion.page_images)) == (tuple(range(1, 13)), list(range(1, 9)))
    assert list(read(content, pages=(10, 12, 99))[0].page_images) == [10, 12]


def test_a_readable_page_is_rendered_on_request(read):
    assert list(read(pdf.report(3), pages=(2,))[0].page_images) == [2]


def test_a_large_figure_makes_its_page_doubtful_and_a_small_one_is_only_mentioned(read):
    large = Page(paragraph(prose(200)) + picture(72, 80, 450, 280), writing(600, 400))
    small = Page(paragraph(prose(400)) + picture(72, 120, 120, 80), writing(240, 160))
    conversion, markdown = read(build([large, small]))
    assert (conversion.verdict, conversion.doubtful_pages) == ("text", (1,))
    assert "<!-- page 2: it also has a picture -->" in markdown


def test_handwriting_on_a_page_makes_it_doubtful(read):
    page = Page(paragraph(prose(100)), annotations=["/Subtype/Ink/Rect[72 72 200 120]/InkList[[72 72 200 120]]"])
    assert read(build([page]))[0].doubtful_pages == (1,)


@pytest.mark.parametrize("content", [picture() + paragraph(prose(200), mode=3), paragraph(prose(200)) + picture()])
def test_a_hidden_ocr_layer_is_kept_and_disclosed(read, content):
    conversion, markdown = read(build([Page(content, writing())]))
    assert (conversion.verdict, conversion.doubtful_pages) == ("text", (1,))
    assert "hidden OCR layer" in conversion.notes[0]
    assert prose(200)[:40] in markdown


def test_a_bad_ocr_layer_is_unreadable(read):
    misread = prose(200).replace("l", "1").replace("e", "c^")
    conversion, _ = read(build([pdf.scanned_page(over=paragraph(misread, mode=3))]))
    assert (conversion.verdict, list(conversion.page_images)) == ("unreadable", [1])


@pytest.mark.parametrize(
    "meanings",
    [
        pytest.param("".join(chr(0xE000 + code) for code in range(26)) + " ", id="private use"),
        pytest.param("bcdefghijklmnopqrstuvwxyza ", id="shifted by one"),
    ],
)
def test_a_font_that_does_not_decode_is_unreadable(read, meanings):
    conversion, _ = read(in_font(prose(100), meanings))
    assert (conversion.verdict, list(conversion.page_images)) == ("unreadable", [1])
    assert read(in_font(prose(100), LETTERS))[0].verdict == "text"


def test_a_page_is_not_called_garbled_if_pdfminer_reads_it(read, monkeypatch):
    import pypdfium2_raw

    monkeypatch.setattr(pypdfium2_raw, "FPDFText_GetUnicode", lambda *_: 0xE001)
    conversion, markdown = read(pdf.memo())
    assert (conversion.verdict, pdf.MEMO in markdown) == ("text", True)


def test_markitdown_is_judged_but_not_corrected(read):
    sentence = "تصل السفينة في الصباح"
    alphabet = "".join(sorted(set(sentence)))
    content = build([Page(glyphs(alphabet.index(letter) + 1 for letter in sentence[::-1]))], alphabet=alphabet)
    conversion, markdown = read(content, engine="markitdown")
    assert (conversion.engine, conversion.doubtful_pages, sentence[::-1] in markdown) == ("markitdown", (1,), True)


def test_markitdown_reads_a_file_that_pdfium_cannot_open(read):
    content = build([pdf.report_page(1), pdf.scanned_page()]).replace(b"/Pages 2 0 R", b"/Pagez 2 0 R")
    conversion, markdown = read(content.replace(b"/Contents", b"/MediaBox[0 0 612 792]/Contents"))
    assert (conversion.verdict, conversion.engine, conversion.pages) == ("partial", "markitdown", 2)
    assert (conversion.unreadable_pages, "Section 1" in markdown) == ((2,), True)


def test_a_refusal_names_its_cause(read):
    assert "password" in read(pdf.locked())[0].notes[0]
    assert "truncated" in read(pdf.truncated())[0].notes[0]
    assert "no pages" in read(build([]))[0].notes[0]
    endless = pdf.memo().replace(b"/Count 1/", b"/Count 10001/")
    assert "10,001 pages, and the limit is 10,000" in read(endless)[0].notes[0]


def test_a_page_that_is_listed_but_absent_is_unreadable(read):
    conversion, _ = read(pdf.report(2).replace(b"/Count 2/", b"/Count 3/"))
    assert (conversion.verdict, conversion.unreadable_pages, conversion.page_images) == ("partial", (3,), {})


def test_an_xfa_form_is_not_passed_off_as_its_notice(read):
    conversion, _ = read(build([Page(text("Please wait..."))], catalog="/NeedsRendering true/AcroForm<</XFA[]>>"))
    assert (conversion.verdict, "XFA" in conversion.notes[0]) == ("partial", True)


@pytest.mark.parametrize("seed", range(12))
def test_damage_to_a_page_is_never_passed_off_as_whole_text(read, seed):
    content, choose = bytearray(pdf.report(3)), random.Random(seed)
    starts = [at + 7 for at in range(len(content)) if content.startswith(b"stream\nx", at)]
    content[choose.choice(starts) + choose.randrange(10, 400)] ^= 0x55
    conversion, _ = read(bytes(content))
    assert (conversion.verdict, "damaged" in conversion.notes[0]) == ("partial", True)


@pytest.mark.parametrize("percent", range(5, 100, 10))
def test_a_file_cut_anywhere_is_said_to_be_truncated(read, percent):
    content = pdf.report(6)
    conversion, _ = read(content[: len(content) * percent // 100])
    assert conversion.verdict in ("failed", "partial")
    assert "truncated" in conversion.notes[0]


def test_a_page_that_was_overwritten_with_zeros_is_not_blank(read):
    content = pdf.report(3)
    end = content.index(b"endstream") - 20
    start = content.rindex(b"endobj", 0, end) + 7
    conversion, _ = read(content[:start] + bytes(end - start) + content[end:])
    assert (conversion.verdict, conversion.unreadable_pages) == ("partial", (1,))


def test_the_padding_of_a_signature_is_not_damage(read):
    signed = build([pdf.report_page(1)], catalog=f"/Perms<</DocMDP<</Contents(signed{chr(0) * 4000})>>>>")
    assert read(signed)[0].verdict == "text"
