"""Workbooks: XLSX, XLS and ODS, and what other programs export as .xls."""

import datetime
import re

import pytest

from tests.documents.samples import office
from tests.documents.samples.office import xlsx
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries
SHEET = "xl/worksheets/sheet1.xml"


def edited(path, old, new, part=SHEET):
    def change(parts):
        parts[part], count = re.subn(old.encode(), new.encode(), parts[part])
        assert count

    return office.rewrite(path, change)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_every_format_keeps_the_whole_ledger(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"ledger.{kind}"))
    assert [line.replace(" by Ada", "") for line in result.lines] == [
        "## Sheet: Stock",
        "Stock in March",
        "| Item | Price | Code | Share | Since |",
        "| --- | --- | --- | --- | --- |",
        "| NA | $1,199.00 | 00123 | 25.6% | 1 Jan 2026 |",
        "| NULL | 0.5 | 00456 |  |  |",
        "| Old stock | 3 (hidden row) |  |  |  |",
        '> **Comment on B4 "$1,199.00":** List price',
        "> **Header:** Internal use",
        "## Sheet: Margins (hidden)",
        "| Markup | high |",
        "| --- | --- |",
        "## Sheet: Scan (mainly pictures)",
        "[Picture 1]",
    ]
    assert result.verdict == "partial"
    assert result.pictures[1].startswith(b"\x89PNG")


def test_report_2498_na_and_null_stay_as_typed(convert, tmp_path):
    assert convert(xlsx(tmp_path / "a.xlsx", [["Region", "Key"], ["NA", "NULL"]])).lines[-1] == "| NA | NULL |"


def test_report_53_cells_read_as_the_sheet_shows_them(convert, tmp_path):
    rows = [["Price", "Code", "Text"], [(1199, '"$"#,##0.00'), (123, "00000"), "00123"]]
    assert convert(xlsx(tmp_path / "a.xlsx", rows)).lines[-1] == "| $1,199.00 | 00123 | 00123 |"


def test_report_2124_a_title_above_the_header_invents_no_headers(convert, tmp_path):
    lines = convert(xlsx(tmp_path / "a.xlsx", [["Sales"], ["Region", "Total"], ["North", 5]])).lines
    assert lines == ["## Sheet: Sheet", "Sales", "| Region | Total |", "| --- | --- |", "| North | 5 |"]


def test_four_cells_are_a_good_conversion_and_none_is_blank(convert, tmp_path):
    result = convert(xlsx(tmp_path / "a.xlsx", [["a", "b"], [1, True]]))
    assert (result.verdict, result.notes, result.lines[-1]) == ("text", "", "| 1 | TRUE |")
    assert convert(xlsx(tmp_path / "b.xlsx")).verdict == "blank"


def test_empty_rows_and_columns_change_nothing(convert, tmp_path):
    loose = xlsx(tmp_path / "a.xlsx", [[], [None, "a", None, "b"], [], [None, 1, None, 2]])
    assert convert(loose).text == convert(xlsx(tmp_path / "b.xlsx", [["a", "b"], [1, 2]])).text


def test_a_cell_in_the_far_corner_costs_nothing(convert, tmp_path):
    path = xlsx(tmp_path / "a.xlsx", [["a", "b"]], lambda book: book.active.cell(1_048_576, 16_384, "far"))
    assert convert(path).lines[-1] == "|  |  | far |"


def test_a_formula_without_a_result_is_shown_with_the_addresses_it_names(convert, tmp_path):
    result = convert(xlsx(tmp_path / "a.xlsx", [[], [1, 2, "=SUM(A2:B2)"]]))
    assert result.lines[1::2] == ["|  | A | B | C |", "| 2 | 1 | 2 | =SUM(A2:B2) |"]
    assert result.verdict == "partial"
    assert "no stored result" in result.notes


def test_a_stored_result_is_shown_in_place_of_its_formula(convert, tmp_path):
    path = edited(xlsx(tmp_path / "a.xlsx", [[1, 2, "=A1+B1"]]), "<v ?/>|<v></v>", "<v>3</v>")
    result = convert(path)
    assert (result.verdict, result.lines[1]) == ("text", "| 1 | 2 | 3 |")


def test_the_zero_that_a_library_stores_is_not_taken_for_a_result(convert, tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_row(0, 0, [1, 2, "=A1+B1"])
    assert convert(tmp_path / "a.xlsx").lines[-1] == "| 1 | 1 | 2 | =A1+B1 |"


def test_a_shared_formula_is_moved_to_each_cell(convert, tmp_path):
    path = xlsx(tmp_path / "a.xlsx", [[1, '=LOG10(A1)*$A$1&"A1"'], [2, "=X"]])
    edited(edited(path, "<f>X</f>", '<f t="shared" si="0"/>'), "<f>", '<f t="shared" si="0">')
    assert convert(path).lines[-1] == '| 2 | 2 | =LOG10(A2)*$A$1&"A1" |'


def test_dates_follow_the_workbooks_calendar(convert, tmp_path):
    path = xlsx(tmp_path / "a.xlsx", [[(datetime.date(2022, 3, 4), "mm-dd-yy")]])
    assert "2022-03-04" in convert(path).text
    assert (
        "2026-03-05" in convert(edited(path, "<workbookPr[^>]*>", '<workbookPr date1904="1"/>', "xl/workbook.xml")).text
    )


def test_links_hidden_columns_and_line_breaks_are_kept(convert, tmp_path):
    def change(book):
        book.active["A2"].hyperlink = "https://example.com/a"
        book.active.column_dimensions["B"].hidden = True

    lines = convert(xlsx(tmp_path / "a.xlsx", [["Site", "Cost"], ["Home", "a|b\nc"]], change)).lines
    assert lines[1::2] == ["| Site | Cost (hidden column) |", "| [Home](https://example.com/a) | a\\|b<br>c |"]


def test_charts_and_text_boxes_are_kept(convert, tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, chart = book.add_worksheet("Data"), book.add_chart({"type": "line"})
        sheet.write_row(0, 0, ["May", 4])
        chart.add_series({"name": "Depth", "categories": "=Data!A1:A1", "values": "=Data!B1:B1"})
        chart.set_title({"name": "Soundings"})
        book.add_chartsheet("Graph").set_chart(chart)
        sheet.insert_textbox("D4", "Provisional")
    assert convert(tmp_path / "a.xlsx").lines[3:] == [
        "Provisional",
        "## Sheet: Graph",
        "**Chart (line): Soundings**",
        "|  | Depth |",
        "| --- | --- |",
        "| May | 4 |",
    ]


def test_a_workbook_that_is_only_a_picture_is_unreadable(convert, tmp_path):
    result = convert(xlsx(tmp_path / "a.xlsx", change=lambda book: office.add_scan(book.active)))
    assert (result.verdict, list(result.pictures)) == ("unreadable", [1])


def test_one_damaged_sheet_does_not_take_the_others_with_it(convert, tmp_path):
    result = convert(edited(office.ledger(tmp_path / "a.xlsx"), "</sheetData>.*", ""))
    assert result.verdict == "partial"
    assert "| Markup | high |" in result.lines
    assert "damaged" in result.notes


def test_a_long_sheet_keeps_every_row(convert, tmp_path):
    lines = convert(xlsx(tmp_path / "a.xlsx", [[f"row {number}", number] for number in range(4000)])).lines
    assert lines[-3999:] == [f"| row {number} | {number} |" for number in range(1, 4000)]


def test_one_text_repeated_past_the_limit_is_refused(convert, tmp_path, monkeypatch):
    monkeypatch.setattr("bridge.documents.readers.workbooks.sheets.MAX_CHARACTERS", 10_000)
    result = convert(xlsx(tmp_path / "a.xlsx", [["x" * 1000]] * 20))
    assert result.verdict == "failed"
    assert "limit of 10,000 characters" in result.notes


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table")
    )
    sheet = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    return office.archive(path, {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def test_opendocument_repeats_and_formulas_without_results(convert, tmp_path):
    cells = '<table:table-cell office:value="7" table:number-columns-repeated="2"/>'
    cells += '<table:table-cell table:formula="of:=SUM([.A1:.B1])"/>'
    rest = '<table:table-row table:number-rows-repeated="1048575"><table:table-cell/></table:table-row>'
    result = convert(ods(tmp_path / "a.ods", f"<table:table-row>{cells}</table:table-row>{rest}"))
    assert (result.verdict, result.lines[-1]) == ("partial", "| 1 | 7 | 7 | =SUM(A1:B1) |")


@pytest.mark.parametrize(
    "export",
    [
        "<html><table><tr><th>Code<th>Note<th>Sum<tr><td>007<td><td>1.50</table>",
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles><Style ID="a">'
        '<NumberFormat Format="Fixed"/></Style></Styles><Worksheet Name="S"><Table><Row><Cell><Data>Code</Data></Cell>'
        "<Cell><Data>Note</Data></Cell><Cell><Data>Sum</Data></Cell></Row><Row><Cell><Data>007</Data></Cell>"
        '<Cell Index="3" StyleID="a"><Data Type="Number">1.5</Data></Cell></Row></Table></Worksheet></Workbook>',
    ],
    ids=["html", "xml"],
)
def test_exports_that_only_call_themselves_xls_are_read(convert, tmp_path, export):
    (tmp_path / "a.xls").write_text(export)
    assert convert(tmp_path / "a.xls").lines[-3::2] == ["| Code | Note | Sum |", "| 007 |  | 1.50 |"]
