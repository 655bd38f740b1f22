import csv
import os
import pty
import subprocess
from pathlib import Path

import pytest

from tests.documents.samples import pdf
from tests.rig import ROOT


@pytest.fixture
def save(home):
    def write(name, content=None):
        (home.project / name).parent.mkdir(parents=True, exist_ok=True)
        (home.project / name).write_bytes(pdf.memo(f"The memo {name}.") if content is None else content)
        return name

    return write


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_json_has_one_record_for_each_file_in_the_order_given(home, save):
    names = [save("mixed.pdf", pdf.mixed()), save("locked.pdf", pdf.locked()), "absent.pdf", "mixed.pdf"]
    done = home.leadline("convert", *names, "--json")
    mixed, locked, absent, again = done.json()
    assert done.returncode == 1
    assert mixed == again
    assert (mixed["source"], mixed["verdict"], mixed["pages"]) == (str(home.project / "mixed.pdf"), "partial", 3)
    assert (mixed["unreadable_pages"], mixed["doubtful_pages"], mixed["cached"]) == ([2], [], False)
    assert "Section 3" in Path(mixed["markdown"]).read_text()
    assert Path(mixed["page_images"]["2"]).read_bytes().startswith(b"\x89PNG")
    assert (locked["verdict"], locked["markdown"], locked["page_images"]) == ("locked", None, {})
    assert (absent["verdict"], absent.keys()) == ("failed", mixed.keys())
    assert "No such file" in absent["notes"][0]


def test_the_table_gives_each_verdict_and_then_the_files(home, save):
    done = home.leadline("convert", save("memo.pdf"), save("mixed.pdf", pdf.mixed()))
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert [line.split()[:3] for line in lines[1:3]] == [["memo.pdf", "text", "1"], ["mixed.pdf", "partial", "3"]]
    assert "  The text does not carry page 2." in lines
    assert [Path(line.strip()).is_file() for line in lines if line.startswith("  /")] == [True] * 3
    assert lines[-1] == "2 documents: 1 text, 1 partial."


def test_progress_shows_on_a_terminal_and_is_cleared(home, save):
    ours, theirs = pty.openpty()
    command = [ROOT / "scripts/leadline", "convert", save("memo.pdf")]
    subprocess.run(command, cwd=home.project, env=home.env, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "0 of 1 done, 0 s: memo.pdf" in shown
    assert shown.endswith("\r\x1b[K")


def test_a_folder_is_searched_and_mirrored(home, save):
    for name in "a.pdf", "sub/b.PDF", ".git/c.pdf", "~$open.docx", "._a.pdf", "notes.txt", "song.mp3":
        save(f"in/{name}")
    save("in/sub/scan.pdf", pdf.scan())
    results = home.leadline("convert", "in", "-o", "out", "--json").json()
    assert files_under(home.project / "out") == ["a.md", "sub/b.md", "sub/scan.page-1.png"]
    assert results[1]["markdown"] == str(home.project / "out/sub/b.md")
    assert "sub/b.PDF" in Path(results[1]["markdown"]).read_text()


def test_documents_of_one_name_never_share_an_output(home, save):
    names = [save("one/a.pdf"), save("two/a.pdf"), save("two/A.docx", b"{\\rtf1 The memo two/A.docx.}")]
    results = home.leadline("convert", *names, "-o", "out", "--json").json()
    assert files_under(home.project / "out") == ["A.docx.md", "a.pdf-2.md", "a.pdf.md"]
    assert all(name in Path(result["markdown"]).read_text() for name, result in zip(names, results))


def test_a_file_with_other_content_is_replaced_only_on_request(home, save):
    save("a.md", b"My own notes.")
    refused = home.leadline("convert", save("a.pdf"), "-o", ".")
    assert refused.returncode == 1
    assert "--overwrite" in refused.stdout
    assert (home.project / "a.md").read_text() == "My own notes."
    assert home.leadline("convert", "a.pdf", "-o", "a.md", "--overwrite").returncode == 0
    assert "The memo" in (home.project / "a.md").read_text()
    assert home.leadline("convert", "a.pdf", "-o", ".").returncode == 0


def test_a_long_scan_gives_its_first_pages_and_the_rest_on_request(home, save):
    assert "--pages 9-10" in home.leadline("convert", save("scan.pdf", pdf.scan(10))).stdout
    (result,) = home.leadline("convert", "scan.pdf", "--pages", "9-11", "--json").json()
    assert list(result["page_images"]) == ["9", "10"]
    assert any(note.startswith("There is no picture of page 11. It has ") for note in result["notes"])


def test_a_file_past_the_size_limit_is_refused_unread(home, save):
    os.truncate(home.project / save("huge.pdf"), 600_000_000)
    assert "600 MB, over the limit of 500 MB" in home.leadline("convert", "huge.pdf").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *((["--pages", pages], "page numbers from 1") for pages in ("0", "3-1", "a", "1,,2", "4-", "")),
        (["--pages", "1-999999999999"], "at most 200 pages"),
        (["--engine", "quick"], "one of auto, markitdown"),
        (["a.pdf", "-o", "both.md"], "Give -o a folder"),
    ],
)
def test_a_wrong_call_says_what_is_expected(home, save, arguments, message):
    done = home.leadline("convert", save("a.pdf"), *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_folder_with_no_document_says_so(home):
    done = home.leadline("convert", ".")
    assert done.returncode == 1
    assert "There is no document in ." in done.stderr


def test_the_text_can_be_piped_while_the_verdict_stays_in_view(home):
    (home.project / "mixed.pdf").write_bytes(pdf.mixed())
    (home.project / "scan.pdf").write_bytes(pdf.scan())
    done = home.leadline("convert", "mixed.pdf", "-o", "-")
    assert (done.returncode, done.stdout.startswith("<!-- page 1"), "not carry page 2" in done.stderr) == (
        0,
        True,
        True,
    )
    done = home.leadline("convert", "scan.pdf", "-o", "-")
    assert (done.returncode, done.stdout, "unreadable" in done.stderr, "OCR" in done.stderr) == (1, "", True, True)


def test_verdicts_come_as_csv(home):
    (home.project / "mixed.pdf").write_bytes(pdf.mixed())
    (row,) = csv.DictReader(home.leadline("convert", "mixed.pdf", "--csv").stdout.splitlines())
    assert (row["verdict"], row["pages"], row["unreadable_pages"]) == ("partial", "3", "2")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("a.pdf -o out.txt", "Give a folder, NAME.md, or -"),
        ("https://example.invalid/a.pdf", "Save the file"),
        ("a.pdf --ocr on", "Run `leadline setup --ocr`"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_work(home, arguments, advice):
    assert advice in home.leadline("convert", *arguments.split()).stderr
    assert list(home.project.iterdir()) == []
