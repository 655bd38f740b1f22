import csv
import io

import pytest

from tests.documents.samples import pdf


def counts(result):
    return [(count["tokens"], count["basis"]) for count in result["counts"]]


def test_standard_input_is_counted_exactly_for_gpt_and_estimated_for_claude(home):
    (result,) = home.leadline("tokens", "--json", stdin="hello world <|endoftext|>").json()
    assert counts(result)[0] == (9, "exact")
    assert [basis for _, basis in counts(result)[1:]] == ["estimated"] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_not_counted(home, encoding):
    (home.project / "note.txt").write_text("hello world", encoding=encoding)
    assert counts(home.leadline("tokens", "note.txt", "--model", "gpt-5", "--json").json()[0]) == [(2, "exact")]


def test_a_document_is_counted_as_its_markdown_and_a_scan_is_not_counted_as_empty(home):
    for name, content in ("memo.pdf", pdf.memo()), ("mixed.pdf", pdf.mixed()), ("scan.pdf", pdf.scan()):
        (home.project / name).write_bytes(content)
    run = home.leadline("tokens", "memo.pdf", "mixed.pdf", "scan.pdf", "--json")
    memo, mixed, scan = run.json()
    assert (memo["complete"], counts(memo)[0][0] > 0) == (True, True)
    assert (mixed["complete"], "unreadable page" in mixed["note"]) == (False, True)
    assert (scan["counts"], run.returncode) == ([], 1)


def test_a_file_that_is_not_text_is_named_and_the_others_are_totalled(home):
    for name, content in ("a.txt", b"hello"), ("b.txt", b"hello world"), ("c.bin", b"\x89PNG\0"):
        (home.project / name).write_bytes(content)
    run = home.leadline("tokens", "a.txt", "b.txt", "c.bin", "gone.txt", "gone.pdf")
    said = " ".join(run.stdout.split())
    assert (run.returncode, "Total of these 16 3 ~" in said) == (1, True)
    assert "c.bin: Not counted. It is not UTF-8 text" in said
    assert "gone.txt: Not counted. No such file" in said
    assert "gone.pdf: Not counted. It cannot be opened" in said


def test_csv_has_a_row_for_each_model(home):
    shown = home.leadline("tokens", "--text", "hello world", "--model", "gpt-5,claude-opus-5", "--csv").stdout
    rows = [(row["model"], row["basis"]) for row in csv.DictReader(io.StringIO(shown))]
    assert rows == [("gpt-5", "exact"), ("claude-opus-5", "estimated")]


def test_words_or_a_folder_in_place_of_a_file_get_a_way_on(home):
    said = " ".join(home.leadline("tokens", "hello world", ".").stdout.split())
    assert "give them with --text" in said and "It is a folder" in said


def test_a_document_that_is_only_partly_text_gets_no_estimate(home):
    (home.project / "mixed.pdf").write_bytes(pdf.mixed())
    run = home.leadline("estimate", "gpt-5", "--user-file", "mixed.pdf", "--output", "1k")
    assert (run.returncode, run.stdout, "give the sum as --user" in run.stderr) == (1, "", True)
