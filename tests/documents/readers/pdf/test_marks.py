"""What is drawn through, over or beside the text."""

import re

import pytest

from tests.documents.samples.pdf import Page, build, paragraph, picture, prose, text, writing

pytestmark = pytest.mark.libraries
PITCH = 6  # of Courier at 10 points
SENTENCE = "The informant is Jane Roe of Whitby"


def typed(words, y=700, **style):
    return text(words, 72, y, 10, "C", **style)


def span(part, y=700):
    """The left, bottom, right and top of a part of the typed sentence."""
    left = 72 + PITCH * SENTENCE.index(part)
    return left, y - 3, left + PITCH * len(part), y + 9


def patch(part, colour="0 g"):
    left, bottom, right, top = span(part)
    return f"q {colour} {left} {bottom} {right - left} {top - bottom} re f Q\n"


def over(part, entries):
    left, bottom, right, top = span(part)
    corners = f"{left} {top} {right} {top} {left} {bottom} {right} {bottom}"
    return f"{entries}/Rect[{left} {bottom} {right} {top}]" + f"/QuadPoints[{corners}]" * ("Square" not in entries)


def page(content, **more):
    return Page(content + paragraph(prose(60), y=600), **more)


@pytest.mark.parametrize(
    "sheet",
    [
        pytest.param(page(typed(SENTENCE) + patch("Jane Roe")), id="black box"),
        pytest.param(page(typed(SENTENCE) + patch("Jane Roe", "0.6 g")), id="grey box"),
        pytest.param(page(patch("Jane Roe") + typed(SENTENCE)), id="black highlight"),
        pytest.param(page(typed(SENTENCE) + "q 12 w 174 703 m 222 703 l S Q\n"), id="broad stroke"),
        pytest.param(page(typed(SENTENCE) + "q 12 w 174 701 m 200 705 l 222 701 l S Q\n"), id="scribble"),
        pytest.param(page(typed(SENTENCE) + picture(174, 697, 48, 12), image=(2, 2, bytes(4))), id="black image"),
        pytest.param(page(typed(SENTENCE) + patch("Jane Roe"), entries="/Rotate 90"), id="turned page"),
        pytest.param(page(typed(SENTENCE) + patch("Jane Roe"), entries="/CropBox[50 300 600 750]"), id="cropped page"),
        pytest.param(page("q 0 1 -1 0 740 0 cm " + typed(SENTENCE) + patch("Jane Roe") + "Q "), id="turned text"),
        pytest.param(page(typed(SENTENCE), annotations=[over("Jane Roe", "/Subtype/Square/IC[0 0 0]")]), id="square"),
        pytest.param(page(typed(SENTENCE), annotations=[over("Jane Roe", "/Subtype/Highlight/C[0 0 0]")]), id="marker"),
        pytest.param(page(typed(SENTENCE), annotations=[over("Jane Roe", "/Subtype/Redact")]), id="never applied"),
        pytest.param(
            page(
                typed(SENTENCE) + patch("Jane Roe"),
                annotations=[over("Jane Roe", "/Subtype/Link/A<</S/URI/URI(mailto:Roe@example.com)>>")],
            ),
            id="linked",
        ),
        pytest.param(
            Page(
                picture() + typed(SENTENCE, mode=3) + paragraph(prose(90), y=600, mode=3) + patch("Jane Roe"), writing()
            ),
            id="OCR layer",
        ),
    ],
)
def test_text_under_a_redaction_is_left_out_and_the_user_is_told(read, sheet):
    conversion, markdown = read(build([sheet]))
    assert "The informant is [covered] of Whitby" in markdown
    assert "Roe" not in markdown
    assert any("[covered]" in note for note in conversion.notes)


def test_a_label_on_the_box_does_not_uncover_the_text(read):
    slanted = "0 g 174 697 m 222 697 l 223 709 l 174 709 l f\n"
    markdown = read(build([page(typed(SENTENCE) + slanted + "1 g " + text("Withheld", 178, 700, 9) + "0 g ")]))[1]
    assert ("Roe" in markdown, "[covered]" in markdown, "Withheld" in markdown) == (False, True, True)


def test_what_a_scan_blacks_out_is_left_out_of_its_ocr_layer(read):
    width, height, pixels = writing(612, 792)
    left, bottom, right, top = span("Jane Roe")
    scan = bytearray(pixels)
    for row in range(height - top, height - bottom):
        scan[row * width + left : row * width + right] = bytes(right - left)
    content = picture() + typed(SENTENCE, mode=3) + paragraph(prose(90), y=600, mode=3)
    assert "The informant is [covered] of Whitby" in read(build([Page(content, (width, height, bytes(scan)))]))[1]


def test_markitdown_is_not_let_near_covered_text(read):
    assert "Roe" not in read(build([page(typed(SENTENCE) + patch("Jane Roe"))]), engine="markitdown")[1]


def test_a_box_over_part_of_a_word_covers_that_part(read):
    assert "of [covered]by" in read(build([page(typed(SENTENCE) + patch("Whit"))]))[1]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"q 1 g {typed('Pay twice')} Q ", id="white"),
        pytest.param(f"q {typed('Pay twice', mode=3)} Q ", id="invisible"),
        pytest.param(typed("Pay twice", y=-50), id="off the page"),
        pytest.param(text("Pay twice", size=0.5), id="tiny"),
        pytest.param(f"q 0 0 50 50 re W n {typed('Pay twice')} Q ", id="clipped"),
        pytest.param(f"q 0.7 0.8 1 rg 60 690 200 30 re f {typed('Pay twice')} Q ", id="the colour of its background"),
        pytest.param(typed("Pay twice") + "q 1 g 70 695 80 15 re f Q " + typed("Paid once"), id="whited out"),
    ],
)
def test_text_that_cannot_be_seen_is_marked(read, content):
    conversion, markdown = read(build([page(content)]))
    assert (markdown.count("[hidden: "), "[hidden: Pay twice]" in markdown, conversion.doubtful_pages) == (1, True, ())


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"q 60 690 300 30 re f 1 g {typed(SENTENCE)} Q ", id="white on a banner"),
        pytest.param(patch("Jane Roe", "1 1 0 rg") + typed(SENTENCE), id="highlighted"),
        pytest.param(typed(SENTENCE) + "174 698 m 222 698 l S ", id="underlined"),
        pytest.param(typed(SENTENCE) + patch("Jane Roe", "1 g") + typed(SENTENCE), id="painted over and printed again"),
    ],
)
def test_text_that_shows_is_not_marked(read, content):
    assert f"\n{SENTENCE}\n" in read(build([page(content)]))[1]


@pytest.mark.parametrize("line", ["174 703 m 222 703 l S ", "174 702.5 48 0.6 re f ", "174 702 m 222 704 l S "])
def test_struck_text_is_marked(read, line):
    assert "The informant is ~~Jane Roe~~ of Whitby" in read(build([page(typed(SENTENCE) + line)]))[1]


def test_raised_and_lowered_text_is_marked(read):
    content = "BT /F 12 Tf 72 700 Td (Up to 10) Tj /F 8 Tf 4 Ts (6) Tj /F 12 Tf 0 Ts ( t of CO) Tj /F 8 Tf -2 Ts (2) Tj"
    assert "Up to 10<sup>6</sup> t of CO<sub>2</sub>" in read(build([page(f"q {content} ET Q ")]))[1]


def choices(first, second):
    return page(text("Insured?", 72, 700) + first + text("Yes", 155, 700) + second + text("No", 205, 700))


@pytest.mark.parametrize(
    "tick",
    ["192 701 m 198 707 l 198 701 m 192 707 l S ", "192 704 m 194 701 l 199 708 l S ", text("X", 192, 701, 9)],
    ids=["cross", "tick", "typed"],
)
def test_drawn_boxes_are_written_where_they_are_printed(read, tick):
    conversion, markdown = read(build([choices("140 699 10 10 re S ", "190 699 10 10 re S " + tick)]))
    assert ("Insured? ☐ Yes ☒ No" in markdown, conversion.doubtful_pages) == (True, ())


def test_a_box_that_is_filled_in_makes_its_page_doubtful(read):
    conversion, markdown = read(build([choices("140 699 10 10 re S ", "190 699 10 10 re B ")]))
    assert ("☐ Yes ☒ No" in markdown, conversion.doubtful_pages) == (True, (1,))


def test_the_keys_of_a_legend_are_not_ticks(read):
    keys = (f"q {colour} rg {x} 699 10 10 re f Q " for x, colour in ((140, "1 0 0"), (190, "0 0 1")))
    assert "Insured?  Yes No" in read(build([choices(*keys)]))[1]


def test_the_boxes_of_a_form_are_written_where_they_are_printed(read):
    sheet = choices("", "")
    sheet.annotations = [
        f"/Subtype/Widget/FT/Btn/T(at{x})/V/{state}/AS/{state}/Rect[{x} 699 {x + 10} 709]"
        for x, state in ((140, "Off"), (190, "Yes"))
    ]
    assert "Insured? ☐ Yes ☒ No" in read(build([sheet]))[1]


def test_a_group_in_a_layer_that_is_switched_off_is_hidden(read):
    assert "[hidden: Pay twice]" in read(build([page("/Off Do ", switched_off=typed("Pay twice"))]))[1]


def test_a_box_under_its_label_is_kept(read):
    content = text("Yes", 72, 700) + text("No", 172, 700) + "74 684 10 10 re 174 684 10 10 re 174 684 m 184 694 l S "
    assert re.search("Yes[ |]+No[-\\s|]+☐[ |]+☒", read(build([page(content)]))[1])


def test_the_raised_figures_of_a_font_are_marked(read):
    """Helvetica's own superior two, which the font's map calls a plain one, as OpenType's are."""
    content = "BT /F 12 Tf 72 700 Td (Up to 10) Tj /S 12 Tf (2) Tj /F 12 Tf ( cells) Tj ET "
    assert "Up to 10<sup>2</sup> cells" in read(build([page(content)], superior_two=True))[1]
