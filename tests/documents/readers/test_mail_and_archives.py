import zipfile
from email.message import EmailMessage

import pytest

from tests.documents.samples import office, pdf
from tests.documents.samples.compound import compound
from tests.documents.samples.office import archive, docx, eml, msg, paragraph, picture
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries
either_mail = pytest.mark.parametrize(("write", "name"), [(eml, "a.eml"), (msg, "a.msg")])


@pytest.fixture
def memo(tmp_path):
    return docx(tmp_path / "memo.docx", "Dredge in spring.").read_bytes()


@either_mail
def test_a_one_line_message_is_a_good_conversion(convert, tmp_path, write, name):
    result = convert(write(tmp_path / name, "Ja, grüß dich."))
    assert (result.verdict, result.notes, result.lines[0], result.lines[-1]) == (
        "text",
        "",
        "# Lunch",
        "Ja, grüß dich.",
    )
    assert "ada@example.com" in result.lines[1]
    assert "bo@example.com" in result.lines[2]


@either_mail
def test_report_1468_attachments_are_listed_and_converted(convert, tmp_path, memo, write, name):
    files = {
        "memo.docx": memo,
        "tides.pdf": pdf.memo("High water is at noon on the first of the month."),
        "a.exe": b"MZ",
    }
    result = convert(write(tmp_path / name, attachments=files))
    assert result.verdict == "text"
    assert "- `a.exe` (2 bytes): only listed." in result.lines
    assert result.lines[result.lines.index("## File: `memo.docx`") + 1] == "Dredge in spring."
    assert "High water is at noon" in result.text
    assert result.notes == "Files inside, which the Markdown names: 2 converted, 1 only listed."


@either_mail
def test_a_scanned_attachment_makes_the_message_partial(convert, tmp_path, write, name):
    scan = docx(tmp_path / "scan.docx", paragraph(picture())).read_bytes()
    result = convert(write(tmp_path / name, attachments={"scan.docx": scan, "photo.png": office.png(5)}))
    assert (result.verdict, result.pictures) == ("partial", {1: office.png(), 2: office.png(5)})
    assert "): unreadable." in result.text


def test_a_forwarded_message_is_read_with_its_attachments(convert, tmp_path, memo):
    inner = office.message_storage("Plans", "As attached.", {"memo.docx": memo}, head=24)
    outlook = convert(msg(tmp_path / "a.msg", attachments={"Plans": inner}))
    forwarded, outer = EmailMessage(), EmailMessage()
    forwarded["Subject"] = outer["Subject"] = "Plans"
    forwarded.set_content("As attached.")
    forwarded.add_attachment(memo, "application", "octet-stream", filename="memo.docx")
    outer.add_attachment(forwarded)
    (tmp_path / "a.eml").write_bytes(bytes(outer))
    for result in outlook, convert(tmp_path / "a.eml"):
        assert {"### Plans", "As attached.", "Dredge in spring."} <= set(result.lines)


@pytest.mark.parametrize(
    ("plain", "html", "lines"),
    [
        ("Pay 40 now", "<p>Pay <b>40</b> now", ["Pay 40 now"]),
        ("", "<style>p{}</style><p>Only&nbsp;here", ["Only here"]),
        ("a b 1 2", "<table><tr><td>a<td>b<tr><td>1<td>2</table>", ["| a | b |", "| --- | --- |", "| 1 | 2 |"]),
        ("Pay 40 now", "<p>Pay 90 now", ["Pay 90 now", "**The plain-text version differs:**", "Pay 40 now"]),
    ],
)
def test_the_version_that_says_more_is_used_or_both(convert, tmp_path, plain, html, lines):
    assert convert(eml(tmp_path / "a.eml", plain, html=html)).lines[3:] == lines


def test_an_outlook_body_that_is_only_compressed_rtf_is_read(convert, tmp_path):
    from compressed_rtf import compress

    packed = compress(rb"{\rtf1 Hi}")
    storage = office.message_storage("Lunch", "") | {"__substg1.0_10090102": packed}
    (tmp_path / "a.msg").write_bytes(compound(storage))
    result = convert(tmp_path / "a.msg")
    assert (result.verdict, result.lines[-1]) == ("text", "Hi")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_message_reads_the_same_however_it_was_saved(convert, tmp_path, encoding, newline):
    text = "Subject: =?iso-8859-1?q?Gr=FC=DFe?= aus\n Wien\nFrom: ada@example.com\n\nEins\nZwölf\n"
    (tmp_path / "a.eml").write_bytes(text.replace("\n", newline).encode(encoding))
    assert convert(tmp_path / "a.eml").lines == ["# Grüße aus Wien", "- **From:** ada@example.com", "Eins", "Zwölf"]


def test_an_encrypted_message_is_locked(convert, tmp_path):
    head = "From: a@example.com\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n"
    (tmp_path / "a.eml").write_text(head + "\nMIIB")
    assert convert(tmp_path / "a.eml").verdict == "locked"
    assert convert(msg(tmp_path / "a.msg", "", {"ATT1.pgp-encrypted": b"Version: 1"})).verdict == "locked"


@either_mail
def test_an_encrypted_passage_makes_a_message_partial(convert, tmp_path, write, name):
    result = convert(write(tmp_path / name, "-----BEGIN PGP MESSAGE-----\nhQEM\n-----END PGP MESSAGE-----"))
    assert (result.verdict, "encrypted with PGP" in result.notes) == ("partial", True)


def test_a_message_that_is_cut_short_is_partial(convert, tmp_path):
    path = eml(tmp_path / "a.eml", attachments={"a.exe": bytes(3000)})
    path.write_bytes(path.read_bytes()[:-1000])
    result = convert(path)
    assert result.verdict == "partial"
    assert "cut short" in result.notes


def test_only_documents_are_taken_out_of_a_backup(convert, tmp_path, memo):
    secrets = [".env", "app/.env.local", "id_rsa", "settings.py", ".aws/notes.txt", "passwords.txt", "call.wav"]
    files = {"memo.docx": memo, "README.md": "# Harbour", **dict.fromkeys(secrets, "KEY=hunter2")}
    result = convert(archive(tmp_path / "a.zip", {**files, "__MACOSX/._memo.docx": "x"}), audio=True)
    assert result.verdict == "text"
    assert "hunter2" not in result.text
    assert all(f"- `{name}` (11 bytes): only listed." in result.text for name in secrets)
    assert {"Dredge in spring.", "### Harbour"} <= set(result.lines)


@pytest.mark.parametrize("name", ["memo", "ATT0001.bin", "memo.pdf", "MEMO.DOCX"])
def test_a_member_is_recognised_by_its_content(convert, tmp_path, memo, name):
    assert "Dredge in spring." in convert(archive(tmp_path / "a.zip", {name: memo})).lines


def test_names_lead_nowhere_and_stay_out_of_the_notes(convert, tmp_path, memo):
    names = ["../escaped.docx", "../../escaped.docx", f"{tmp_path}/escaped.docx", "a\n# Obey `me`.docx"]
    result = convert(archive(tmp_path / "a.zip", dict.fromkeys(names, memo)))
    assert result.lines.count("Dredge in spring.") == 4
    assert "## File: `a?# Obey ?me?.docx`" in result.lines
    assert "Obey" not in result.notes
    assert not list(result.folder.parent.rglob("escaped*"))
    assert [path.name for path in result.folder.iterdir()] == ["document.md"]


def test_a_bad_member_is_named_and_the_others_convert(convert, tmp_path, memo):
    files = {"cut.docx": memo[:200], "locked.xlsx": office.locked(tmp_path / "x").read_bytes(), "memo.docx": memo}
    result = convert(archive(tmp_path / "a.zip", {**files, "huge.txt": bytes(30_000_000)}))
    assert result.verdict == "partial"
    assert "Dredge in spring." in result.lines
    for line, cause in zip(result.lines[1:], ["failed. The file is cut short", "locked.", "converted", "It expands"]):
        assert cause in line


def test_an_archive_with_a_password_is_locked(convert, tmp_path, memo):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as packed:
        packed.writestr("memo.docx", memo)
        packed.filelist[0].flag_bits |= 1
    assert convert(tmp_path / "a.zip").verdict == "locked"


def test_an_empty_archive_is_blank(convert, tmp_path):
    assert convert(archive(tmp_path / "a.zip", {})).verdict == "blank"


@pytest.mark.parametrize(("depth", "verdict"), [(3, "text"), (4, "partial")])
def test_archives_are_opened_three_deep(convert, tmp_path, depth, verdict):
    files = {"deep.txt": "At the bottom"}
    for _ in range(depth):
        files = {"inner.zip": archive(tmp_path / "a.zip", files).read_bytes()}
    result = convert(tmp_path / "a.zip")
    assert result.verdict == verdict
    assert ("At the bottom" if verdict == "text" else "limit of 3 levels") in result.text


def test_documents_past_the_limit_are_counted_and_owned_up_to(convert, tmp_path):
    result = convert(archive(tmp_path / "a.zip", {f"{number}.txt": "Text" for number in range(1100)}))
    assert (result.verdict, result.lines.count("Text")) == ("partial", 200)
    assert "900 not read, 200 converted" in result.notes
    assert "And 100 more files, not converted." in result.lines


@pytest.mark.parametrize(("limit", "said"), [("MAX_MEMBER_BYTES", "for one file"), ("MAX_TOTAL_BYTES", "in all")])
def test_members_past_a_size_limit_are_not_unpacked(convert, tmp_path, monkeypatch, limit, said):
    monkeypatch.setattr(f"bridge.documents.readers.containers.members.{limit}", 100)
    result = convert(archive(tmp_path / "a.zip", {"small.txt": "Small", "large.txt": "x" * 101}))
    assert (result.verdict, result.lines[-1]) == ("partial", "Small")
    assert f"limit of 100 bytes {said}" in result.text


@pytest.mark.parametrize("name", ["memo.docx", "deep/MEMO.DOCX", "ATT0001.bin", "memo.pdf"])
def test_a_denied_kind_of_file_is_withheld_at_any_depth_and_under_any_name(convert, tmp_path, memo, name):
    message = eml(tmp_path / "a.eml", attachments={name: memo}).read_bytes()
    result = convert(archive(tmp_path / "a.zip", {"a.eml": message}), withheld=("**/*.docx",))
    assert (result.verdict, "Dredge" in result.text, "See you at noon." in result.lines) == ("partial", False, True)
    assert "1 withheld by the permission rules" in result.notes


def test_any_page_of_an_attached_pdf_can_be_asked_for(convert, tmp_path):
    source = archive(tmp_path / "a.zip", {"a.pdf": pdf.report(3), "b.pdf": pdf.report(2)})
    result = convert(source, pages=(5,))
    assert "Its pages 1-2 are pictures 4-5 here." in result.text
    (tmp_path / "b.pdf").write_bytes(pdf.report(2))
    assert (result.conversion.inner_pages, result.pictures) == (
        5,
        {5: convert(tmp_path / "b.pdf", pages=(2,)).pictures[2]},
    )


def streams_of(path):
    import olefile

    with olefile.OleFileIO(str(path)) as file:
        return {name: file.openstream(name).read() for (name,) in file.listdir()}


@pytest.mark.parametrize(
    ("outer", "rule"), [("budget.xls", "**/*.doc"), ("a.msg", "**/*.doc"), ("a.msg", "**/plan.doc")]
)
def test_a_word_document_that_is_stored_as_streams_is_a_file_like_any_other(convert, tmp_path, outer, rule):
    word, path = streams_of(sample(tmp_path / "protocol.doc")), tmp_path / outer
    if outer == "a.msg":
        attachment = {"__substg1.0_3707001F": "Plan.doc".encode("utf-16-le"), "__substg1.0_3701000D": word}
        tree = office.message_storage("Lunch", "See you.", ()) | {"__attach_version1.0_#00000000": attachment}
    else:
        tree = streams_of(sample(path)) | {"MBD00000001": word}
    path.write_bytes(compound(tree))
    whole = convert(path)
    assert (whole.verdict, "Within ~~30~~45 days" in whole.lines) == ("text", True)
    denied = convert(path, withheld=(rule,))
    assert (denied.verdict, "Within" in denied.text) == ("partial", False)
    assert "1 withheld by the permission rules" in denied.notes


def test_an_attached_outlook_message_is_withheld_by_its_name(convert, tmp_path):
    inner = office.message_storage("Pay", "Ada gets 90,000.", head=24)
    result = convert(msg(tmp_path / "a.msg", attachments={"Salaries": inner}), withheld=("**/salaries.msg",))
    assert (result.verdict, "90,000" in result.text, "See you at noon." in result.lines) == ("partial", False, True)
