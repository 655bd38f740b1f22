import re
import sys
from pathlib import Path

import pytest

from tests.documents.samples import pdf
from tests.rig import REGISTRY, ROOT

pytestmark = pytest.mark.libraries
SENTENCES = ["The ferry leaves the north quay at seven.", "Tickets are sold at the harbour office."] * 2


@pytest.fixture
def ocr():
    from bridge.documents.readers.pdf import ocr

    return ocr


@pytest.mark.skipif(sys.version_info >= (3, 15) or sys.platform != "linux", reason="onnxruntime may have no wheel")
def test_once_it_is_set_up_a_scan_is_read_and_labelled(home):
    home.env |= REGISTRY | {"LEADLINE_RUNTIME": str(home.root / "runtime")}
    home.timeout = 900
    assert home.leadline("setup", "--ocr", "--json").json()["extras"] == ["ocr"]
    (result,) = home.leadline("convert", ROOT / "docs/sample.pdf", "--json").json()
    markdown = Path(result["markdown"]).read_text(encoding="utf-8")
    assert (result["unreadable_pages"], result["doubtful_pages"], list(result["page_images"])) == ([], [2], ["2"])
    assert "<!-- page 2: DOUBTFUL: this text was read by OCR" in markdown
    assert "Until the east side is dredged" in markdown


@pytest.mark.parametrize(
    ("lines", "confidence", "is_unreadable"),
    [
        (SENTENCES, 0.98, False),
        (SENTENCES, 0.7, True),
        ([line.replace("e", "3") for line in SENTENCES], 0.98, True),
        (["Jan", "Feb", "Mar", "100", "200"] * 9, 0.99, True),
    ],
    ids=["prose", "unsure", "malformed", "labels of a chart"],
)
def test_its_text_is_graded_too(ocr, lines, confidence, is_unreadable):
    assert ocr.grade(lines, confidence) is (ocr.Grade.BAD_OCR if is_unreadable else ocr.Grade.OCR)


def test_columns_are_read_one_after_the_other(ocr):
    def line(row, left, width, name):
        return [(left, 20 * row), (left + width, 20 * row + 14)] * 2, f"{name} {row} and some more words on it"

    found = [line(0, 50, 900, "title"), *(line(row, x, 400, f"at {x}") for row in range(1, 5) for x in (50, 550))]
    order = re.findall(r"title|at \d+ \d", ocr.in_reading_order(found))
    assert order == ["title", *(f"at {x} {row}" for x in (50, 550) for row in range(1, 5))]


def test_when_time_runs_out_the_pages_asked_for_were_read_and_the_rest_stay_unreadable(ocr, read, monkeypatch):
    monkeypatch.setattr(ocr, "SECONDS", -1)
    monkeypatch.setattr(ocr, "read", lambda source, number: (SENTENCES[0], ocr.Grade.OCR))
    conversion, _ = read(pdf.scan(3), ocr=True, pages=(2,))
    assert (conversion.verdict, conversion.unreadable_pages, conversion.doubtful_pages) == ("partial", (1, 3), (2,))
    assert "1 of 3 pages" in conversion.notes[-1]
