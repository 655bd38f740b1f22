"""What the Markdown of a PDF holds."""

import re

import pytest

from bridge.documents.model import Options
from bridge.documents.pipeline import convert
from tests.documents.samples import pdf
from tests.documents.samples.pdf import Page, build, glyphs, grid, paragraph, prose, text

pytestmark = pytest.mark.libraries


def spelled(words, alphabet):
    return [alphabet.index(letter) + 1 for letter in words]


def two_columns(*, drawn_across=False):
    left, right = prose(120, "left"), prose(120, "right")
    columns = [paragraph(words, x, width=42).splitlines(True) for words, x in ((left, 60), (right, 330))]
    lines = columns[0] + columns[1]
    if drawn_across:
        lines.sort(key=lambda line: -int(line.split()[7]))
    return build([Page("".join(lines))]), left, right


def test_pages_are_marked_and_headings_and_tables_are_markdown(read):
    conversion, markdown = read(pdf.report(5))
    assert (conversion.verdict, conversion.pages, conversion.engine) == ("text", 5, "pdfium")
    assert re.findall(r"<!-- page (\d) -->\n\n#+ Section (\d)", markdown) == [(n, n) for n in "12345"]
    assert "| Station | Soundings | Depth |\n| --- | --- | --- |\n| Anchor | 7 | 0.0 m |" in markdown


def test_words_set_apart_by_position_alone_are_not_glued(read):
    """microsoft/markitdown report 120."""
    words = prose(200).split()
    lines = (
        f"BT /T 10 Tf 72 {700 - at} Td [{' -230 '.join(map(pdf.literal, words[at : at + 12]))}] TJ ET\n"
        for at in range(0, len(words), 12)
    )
    _, markdown = read(build([Page("".join(lines))]))
    assert markdown.split()[4:] == words


@pytest.mark.parametrize("drawn_across", [False, True])
def test_two_columns_are_read_one_after_the_other(read, drawn_across):
    """microsoft/markitdown report 1323."""
    content, left, right = two_columns(drawn_across=drawn_across)
    assert read(content)[1].split()[4:] == f"{left} {right}".split()


def test_arabic_is_in_logical_order(read):
    """microsoft/markitdown report 1242."""
    sentence = "تصل السفينة في الصباح"
    alphabet = "".join(sorted(set(sentence)))
    assert sentence in read(build([Page(glyphs(spelled(sentence[::-1], alphabet)))], alphabet=alphabet))[1]


def test_vertical_japanese_is_read_from_the_right_in_a_font_that_the_machine_lacks(read):
    columns = ["港の朝は早くから始まる", "船は沖へ向かって進む", "灯台の光が見えてきた"]
    drawn = [
        f"BT /J 12 Tf {500 - 20 * number} 700 Td <{column.encode('utf-16-be').hex()}> Tj ET\n"
        for number, column in enumerate(columns)
    ]
    assert "\n".join(columns) in read(build([Page("".join(reversed(drawn)))]))[1]


def test_chinese_comes_through(read):
    sentence = "货轮将于明天上午抵达港口"
    assert sentence in read(build([Page(glyphs(range(1, len(sentence) + 1)))], alphabet=sentence))[1]


def test_quotation_marks_and_dashes_stay_as_printed(read):
    sentence = "The pilot’s log says “hold fast” — and so we did, from 1999–2004."
    assert sentence in read(pdf.memo(sentence))[1]


def test_text_that_is_turned_on_its_side_is_kept(read):
    stamp = "BT /F 9 Tf 0 1 -1 0 30 300 Tm (Filed 4471 by the registrar) Tj ET\n"
    assert "Filed 4471 by the registrar" in read(build([Page(paragraph(prose(300)) + stamp)]))[1]


def test_two_lines_of_figures_between_the_same_rules_stay_on_their_own_lines(read):
    rows = [["Berth", "Tide", "Low", "High"], ["North", "neap", "1.21", "3.45"], ["South", "neap", "1.08", "3.62"]]
    content = paragraph(prose(60))
    for number, row in enumerate(rows):
        top = 500 - 30 * number
        content += "".join(f"{68 + 110 * column} {top - 18} 110 30 re S\n" for column in range(4))
        content += grid([row], y=top, ruled=False)
        content += grid([["", "spring", f"0.{number}4", f"4.{number}9"]], y=top - 12, ruled=False) if number else ""
    lines = [re.findall(r"\d\.\d\d", line) for line in read(build([Page(content)]))[1].splitlines()]
    assert list(filter(None, lines)) == [["1.21", "3.45"], ["0.14", "4.19"], ["1.08", "3.62"], ["0.24", "4.29"]]


def test_the_document_cannot_forge_a_page_marker(read):
    _, markdown = read(build([Page(text("<!-- page 9 -->") + paragraph(prose(50), y=600))]))
    assert re.findall(r"(?m)^<!-- page (\d)", markdown) == ["1"]


def test_form_values_are_written_where_they_show_and_listed_by_name(read):
    fields = [
        "/Subtype/Widget/FT/Tx/T(f1_01)/V(Marigold)/Rect[160 695 300 712]",
        "/Subtype/Widget/FT/Tx/T(f1_02)/TU(Home port)/V(Whitby)/Rect[160 665 300 682]",
        "/Subtype/Widget/FT/Tx/T(unfilled)/Rect[160 635 300 652]",
        "/Subtype/Widget/FT/Btn/T(insured)/V/Yes/AS/Yes/Rect[160 600 170 610]",
        "/Subtype/Widget/FT/Btn/T(armed)/V/Off/AS/Off/Rect[160 570 170 580]",
        "/Subtype/Widget/FT/Ch/Ff 131072/T(rig)/Opt[[(k)(Ketch)][(s)(Sloop)]]/V(s)/Rect[160 540 300 555]",
    ]
    conversion, markdown = read(build([Page(text("Name of vessel", y=700), annotations=fields)]))
    assert conversion.verdict == "text"
    assert re.search("Name of vessel +Marigold", markdown)
    assert markdown.partition("**Form values**\n")[2].splitlines() == [
        "- f1_01: Marigold",
        "- Home port: Whitby",
        "- insured: checked",
        "- armed: not checked",
        "- rig: Sloop",
    ]


def test_comments_highlights_and_links_are_listed(read):
    marks = [
        "/Subtype/Text/T(Reviewer)/Contents(Check the date)/Rect[400 700 420 720]",
        "/Subtype/StrikeOut/Rect[70 697 150 712]/QuadPoints[70 712 150 712 70 697 150 697]",
        "/Subtype/Link/Rect[70 597 150 612]/A<</S/URI/URI(https://example.com/tides)>>",
    ]
    _, markdown = read(build([Page(text("Sails at dawn", y=700) + text("Tide table", y=600), annotations=marks)]))
    assert '- Note by Reviewer: Check the date\n- Strike-out on "Sails at dawn"' in markdown
    assert "~~Sails at dawn~~" in markdown
    assert "- [Tide table](https://example.com/tides)" in markdown


def test_an_attached_document_is_converted_too(read):
    content = build([pdf.report_page(1)], attachments=[("annex.pdf", pdf.memo())])
    assert pdf.MEMO in read(content)[1]


def test_pages_past_the_thousandth_are_read(read):
    conversion, markdown = read(build(Page(text(f"Entry {number} of the log")) for number in range(1, 1052)))
    assert (conversion.verdict, conversion.pages) == ("text", 1051)
    assert re.findall(r"<!-- page (\d+) -->\n\n#* ?Entry (\d+)", markdown) == [(str(n), str(n)) for n in range(1, 1052)]


def test_a_file_that_only_forbids_copying_is_read(read):
    assert pdf.MEMO in read(build([Page(text(pdf.MEMO))], password=""))[1]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("a.docx", b"", b""), ("a.PNG", b"", b""), ("a", b"junk\r\n", b""), ("a.pdf", b"\xef\xbb\xbf", bytes(200_000))],
    ids=["named as Word", "named as a picture", "no ending and a preamble", "a BOM and padding"],
)
def test_a_pdf_reads_the_same_however_it_was_saved(read, tmp_path, name, before, after):
    clean = read(pdf.report(2))
    (source := tmp_path / name).write_bytes(before + pdf.report(2) + after)
    conversion = convert(source, tmp_path, Options())
    assert (conversion, (tmp_path / conversion.markdown).read_text("utf-8")) == clean
