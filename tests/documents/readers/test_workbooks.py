"""What a workbook has beside its Markdown: the list of cells and formulas, and a CSV file for a large sheet."""

import csv
import json
import random
import struct

import pytest

from bridge.documents import export, model
from tests.documents.samples import office
from tests.documents.samples.compound import compound
from tests.documents.samples.large import HEADER, orders
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries


def table(result):
    (sheet,) = result.conversion.large_sheets
    with (result.folder / sheet.file).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_addresses_and_formulas_are_beside_the_markdown_and_not_in_it(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"budget.{kind}"))
    assert "Rates!A3: WACC | B3: 0.02 {=B1*B2} | C3: 300.9 {=SUM(C1:C2)+Plan!$C$3}\n" in result.cells
    assert "Rates!A2: Cost | B2: 0.05 | C2: 0.1 {=B2*2}\n" in result.cells
    assert "Name Gearing: {=Rates!$B$1}\n" in result.cells
    assert "B1" not in result.text


def test_a_large_sheet_is_a_short_description_and_a_csv_of_exact_values(convert, tmp_path):
    result = convert(orders(tmp_path / "a.xlsx", 5000))
    assert result.conversion.large_sheets == (("Sheet", 5000, ("row", *HEADER), "sheet-1.csv"),)
    assert (result.verdict, result.conversion.tokens < 1000) == ("text", True)
    assert "| 5001 | 4999 | Customer 4999 Trading Company |" in result.lines[-1]
    rows = table(result)
    assert (len(rows), rows[2]) == (
        5001,
        ["3", "1", "Customer 1 Trading Company", "South", "2026-01-02", "1001.125", "2002.25"],
    )
    assert result.cells.endswith("Sheet!F2: {=E2*2}, filled down to F5001\n")
    stored = json.loads(json.dumps(model.conversion_as_json(result.conversion)))
    assert model.conversion_from_json(stored) == result.conversion


def test_the_csv_keeps_marks_and_hidden_rows_and_runs_no_text(convert, tmp_path):
    from openpyxl.styles import Font

    def change(book):
        book.active["B3"].font = Font(strike=True)
        book.active.row_dimensions[4].hidden = True

    rows = [["Report"], ["Text", "Sum"], ["@cmd", 1], ["-2+3", -2], *[["x" * 1000, 3]] * 300]
    result = convert(office.xlsx(tmp_path / "a.xlsx", rows, change))
    assert table(result)[:3] == [
        ["row", "Text", "Sum", "hidden row"],
        ["3", "'@cmd", "~~1~~", "FALSE"],
        ["4", "'-2+3", "-2", "TRUE"],
    ]
    assert "In 1 of those rows a cell is struck" in result.text


def test_side_files_come_out_of_an_archive_and_are_exported(convert, tmp_path):
    source = office.archive(tmp_path / "a.zip", {"b.xlsx": orders(tmp_path / "b.xlsx", 5000).read_bytes()})
    result = convert(source)
    assert ("`file-1-sheet-1.csv`" in result.text, len(table(result))) == (True, 5001)
    export.save(model.Document(source, result.conversion, result.folder), tmp_path / "out/a", overwrite=False)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"a.md", "a.cells.txt", "a.file-1-sheet-1.csv"}


def test_a_formula_moves_as_openpyxl_moves_it():
    from openpyxl.formula.translate import Translator

    from bridge.documents.readers.workbooks.addresses import moved

    chance = random.Random(1)
    terms = ["B2", "$B2", "B$2", "$B$2:C9", "SUM(B:C)", "SUM(2:$4)", "'Q1 A1'!Z9", '"A1"', "LOG10(AA7)", "T[Q1]", "1E5"]
    for _ in range(200):
        formula, rows, columns = "+".join(chance.sample(terms, 3)), chance.randrange(50), chance.randrange(50)
        theirs = Translator(f"={formula}", "A1").translate_formula(row_delta=rows, col_delta=columns)
        assert f"={moved(formula, rows, columns)}" == theirs


def test_an_xls_formula_keeps_its_brackets():
    from types import SimpleNamespace

    from bridge.documents.readers.legacy.xls_formulas import UNREAD, Formulas

    formulas = Formulas(SimpleNamespace(biff_version=80), [], [], b"")
    cells = b"".join(struct.pack("<BHH", 0x44, 0, 0xC000 + column) for column in range(3))
    assert formulas.text(cells + b"\x04\x15\x04") == "A1-(B1-C1)"
    assert formulas.text(cells + b"\x04") == formulas.text(cells[:-2]) == UNREAD


@pytest.mark.parametrize(("password", "verdict"), [("VelvetSweatshop", "text"), ("chosen", "locked")])
def test_excels_default_password_is_no_lock(convert, tmp_path, password, verdict):
    from msoffcrypto.format.ooxml import OOXMLFile

    with (
        office.xlsx(tmp_path / "a.xlsx", [["Open", 1]]).open("rb") as plain,
        (tmp_path / "b.xlsx").open("wb") as locked,
    ):
        OOXMLFile(plain).encrypt(password, locked)
    result = convert(tmp_path / "b.xlsx")
    assert (result.verdict, "| Open | 1 |" in result.text) == (verdict, verdict == "text")
    packed = office.archive(tmp_path / "a.zip", {"b.xlsx": (tmp_path / "b.xlsx").read_bytes()})
    assert convert(packed).verdict == verdict


def test_excel_95_scrambles_with_the_same_password(convert, tmp_path):
    from msoffcrypto.method.xor_obfuscation import DocumentXOR

    key = DocumentXOR.create_xor_array_method1("VelvetSweatshop")
    label = struct.pack("<4H", 0, 0, 0, 4) + b"Open"
    records = [(0x809, struct.pack("<4H", 0x500, 5, 0, 0), 8), (0x2F, bytes.fromhex("59b30a9a"), 4)]
    records += [
        (0xE0, bytes(4) + b"\xf4\xff" + bytes(10), 0),
        (0x85, struct.pack("<IHB", 56, 0, 1) + b"S", 4),
        (0x0A, b"", 0),
    ]
    records += [(0x809, struct.pack("<4H", 0x500, 0x10, 0, 0), 8), (0x204, label, 0), (0x0A, b"", 0)]
    book = b""
    for kind, body, clear in records:
        end = len(book) + 4 + len(body)
        scrambled = (DocumentXOR.rol(byte, 5, 8) ^ key[(end + at) % 16] for at, byte in enumerate(body) if at >= clear)
        book += struct.pack("<HH", kind, len(body)) + body[:clear] + bytes(scrambled)
    (tmp_path / "a.xls").write_bytes(compound({"Book": book}))
    assert convert(tmp_path / "a.xls").lines[:2] == ["## Sheet: S", "| Open |"]
