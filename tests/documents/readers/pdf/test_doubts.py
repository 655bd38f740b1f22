"""What makes a page doubtful, and what does not."""

import pytest

from tests.documents.samples.pdf import Page, build, glyphs, grid, paragraph, picture, prose, report, text, writing

pytestmark = pytest.mark.libraries
BARS = "".join(f"{100 + 40 * at} 200 25 {tall} re f " for at, tall in enumerate((40, 95, 60, 120)))
AXIS = "".join(text(str(20 * at), 80, 200 + 30 * at, 8) for at in range(5)) + "100 200 m 100 330 l 300 330 l S "
BOXES = "".join(
    f"{x} 300 80 30 re S " + text(word, x + 8, 311) for x, word in ((72, "Ask"), (202, "Wait"), (332, "Go"))
)
SCHEDULE = [["Task", "May", "June", "Lead"], ["Dredge", "", "", "Ada"], ["Paint", "", "", "Bob"]]
FRACTION = text("The depth is", y=300) + text("2a", 141, 306, 8) + text("3b", 141, 295, 8) + "140 303 m 151 303 l S "
RING = "203 304 m 203 310 198 314 190 314 c 182 314 177 310 177 304 c "
RING += "177 298 182 294 190 294 c 198 294 203 298 203 304 c S"


def with_prose(content, **more):
    return build([Page(paragraph(prose(200)) + content, **more)], alphabet="\ue001\ue002")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (BARS, "a chart"),
        (AXIS, "a chart"),
        (BOXES + "152 315 m 202 315 l 282 315 m 332 315 l S ", "a diagram"),
        (FRACTION, "an equation"),
        (text("Circle one: Yes", 90, 300) + text("No", 183, 300) + RING, "ringed"),
        (text("Give 5", y=300) + glyphs([1], 110, 300) + text("g daily", 119, 300), "could not be decoded"),
        (glyphs([1], y=300) + text("Yes", 90, 300) + glyphs([2], y=280) + text("No", 90, 280), "could not be decoded"),
        (picture(72, 200, 260, 120), "a figure"),
        ("q 1 0 0 rg 178 274 110 20 re 288 254 110 20 re f Q " + grid(SCHEDULE, y=300), "by colour"),
    ],
    ids=["bars", "axis", "diagram", "fraction", "ring", "unknown unit", "unknown boxes", "picture", "colour"],
)
def test_a_page_that_shows_more_than_its_text_says_why_and_comes_with_its_picture(read, content, reason):
    conversion, markdown = read(with_prose(content, image=writing(300, 200)))
    assert (conversion.verdict, conversion.doubtful_pages, list(conversion.page_images)) == ("text", (1,), [1])
    assert reason in markdown.partition("DOUBTFUL: ")[2].partition("-->")[0]


@pytest.mark.parametrize(
    "content",
    [
        BOXES,
        "72 400 m 540 400 l S 30 30 552 732 re S ",
        picture(72, 720, 460, 60),
        glyphs([1], y=300) + text("Oars", 90, 300),
    ],
    ids=["buttons", "a rule and a border", "a letterhead", "an unknown bullet"],
)
def test_ornaments_raise_no_doubt(read, content):
    assert read(with_prose(content, image=writing(300, 120)))[0].doubtful_pages == ()


def test_a_page_whose_few_characters_are_junk_is_doubtful(read):
    assert read(build([Page(text("!\"#$ %&'( )*+, #$!&"))]))[0].doubtful_pages == (1,)


def test_columns_that_the_layout_misses_are_noticed(read, monkeypatch):
    from bridge.documents.readers.pdf.layout import order

    monkeypatch.setattr(order, "_are_columns", lambda *_: False)
    _, markdown = read(build([Page(paragraph(prose(120, 1), 60, width=42) + paragraph(prose(120, 2), 330, width=42))]))
    assert "its lines may be out of order" in markdown


def test_words_that_the_writer_drops_are_noticed(read, monkeypatch):
    from bridge.documents.readers.markdown import markup

    monkeypatch.setattr(markup, "paragraph", lambda words: words[:-9])
    assert "some of its words are missing" in read(with_prose(""))[1]


def test_the_picture_of_a_form_shows_what_was_filled_in(read, tmp_path):
    from PIL import Image

    field = "/Subtype/Widget/FT/Tx/F 4/T(name)/V(Marigold)/Rect[160 695 300 712]"
    conversion, _ = read(build([Page(annotations=[field])]), pages=(1,))
    with Image.open(tmp_path / conversion.page_images[1]) as image:
        assert image.convert("L").getextrema()[0] < 100


def test_a_page_that_the_reader_fails_on_goes_to_its_picture_and_the_others_are_read(read, monkeypatch):
    from bridge.documents.readers.pdf.layout import flow

    monkeypatch.setattr(flow, "find_tables", lambda words, *_: [] if words[1].text != "2" else [][0])
    conversion, markdown = read(report(3))
    assert (conversion.unreadable_pages, list(conversion.page_images), "Section 3" in markdown) == ((2,), [2], True)
