import os
import random
import unicodedata

import pytest

from bridge.documents.formats import SUFFIXES
from bridge.documents.mentions import locator
from bridge.documents.mentions import prompt as mentions


@pytest.fixture
def found(tmp_path):
    """Makes the named files, and gives the names of those that a prompt mentions."""

    def find(prompt, *names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        prompt = prompt.replace("URL", tmp_path.as_uri()).replace("HERE", str(tmp_path))
        return [os.path.relpath(path, tmp_path) for path, _ in mentions.find(prompt, str(tmp_path))]

    return find


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        *((prompt, "a.pdf") for prompt in ("a.pdf", "Read a.pdf.", "a.pdf?", "a.pdf, then", "a.pdf...", "so...a.pdf")),
        *((prompt, "a.pdf") for prompt in ("`a.pdf`", "'a.pdf'", '"a.pdf"', "“a.pdf”", "«a.pdf»", "<a.pdf>", "@a.pdf")),
        *((prompt, "a.pdf") for prompt in ("**a.pdf**", "_a.pdf_", "[it](a.pdf)", "a.pdf's title", "a.pdf#page=3")),
        *(
            (prompt, "a.pdf")
            for prompt in ("./a.pdf:12", "--input=a.pdf", "file:a.pdf", "x\r\na.pdf\r\n", "/review a.pdf")
        ),
        *(
            (prompt, "a.pdf")
            for prompt in ("HERE/a.pdf", "path:HERE/a.pdf", "sub/../a.pdf", "请总结a.pdf的内容", "A.PDF")
        ),
        ("open my report.pdf now", "my report.pdf"),
        (r"open my\ report\ \(1\).pdf", "my report (1).pdf"),
        ('@"my report.pdf"', "my report.pdf"),
        ("[it](my%20report.pdf)", "my report.pdf"),
        ("see URL/my%20report.pdf.", "my report.pdf"),
        ("see URL/%C3%A9t%C3%A9.pdf", "été.pdf"),
        ("100% sure.pdf", "100% sure.pdf"),
        ("O'Neil's notes.docx, please", "O'Neil's notes.docx"),
        ("O’Neil.docx", "O'Neil.docx"),
        (r"'HERE/O'\''Neil.docx'", "O'Neil.docx"),
        (r"see docs\q1\plan.xlsx", "docs/q1/plan.xlsx"),
        ("see Docs/Plan.XLSX", "docs/plan.xlsx"),
        ("été.pdf", unicodedata.normalize("NFD", "été.pdf")),
        ("Scan at 9.41 AM.pdf", "Scan at 9.41\u202fAM.pdf"),
        ("请总结年度报告.pdf", "年度报告.pdf"),
        ("v1.2 final_draft.v3.pptx", "v1.2 final_draft.v3.pptx"),
        ("a.pdf.zip", "a.pdf.zip"),
        ("see .hidden.pdf", ".hidden.pdf"),
        ("in old.zip/a.pdf", "old.zip/a.pdf"),
    ],
)
def test_finds_a_document_as_people_write_it(found, prompt, name):
    assert found(prompt, name) == [name]


@pytest.mark.parametrize(
    "prompt",
    [
        "data.pdf",
        "not-a.pdf",
        "my_a.pdf",
        "a.pdfx",
        "a.pdf.bak",
        "a.pdf_old",
        "elsewhere/a.pdf",
        "https://example.com/a.pdf",
        "me@a.pdf",
        r"missing\ a.pdf",
        '@"missing a.pdf"',
        "a .pdf",
    ],
)
def test_does_not_take_another_name_for_the_file(found, prompt):
    assert found(prompt, "a.pdf") == []


def test_the_longest_name_wins(found):
    assert found("open my report.pdf", "report.pdf", "my report.pdf") == ["my report.pdf"]


def test_each_document_comes_once_and_in_order(found):
    assert found("b.docx,a.pdf and ./b.docx", "a.pdf", "b.docx") == ["b.docx", "a.pdf"]


def test_a_name_in_the_wrong_case_is_not_guessed_between_two_files(found):
    assert found("REPORT.pdf", "Report.pdf", "report.pdf") == []


@pytest.mark.parametrize("start", ["~", "$HOME", "${HOME}"])
def test_finds_the_home_folder(scratch_state, start):
    (scratch_state / "a b.pdf").touch()
    assert mentions.find(f"see {start}/a b.pdf", "/") == [(scratch_state / "a b.pdf", False)]


@pytest.mark.parametrize(
    ("prompt", "attached"),
    [("@a.pdf", True), ('see @"a.pdf"', True), ("a.pdf or @a.pdf", True), ("a.pdf", False), ("(@a.pdf)", False)],
)
def test_only_an_at_sign_that_begins_a_word_attaches(tmp_path, prompt, attached):
    (tmp_path / "a.pdf").touch()
    assert mentions.find(prompt, str(tmp_path)) == [(tmp_path / "a.pdf", attached)]


@pytest.mark.parametrize(
    ("written", "platform", "path"),
    [
        (r"C:\Users\me\a b.pdf", "win32", r"C:\Users\me\a b.pdf"),
        ("/c/Users/me/a.pdf", "win32", "c:/Users/me/a.pdf"),
        ("/cygdrive/d/a.pdf", "win32", "d:/a.pdf"),
        ("file:///C:/My%20Files/a.pdf", "win32", "C:/My Files/a.pdf"),
        ("file://server/share/a.pdf", "win32", "//server/share/a.pdf"),
        (r"C:\Users\me\a.pdf", "linux", "/mnt/c/Users/me/a.pdf"),
        ("file://localhost/srv/a.pdf", "darwin", "/srv/a.pdf"),
    ],
)
def test_reads_the_paths_of_other_systems(written, platform, path):
    assert path in locator.readings(written, platform)


def test_finds_a_document_after_a_pasted_log_full_of_others(found):
    log = "".join(f"12:00 wrote the page to out/{number}.pdf in 3 ms " for number in range(5000))
    assert found(log + "so see my report.pdf", "my report.pdf") == ["my report.pdf"]


def test_any_name_is_found_in_any_of_its_usual_forms(tmp_path):
    chance = random.Random(1)
    for number in range(400):
        stem = "".join(chance.choices("ab Z9 é中_-.,;'()[]&+#%@!~$", k=chance.randint(0, 12)))
        path = tmp_path / str(number) / f"x{stem}y{chance.choice([str.lower, str.upper])(chance.choice(SUFFIXES))}"
        path.parent.mkdir()
        path.touch()
        escaped = "".join(c if c.isalnum() or c == "." else "\\" + c for c in path.name.replace("_", "\0"))
        forms = [path.name, path, path.as_uri(), f'@"{path.name}"', f"`{path}`", escaped.replace("\\\0", "_")]
        prompt = f"{chance.choice(['', 'Look at ', 'Two things:  '])}{chance.choice(forms)}{chance.choice('.?,;! )')}"
        assert [mention.path for mention in mentions.find(prompt, str(path.parent))] == [path], prompt


def test_no_prompt_raises_or_finds_what_is_not_there(tmp_path):
    (tmp_path / "a.pdf").touch()
    pieces = [*" \n\0\\/\"'`@%~:._\ud800é中", "a", ".pdf", ".PDF", "file:", "//", "%00", "%ff", "..", "C:", "x" * 300]
    pieces += ["a/" * 600, "$HOME"]
    chance = random.Random(2)
    for _ in range(4000):
        prompt = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        assert {path for path, _ in mentions.find(prompt, str(tmp_path))} <= {tmp_path / "a.pdf"}, ascii(prompt)
