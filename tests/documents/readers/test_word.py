"""Text documents: DOCX, DOC, ODT and RTF."""

import struct

import pytest

from tests.documents.samples import office
from tests.documents.samples.compound import compound
from tests.documents.samples.office import docx, paragraph, picture, run, table
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries
PROSE = "The harbour is dredged each spring, and the soundings are published in May. " * 4


@pytest.mark.parametrize("kind", ["docx", "doc", "odt", "rtf"])
def test_every_format_keeps_the_whole_contract(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"contract.{kind}"))
    lines = [line.replace(' on "The price is fixed."', "") for line in result.lines]
    assert lines == [
        "> **Header:** Draft, in confidence",
        "# Supply terms",
        'Payment is due in <del author="Ada" date="2026-01-01">thirty</del>'
        '<ins author="Ada" date="2026-01-01">ninety</ins> days.',
        "The price is fixed.",
        "> **Comment by Ada:** Is that wise?",
        "Delivery is free.[^1]",
        "[^1]: Within the harbour.",
        "1. Scope",
        "   - 1(a) Goods",
        "   - 1(b) Services",
        "2. Term",
        "| Item | Count |",
        "| --- | --- |",
        "| Anchor | 2 |",
        "| Rope |  |",
        "Signed in Zürich, Αθήνα and 東京. [hidden: Floor price 40]",
        "See the box.",
        *["> **Text box:** Boxed warning"] * (kind != "rtf"),  # LibreOffice leaves it out of the RTF
        "[Picture 1]",
        "> **Footer:** Harbour Supplies Ltd",
    ]
    assert result.verdict == "text"
    assert "pending deletion" in result.notes
    assert "hides from its readers" in result.notes
    assert result.pictures[1].startswith(b"\x89PNG")


def test_report_2275_comments_are_kept_beside_their_text(convert, tmp_path):
    lines = convert(office.contract(tmp_path / "a.docx")).lines
    assert (
        lines[lines.index("The price is fixed.") + 1] == '> **Comment by Ada on "The price is fixed.":** Is that wise?'
    )


def test_a_comment_that_nothing_refers_to_is_kept(convert, tmp_path):
    path = docx(tmp_path / "a.docx", "Body", comments=f'<w:comment w:id="7">{paragraph("Stray")}</w:comment>')
    assert convert(path).lines == ["Body", "> **Comment:** Stray"]


def test_a_document_that_is_only_a_picture_is_unreadable_and_the_picture_is_extracted(convert, tmp_path):
    result = convert(docx(tmp_path / "a.docx", paragraph(picture(description="scan.png"))))
    assert (result.verdict, result.text, result.pictures) == ("unreadable", "", {1: office.png()})


@pytest.mark.parametrize(
    ("text", "inches", "verdict", "pictures"),
    [
        (PROSE, (6, 8), "partial", 1),
        ("Receipt", (3, 3), "partial", 1),
        (PROSE, (3, 3), "text", 1),
        ("Thanks", (0.5, 0.5), "text", 0),
    ],
    ids=["pasted page", "captioned picture", "figure", "icon"],
)
def test_pictures_are_weighed_against_the_text(convert, tmp_path, text, inches, verdict, pictures):
    result = convert(docx(tmp_path / "a.docx", text, paragraph(picture(*inches))))
    assert (result.verdict, len(result.pictures)) == (verdict, pictures)


def test_the_text_of_a_pasted_windows_drawing_is_recovered(convert, tmp_path):
    def label(y, text):
        return struct.pack("<II32xiIII20x", 84, 76 + 2 * len(text), y, len(text), 76, 0) + text.encode("utf-16-le")

    drawing = struct.pack("<II32x4s", 1, 44, b" EMF") + label(1, "Berth") + label(1, "Depth") + label(9, "North")
    result = convert(docx(tmp_path / "a.docx", paragraph(picture()), files={"image": ("media/a.emf", drawing)}))
    assert result.lines[1:] == ["Berth Depth", "North"]
    assert (result.verdict, result.pictures) == ("partial", {})
    assert "cannot be shown" in result.notes


def test_a_scan_inside_a_windows_drawing_is_extracted(convert, tmp_path):
    bitmap = struct.pack("<IiiHH24x", 40, 200, 100, 1, 24) + bytes(200 * 100 * 3)
    drawing = struct.pack("<II32x4s", 1, 44, b" EMF") + struct.pack("<II", 81, 8 + len(bitmap)) + bitmap
    result = convert(docx(tmp_path / "a.docx", paragraph(picture()), files={"image": ("media/a.emf", drawing)}))
    assert result.pictures[1].startswith(b"\xff\xd8")


def test_a_document_of_drawn_shapes_is_not_blank(convert, tmp_path):
    result = convert(docx(tmp_path / "a.docx", paragraph("<w:r><w:pict><v:oval/></w:pict></w:r>")))
    assert (result.verdict, "drawn shapes" in result.notes) == ("unreadable", True)


@pytest.mark.parametrize(
    ("footer", "kept"), [("- 3 -", False), ("Page 2 of 14", False), ("2026", True), ("No. 7", True)]
)
def test_only_a_footer_that_numbers_the_page_is_left_out(convert, tmp_path, footer, kept):
    assert (footer in convert(docx(tmp_path / "a.docx", "Body", footer=paragraph(footer))).text) == kept


def test_an_empty_document_is_blank_and_one_word_is_text(convert, tmp_path):
    assert convert(docx(tmp_path / "a.docx", paragraph(), footer=paragraph("Page 1 of 1"))).verdict == "blank"
    assert convert(docx(tmp_path / "b.docx", "Yes")).verdict == "text"


def test_merged_and_short_rows_stay_under_their_headers(convert, tmp_path):
    wide = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph("ab")}</w:tc>'
    late = '<w:trPr><w:gridBefore w:val="1"/></w:trPr>'
    two = f"<w:tc>{paragraph('x|y')}{paragraph('z')}</w:tc>"
    lines = convert(docx(tmp_path / "a.docx", table("ABC", [wide, "c"], [late, "b"], [two]))).lines
    assert lines[2:] == ["| ab |  | c |", "|  | b |  |", "| x\\|y<br>z |  |  |"]


def test_a_deleted_row_and_moved_text_are_marked(convert, tmp_path):
    moved = paragraph(f"<w:moveFrom>{run('here')}</w:moveFrom>", " or ", f"<w:moveTo>{run('there')}</w:moveTo>")
    lines = convert(docx(tmp_path / "a.docx", moved, table("AB", ["<w:trPr><w:del/></w:trPr>", "a", "b"]))).lines
    assert (lines[0], lines[-1]) == ("<del>here</del> or <ins>there</ins>", "| <del>a</del> | <del>b</del> |")


def field(instruction, result="", form=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin", form) + code + ("" if result is None else mark("separate", "") + run(result)) + mark("end", "")


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (run("bo", "<w:b/>") + run("ld ", "<w:b/>") + run("no", '<w:b w:val="0"/>'), "**bold** no"),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), "10<sup>3</sup>"),
        (field('HYPERLINK "https://example.com/a"', "site"), "[site](https://example.com/a)"),
        (field("FORMCHECKBOX", form="<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☒"),
        (
            field(
                "FORMDROPDOWN",
                form='<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/>'
                "</w:ddList></w:ffData>",
            ),
            "Yes",
        ),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 μg"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
            r"$\frac{1}{2}$",
        ),
        (f"<w:sdt><w:sdtContent><w:novelty>{run('inside')}</w:novelty></w:sdtContent></w:sdt>", "inside"),
        (
            f"<mc:AlternateContent><mc:Choice>{run('once')}</mc:Choice><mc:Fallback>{run('once')}</mc:Fallback>"
            "</mc:AlternateContent>",
            "once",
        ),
        (run("    return a"), "    return a"),
        (field(r"EQ \* jc2 \o\ad(\s\up 10(とう),東)", result=None), "東(とう)"),
        (run("# of berths"), "\\# of berths"),
    ],
)
def test_runs_keep_their_meaning(convert, tmp_path, xml, shown):
    assert convert(docx(tmp_path / "a.docx", paragraph(xml))).lines == [shown]


def test_the_strict_format_reads_like_the_usual_one(convert, tmp_path):
    def to_strict(parts):
        for name, content in parts.items():
            parts[name] = content.replace(b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml")

    usual = convert(office.contract(tmp_path / "a.docx")).text
    assert convert(office.rewrite(tmp_path / "a.docx", to_strict)).text == usual


def test_a_long_document_keeps_every_paragraph_in_order(convert, tmp_path):
    texts = [f"Paragraph {number}" for number in range(5000)]
    assert convert(docx(tmp_path / "a.docx", *texts)).lines[-5000:] == texts


@pytest.mark.parametrize("wrap", [lambda book: book, lambda book: compound({"Package": book})], ids=["bare", "wrapped"])
def test_an_embedded_workbook_is_converted(convert, tmp_path, wrap):
    book = wrap(office.xlsx(tmp_path / "b.xlsx", [["Berth", "Depth"], ["North", 12]]).read_bytes())
    shown = paragraph('<w:r><w:object><v:OLEObject r:id="package"/></w:object></w:r>')
    result = convert(docx(tmp_path / "a.docx", shown, files={"package": ("embeddings/book.xlsx", book)}))
    assert result.lines[0] == "[Embedded file: book.xlsx]"
    assert "| North | 12 |" in result.lines


def test_an_object_that_cannot_be_read_is_owned_up_to(convert, tmp_path):
    shown = paragraph("So ", '<w:r><w:object><v:OLEObject r:id="oleObject"/></w:object></w:r>')
    equation = compound({"Equation Native": b"\x1c\0"})
    result = convert(docx(tmp_path / "a.docx", shown, files={"oleObject": ("embeddings/a.bin", equation)}))
    assert result.lines == ["So [Embedded object]"]
    assert "not in the Markdown" in result.notes


@pytest.mark.parametrize(
    ("rtf", "lines"),
    [
        (r"\ansicpg1251 \'cc\'e8\'f0", ["Мир"]),
        (r"{\fonttbl{\f1\fcharset128 Mincho;}}\f1\'93\'8c\'8b\'9e", ["東京"]),
        (r"\uc2\u8364\'80\'80 5 \uc1\u-10179?\u-8704?", ["€ 5 😀"]),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Paid", ["☒ Paid"]),
        (r"a\{b\}\\c{\*\novelty secret}", ["a{b}\\c"]),
        (r"{\upr{?}{\*\ud{\u955?}}}", ["λ"]),
        (r"A{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Boxed\par}}{\shprslt Boxed}}", ["A", "> **Text box:** Boxed"]),
        (
            r'{\field{\*\fldinst HYPERLINK "https://example.com"}{\fldrslt site}} end',
            ["[site](https://example.com) end"],
        ),
        (
            r"\trowd\cellx9\cellx18\cellx27\intbl A\cell B\cell C\cell\row"
            r"\trowd\cellx18\cellx27\intbl ab\cell c\cell\row\pard After",
            ["| A | B | C |", "| --- | --- | --- |", "| ab |  | c |", "After"],
        ),
    ],
)
def test_rtf_is_decoded(convert, tmp_path, rtf, lines):
    (tmp_path / "a.rtf").write_text("{\\rtf1" + " " * (rtf[0] not in "\\{") + rtf + "}")
    result = convert(tmp_path / "a.rtf")
    assert (result.lines, result.verdict) == (lines, "text")


def test_an_rtf_file_that_is_cut_short_is_partial(convert, tmp_path):
    (tmp_path / "a.rtf").write_text(r"{\rtf1 The first half {\b of it}")
    result = convert(tmp_path / "a.rtf")
    assert (result.verdict, result.lines) == ("partial", ["The first half **of it**"])
    assert "cut short" in result.notes
