"""Formatting that changes what text says is marked alike in every format."""

import pytest

from tests.documents.samples import marked, office
from tests.documents.samples.office import docx, eml, epub, paragraph, run, xlsx
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries
TABLE = ["| Site | Arm | State |", "| --- | --- | --- |", "| North | A | [fill: red] |"]


@pytest.mark.parametrize("kind", ["docx", "doc", "odt", "rtf"])
def test_a_text_says_what_its_pages_show(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"protocol.{kind}"))
    assert result.lines == [
        "> **Watermark:** DRAFT",
        "Dose 50 μg",
        "Count 10<sup>6</sup>",
        "Within ~~30~~45 days",
        "Seen [hidden: white] and [hidden: small]",
        "Banner",
        "Patient [covered]",
        *TABLE,
        "| North | B |  |",
        "End",
    ]
    assert "under a black box is left out" in result.notes


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_sheet_says_what_its_cells_show(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"budget.{kind}"))
    assert result.lines[1:6] == [
        "| Site | Term | State |",
        "| --- | --- | --- |",
        "| North | ~~30~~45 days | [fill: red] |",
        "| North | 10<sup>6</sup> | ~~300~~ |",
        "| [covered] | 50 μg | [hidden: 400] |",
    ]
    assert "Jane" not in result.cells


@pytest.mark.parametrize("kind", ["pptx", "ppt", "odp"])
def test_a_slide_says_what_it_shows(convert, tmp_path, kind):
    assert convert(sample(tmp_path / f"process.{kind}")).lines[2:] == [
        "50 μg 10<sup>6</sup>",
        "3045 days" if kind == "ppt" else "~~30~~45 days",  # that format cannot hold struck text
        "Order",
        "Ship",
        "[hidden: white]",
        "[hidden: off the slide]",
        "[covered]",
        *TABLE,
        "| North | B | open |",
        "**Connectors**",
        "- Order → Ship",
    ]


@pytest.mark.parametrize("kind", ["pptx", "ppt", "odp"])
def test_a_black_box_over_part_of_a_shape_covers_its_text(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"redacted.{kind}"))
    assert (result.verdict, "Jane" in result.text) == ("partial", False)
    assert "all of it is left out" in result.notes
    slides = result.text.split("<!-- slide")[1:]
    assert ["[covered]" in each for each in slides] == [True, True, True, True, True, False, False]
    assert list(result.conversion.page_images) == [6]
    assert all(text in result.text for text in ("Placeholder", "Withheld", "In May", "Run this", "make all"))


def test_a_rounded_box_that_is_black_by_its_style_covers_text(convert, tmp_path):
    from pptx import Presentation

    presentation = Presentation()
    shapes = presentation.slides.add_slide(presentation.slide_layouts[5]).shapes
    title = shapes.title
    title.text = "Jane Roe"
    (style,) = shapes.add_shape(5, title.left, title.top, title.width, title.height)._element.xpath(".//a:fillRef")
    style.set("idx", "1")
    style[0].set("val", "dk1")
    presentation.save(tmp_path / "a.pptx")
    assert convert(tmp_path / "a.pptx").lines[1] == "## Slide 1: [covered]"


@pytest.mark.parametrize("kind", ["docx", "doc", "odt", "rtf"])
def test_a_black_box_that_is_drawn_over_a_paragraph_covers_it(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"statement.{kind}"))
    last = "[covered]" if kind == "rtf" else "End"  # LibreOffice's RTF has the background in front of the text
    assert (result.verdict, result.lines) == ("partial", ["Statement", "[covered]", "In May", "[covered]", last])


def test_a_picture_under_a_black_box_is_not_extracted(convert, tmp_path):
    style = "position:absolute;margin-top:150pt;width:60pt;height:13pt"
    box = f'<w:r><w:pict><v:rect style="{style}" fillcolor="black"/></w:pict></w:r>'
    result = convert(docx(tmp_path / "a.docx", paragraph(box, office.picture(4, 3)), "End"))
    assert (result.lines, result.conversion.page_images) == (["[covered]", "End"], {})


def test_a_black_box_of_the_older_kind_covers_a_paragraph(convert, tmp_path):
    style = "position:absolute;margin-top:.5pt;width:60pt;height:13pt;z-index:5"
    box = f'<w:r><w:pict><v:rect style="{style}" fillcolor="black [3213]"/></w:pict></w:r>'
    assert convert(docx(tmp_path / "a.docx", paragraph(box, "Jane Roe"), "End")).lines == ["[covered]", "End"]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_black_box_that_is_drawn_over_cells_covers_them(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"payroll.{kind}"))
    assert result.lines[3:] == ["| Ada | [covered] | North |", "| Bo | 800 | South |", "| [covered] |  |  |"]
    assert "900" not in result.cells


@pytest.mark.parametrize(
    ("page", "line"),
    [
        ('<span style="text-decoration: line-through">30</span>45', "~~30~~45"),
        ('<style>.old, x{text-decoration:line-through}</style><b class="a old">30</b>45', "~~**30**~~45"),
        ("<style>@media print{p{display:none}}</style><p>Seen", "Seen"),
        ('10<span style="vertical-align:super">6</span>', "10<sup>6</sup>"),
        ('50 <font face="Symbol">m</font>g', "50 μg"),
        ('a <span style="color:#fff">b</span> <i style="opacity:0">c</i>', "a [hidden: b] [hidden: c]"),
        ('<div style="background:navy"><font color=white>Banner</font></div>', "Banner"),
        ("<style>td div{background:#222}</style><p style='color:white'>Banner", "Banner"),
        ('<div style="font-size:0"><p style="font-size:14px">Column</div>', "Column"),
        ('To <span style="color:black;background-color:rgb(0,0,0)">Jane</span>', "To [covered]"),
        ("<input type=checkbox checked> yes <input type=radio> no", "☒ yes ☐ no"),
        ('<del datetime="2026-03-04T10:00">old</del>', '<del date="2026-03-04">old</del>'),
    ],
)
def test_a_book_and_a_message_say_what_their_html_shows(convert, tmp_path, page, line):
    assert convert(epub(tmp_path / "a.epub", page)).lines[-1] == line
    assert convert(eml(tmp_path / "a.eml", "", html=page)).lines[-1] == line


def test_a_plain_version_does_not_stand_in_for_one_with_marks(convert, tmp_path):
    message = eml(tmp_path / "a.eml", "Pay 3045 for 106", html="Pay <s>30</s>45 for 10<sup>6</sup>")
    assert convert(message).lines[3:] == ["Pay ~~30~~45 for 10<sup>6</sup>"]


def test_white_text_on_a_tables_style_or_before_a_picture_is_not_hidden(convert, tmp_path):
    white = paragraph(run("Seen", marked.WHITE))
    style = (
        f'<w:style w:styleId="Dark"><w:tblStylePr><w:tcPr>{marked.shaded("000080")}</w:tcPr></w:tblStylePr></w:style>'
    )
    table = f'<w:tbl><w:tblPr><w:tblStyle w:val="Dark"/></w:tblPr><w:tr><w:tc>{white}</w:tc></w:tr></w:tbl>'
    cover = office.picture(0.1, 0.1).replace("<wp:inline", '<wp:anchor behindDoc="1"').replace("wp:inline", "wp:anchor")
    blocks = table, paragraph(cover), white, paragraph('<w:r><w:br w:type="page"/></w:r>'), white
    assert convert(docx(tmp_path / "a.docx", *blocks, styles=style)).lines == ["Seen", "Seen", "[hidden: Seen]"]


def test_a_white_header_of_a_styled_table_in_a_sheet_is_not_hidden(convert, tmp_path):
    from openpyxl.styles import Font
    from openpyxl.worksheet.table import Table, TableStyleInfo

    def change(book):
        book.active["A1"].font = book.active["A2"].font = Font(color="FFFFFF")
        book.active["B2"].number_format = ";;;"
        book.active.add_table(Table(displayName="T", ref="A1:B2", tableStyleInfo=TableStyleInfo("TableStyleMedium2")))

    lines = convert(xlsx(tmp_path / "a.xlsx", [["a", "b"], ["c", "d"]], change)).lines
    assert lines[1::2] == ["| a | b |", "| [hidden: c] | [hidden: d] |"]


def test_a_fill_along_a_row_or_a_column_is_decoration(convert, tmp_path):
    from openpyxl.styles import PatternFill

    def change(book):
        for cell in *book.active[5], *book.active["B"]:
            cell.fill = PatternFill("solid", fgColor="FFFF00")

    rows = [["Item", "Note"], ["a", "x"], ["b", "y"], ["c"], ["Total"]]
    assert "fill" not in convert(xlsx(tmp_path / "a.xlsx", rows, change)).text


def test_a_comment_does_not_quote_covered_text(convert, tmp_path):
    secret = run("Jane Roe", '<w:highlight w:val="black"/>')
    passage = '<w:commentRangeStart w:id="1"/>', secret, '<w:r><w:commentReference w:id="1"/></w:r>'
    comment = f'<w:comment w:id="1" w:author="Ada">{paragraph("Redacted")}</w:comment>'
    result = convert(docx(tmp_path / "a.docx", paragraph("To ", *passage), comments=comment))
    assert result.lines == ["To [covered]", '> **Comment by Ada on "[covered]":** Redacted']


@pytest.mark.parametrize(
    ("font", "stored", "shown"),
    [
        ("ABCDEF+SymbolMT", "m \uf0b3", "μ ≥"),
        ("Symbol,Bold", "W", "Ω"),
        ("Wingdings-Regular", "\xfe\xa8", "☑☐"),
        ("Wingdings 2", "\uf0a3", "☐"),
        ("ZaDb", "4", "✔"),
        ("Segoe UI Symbol", "m", "m"),
    ],
)
def test_a_symbol_font_is_known_by_any_spelling_of_its_name(font, stored, shown):
    from bridge.documents.readers.markdown import symbols

    assert symbols.shown(font, stored) == shown


def test_a_tick_box_on_a_sheet_is_in_the_cell_that_it_lies_over(convert, tmp_path):
    from openpyxl.comments import Comment

    def control(row, state):
        data = f'<x:ClientData ObjectType="Checkbox"><x:Anchor>1, 5, {row}, 0, 2, 0, {row + 1}, 0</x:Anchor>{state}'
        return f"<v:shape><div><font>R&amp;D<br></font></div>{data}</x:ClientData></v:shape>"

    def add(parts):
        name = next(name for name in parts if name.endswith(".vml"))
        parts[name] = control(1, "<x:Checked>1</x:Checked>") + control(2, "")

    rows = [["Team", "Asked"], ["a"], ["b"]]
    path = xlsx(tmp_path / "a.xlsx", rows, lambda book: setattr(book.active["A1"], "comment", Comment("x", "Ada")))
    assert convert(office.rewrite(path, add)).lines[3:5] == ["| a | ☒ R&D |", "| b | ☐ R&D |"]


def test_markitdown_is_not_passed_as_whole_where_it_loses_a_mark(convert, tmp_path):
    result = convert(docx(tmp_path / "a.docx", paragraph("a ", run("b", marked.WHITE))), engine="markitdown")
    assert (result.verdict, "does not mark" in result.notes) == ("partial", True)


def test_a_covered_link_does_not_give_its_address(convert, tmp_path):
    link = '<a href="mailto:jane@example.com">Write to <span style="color:black;background:black">Jane</span></a>'
    page = f'{link} or <a href="https://example.com">us</a>'
    assert convert(epub(tmp_path / "a.epub", page)).lines[-1] == "Write to [covered] or [us](https://example.com)"
    secret = run("jane@example.com", '<w:highlight w:val="black"/>')
    field = f'<w:fldSimple w:instr="HYPERLINK &quot;mailto:jane@example.com&quot;">{secret}</w:fldSimple>'
    assert convert(docx(tmp_path / "a.docx", paragraph(field))).lines == ["[covered]"]
