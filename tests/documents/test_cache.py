import os
import shutil
import time
from pathlib import Path

import pytest

from bridge.documents import batch
from bridge.documents.cache import cleanup, copies, entries
from bridge.documents.model import Options, Verdict
from tests.documents.samples import pdf
from tests.rig import copy_product

DAY = 86_400


@pytest.fixture
def convert(tmp_path):
    def one(content=None, name="a.pdf", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        return batch.convert_all([tmp_path / name], Options(**options))[0]

    return one


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def test_the_same_content_is_a_hit_under_any_name(convert):
    first, second = convert(pdf.mixed()), convert(pdf.mixed(), "b.PDF")
    assert (first.cached, second.cached) == (False, True)
    assert second.conversion == first.conversion


def test_new_content_is_a_miss_even_with_the_same_size_and_time(convert):
    source = convert(pdf.memo("The fee is 100 dollars.")).source
    before = source.stat()
    source.write_bytes(pdf.memo("The fee is 900 dollars."))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "900" in convert().markdown.read_text()


def test_other_options_are_a_miss(convert):
    assert convert(pdf.report()).page_images == {}
    assert list(convert(pages=(2,)).page_images) == [2]


@pytest.mark.parametrize("changed", ["documents/grading.py", "documents/readers/pdf/document.py"])
def test_a_change_to_the_converter_or_the_grader_is_a_miss(home, changed):
    product = copy_product(home.root / "plugin")
    (home.project / "a.pdf").write_bytes(pdf.memo())

    def cached():
        return home.run(str(product / "scripts/leadline"), "convert", "a.pdf", "--json").json()[0]["cached"]

    assert (cached(), cached()) == (False, True)
    with open(product / "bridge" / changed, "a") as file:
        file.write("# changed\n")
    assert not cached()


@pytest.mark.parametrize("name", ["document.md", "page-2.png", "entry.json"])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"3", b"4")),
        lambda path: path.write_bytes(b"[]"),
    ],
)
def test_a_damaged_entry_is_swept_and_made_again(convert, name, damage):
    first = convert(pdf.mixed())
    contents = [path.read_bytes() for path in first.paths]
    damage(first.folder / name)
    assert convert() == first
    assert [path.read_bytes() for path in first.paths] == contents


@pytest.mark.parametrize("sample", [pdf.locked, pdf.blank, lambda: b"%PDF-1.4 and no more"])
def test_a_result_with_nothing_to_read_is_not_kept(convert, sample):
    assert not convert(sample()).paths
    assert not convert().cached
    assert {path.suffix for path in entries.root().iterdir()} == {".lock"}


def test_a_scan_keeps_its_pictures_and_no_markdown(convert):
    assert convert(pdf.scan()).conversion.verdict is Verdict.UNREADABLE
    assert [path.name for path in convert().paths] == ["page-1.png"]


def test_the_cache_and_the_copies_are_the_users_alone(convert, tmp_path):
    document = convert(pdf.mixed())
    copy = copies.make(document, tmp_path / "conversation")
    for path in entries.root(), document.folder, copy.folder, *copy.paths:
        assert path.stat().st_mode & 0o077 == 0
    assert all(not path.is_symlink() and path.stat().st_nlink == 1 for path in copy.paths)


def test_entries_and_copies_that_are_unused_for_long_are_pruned(convert, tmp_path):
    old, used = convert(pdf.report(1)), convert(pdf.report(2), "used.pdf")
    copy = copies.make(old, tmp_path / "conversation")
    for document in old, used, copy:
        age(document.folder, 31)
    assert convert(name="used.pdf").cached
    convert(pdf.report(3))
    assert [document.folder.exists() for document in (old, copy, used)] == [False, False, True]


def test_the_least_used_go_when_the_cache_is_full_but_never_the_newest(convert, monkeypatch):
    monkeypatch.setenv("LEADLINE_CACHE_MB", "1")
    documents = [convert(pdf.report(1, seed)) for seed in range(3)]
    for days, document in zip((2, 3, 1), documents):
        (document.folder / "ballast").write_bytes(bytes(400_000))
        age(document.folder, days)
    newest = convert(pdf.report(2))
    assert [document.folder.exists() for document in (*documents, newest)] == [True, False, True, True]
    (newest.folder / "ballast").write_bytes(bytes(2_000_000))
    cleanup.prune(spare_since=time.time() - 60)
    assert newest.markdown.exists()


def test_cleaning_removes_all_of_ours_and_nothing_else(convert, tmp_path):
    document = convert(pdf.mixed())
    copy = copies.make(document, tmp_path / "conversation")
    foreign = [entries.root() / "notes.md", entries.root() / "mine/document.md", copy.folder.parent / "mine/a.md"]
    for path in foreign:
        path.parent.mkdir(exist_ok=True)
        path.write_text("keep")
    (entries.root() / ("0" * entries.KEY_LENGTH)).symlink_to(foreign[1].parent)
    ours = sum(path.stat().st_size for path in (*document.paths, *copy.paths))
    assert cleanup.clean() >= ours
    assert not copy.folder.exists()
    assert sorted(path.name for path in entries.root().iterdir()) == ["copies", "mine", "notes.md"]
    assert all(path.read_text() == "keep" for path in foreign)


def test_cleaning_leaves_a_conversion_that_is_running():
    key = "a" * entries.KEY_LENGTH
    with entries.lock(key), entries.draft(key) as folder:
        cleanup.clean()
        assert folder.exists()
        assert entries.is_locked(key)


def test_cleaning_forgets_a_conversation_that_was_deleted(convert, tmp_path):
    copies.make(convert(pdf.memo()), tmp_path / "conversation")
    shutil.rmtree(tmp_path / "conversation")
    cleanup.clean()
    assert list(copies.register().iterdir()) == []
