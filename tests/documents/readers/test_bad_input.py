"""Wrong endings, locked, damaged and swelling files, and markitdown standing in."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.documents.formats import FORMATS
from tests.documents.samples import office, saved
from tests.documents.samples.compound import compound

pytestmark = pytest.mark.libraries
WRITERS = {
    **dict.fromkeys(saved.NAMES, saved.sample),
    "a.eml": office.eml,
    "a.msg": office.msg,
    "a.epub": lambda path: office.epub(path, "Ebb"),
    "a.zip": lambda path: office.archive(path, {"a.txt": "Ebb"}),
}


@pytest.fixture(params=WRITERS)
def document(request, tmp_path):
    return WRITERS[request.param](tmp_path / request.param)


@pytest.mark.parametrize("name", ["wrong.pdf", "wrong.DOC", "wrong.wav", "wrong"])
def test_the_content_decides_the_format(convert, document, name):
    right = convert(document)
    assert right.text
    assert convert(document.rename(document.with_name(name))).text == right.text


def test_an_empty_file_fails_and_says_so(convert, document):
    document.write_bytes(b"")
    result = convert(document)
    assert (result.verdict, "empty" in result.notes) == ("failed", True)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_truncated_file_is_never_passed_as_whole(convert, document, share):
    if document.suffix == ".eml":
        office.eml(document, attachments={"a.exe": bytes(5000)})
    content = document.read_bytes()
    document.write_bytes(content[: int(len(content) * share) // 512 * 512 or 20])
    result = convert(document)
    assert result.verdict in ("failed", "partial")
    assert "cut short" in result.notes


def test_damage_anywhere_ends_in_a_verdict(convert, document, monkeypatch):
    for each in FORMATS.values():
        monkeypatch.setattr(each, "markitdown", "")
    content, chance = document.read_bytes(), random.Random(document.name)
    for _ in range(25):
        damaged = bytearray(content)
        for _ in range(1 + len(content) // 2000):
            damaged[chance.randrange(len(content))] = chance.choice([0, 255, chance.randrange(256)])
        document.write_bytes(damaged)
        result = convert(document)
        assert result.text or result.notes or result.verdict == "blank"


def test_a_document_that_expands_hugely_is_refused_unread(convert, tmp_path):
    path = office.rewrite(
        office.docx(tmp_path / "a.docx"), lambda parts: parts.update({"word/document.xml": b" " * 30_000_000})
    )
    result = convert(path)
    assert (result.verdict, "to 30 MB, past the limit" in result.notes) == ("failed", True)


def test_entities_neither_swell_nor_read_files(convert, tmp_path):
    (tmp_path / "private").write_text("hunter2")
    swelling = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    for entities in f'<!ENTITY e9 SYSTEM "{(tmp_path / "private").as_uri()}">', f'<!ENTITY e0 "ha">{swelling}':

        def declare(parts, entities=entities):
            parts["word/document.xml"] = f"<!DOCTYPE d [{entities}]>".encode() + parts["word/document.xml"]

        assert convert(office.rewrite(office.docx(tmp_path / "a.docx", "&e9;"), declare)).verdict == "failed"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", compound({"EncryptionInfo": b"\4\0", "EncryptedPackage": b"x"})),
        ("a.doc", compound({"WordDocument": b"\xec\xa5\xc1\0" + bytes(6) + b"\0\x01" + bytes(600)})),
        ("a.xls", compound({"Workbook": b"\x09\x08\x04\0\0\x06\x05\0" + b"\x2f\0\x02\0\x01\0"})),
        ("a.ppt", compound({"PowerPoint Document": b"x", "EncryptedSummary": b"x"})),
        (
            "a.odt",
            {"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": "<encryption-data/>"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_a_password_is_locked(convert, tmp_path, name, content):
    if isinstance(content, dict):
        office.archive(tmp_path / name, content)
    else:
        (tmp_path / name).write_bytes(content)
    result = convert(tmp_path / name)
    assert (result.verdict, "password" in result.notes) == ("locked", True)


@pytest.mark.parametrize(
    ("content", "verdict", "said"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "failed", "git lfs pull"),
        (b"just words", "failed", "plain text, not DOCX"),
        (bytes(range(256)), "failed", "not DOCX or any other"),
        (b"\xdb\xa5\x2d\0" + bytes(200), "failed", "a file of Word 1 or 2 for Windows"),
        (compound({"PP40": b"x"}), "failed", "a file of PowerPoint 4"),
        (compound({"Header": b"x", "PowerPoint Document": b"x"}), "failed", "a file of PowerPoint 95"),
        (b"<!DOCTYPE html><p>Please sign in", "text", "web page, despite its ending"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_only_calls_itself_a_document_is_named(convert, tmp_path, content, verdict, said):
    (tmp_path / "a.docx").write_bytes(content)
    result = convert(tmp_path / "a.docx")
    assert (result.verdict, said in result.notes) == (verdict, True)


def test_markitdowns_losses_are_owned_up_to(convert, tmp_path):
    whole = convert(office.docx(tmp_path / "a.docx", "Nothing but a line."), engine="markitdown")
    assert (whole.verdict, whole.conversion.engine) == ("text", "markitdown")
    lossy = convert(office.contract(tmp_path / "b.docx"), engine="markitdown")
    assert (lossy.verdict, "left out some text" in lossy.notes) == ("partial", True)
    slides = convert(office.pptx(tmp_path / "a.pptx", "One", office.scanned_slide), engine="markitdown")
    assert (slides.conversion.unreadable_pages, list(slides.pictures)) == ((2,), [2])


def test_markitdown_stands_in_for_a_missing_reader_and_pictures_are_still_found(convert, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "bridge.documents.readers.ooxml.docx", None)
    result = convert(office.docx(tmp_path / "a.docx", "Still read."))
    assert (result.lines, result.conversion.engine) == (["Still read."], "markitdown")
    scan = convert(office.docx(tmp_path / "b.docx", office.paragraph(office.picture())))
    assert (scan.verdict, scan.pictures) == ("unreadable", {1: office.png()})


def test_no_heavy_library_is_imported_for_an_ordinary_document(tmp_path):
    paths = [str(write(tmp_path / name)) for name, write in WRITERS.items()]
    program = (
        "import sys; from pathlib import Path; from bridge.documents import model, pipeline\n"
        "for path in map(Path, sys.argv[1:]): pipeline.convert(path, path.parent, model.Options())\n"
        "print(sorted({'markitdown', 'openpyxl', 'pandas', 'PIL', 'lxml', 'charset_normalizer'} & set(sys.modules)))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, *paths], cwd=Path(__file__).parents[3], capture_output=True, text=True
    )
    assert ran.stdout.strip() == "[]", ran.stderr
