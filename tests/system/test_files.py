import errno
import os
import subprocess
import sys

import pytest

from bridge.system import files
from bridge.system.errors import LeadlineError, explain
from tests.rig import ROOT


def test_a_written_file_and_its_new_folders_are_private(tmp_path):
    files.write(path := tmp_path / "a/b/note", "é")
    assert path.read_bytes() == "é".encode()
    assert [oct(each.stat().st_mode & 0o777) for each in (path, *list(path.parents)[:2])] == ["0o600", "0o700", "0o700"]


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    files.write(path := tmp_path / "note", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError) as raised:
        files.write(path, "new", durable=True)
    assert explain(raised.value).startswith(f"No space left on device: {path}.")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("note", "old")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_opens_however_an_editor_saved_it(tmp_path, encoding):
    (path := tmp_path / "r.json").write_bytes('{\r\n"name": "é"\r\n}\r\n'.encode(encoding))
    assert files.read_record(path, 1) == {"name": "é", "version": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"a": 1,}', "not valid JSON"), ("[]", "one JSON object"), ('{"version": 2}', "newer Leadline")],
)
def test_a_record_that_cannot_be_read_is_named_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "r.json").write_text(content)
    with pytest.raises(LeadlineError, match=f"r.json .*{cause}"):
        files.read_record(path, 1)


def test_a_lock_excludes_others_until_its_holder_is_killed(tmp_path):
    code = "import sys, bridge.system.files as f\nwith f.locked(f.Path(sys.argv[1]), wait=0): input('held\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "lock"], cwd=ROOT, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(files.LockHeldError), files.locked(tmp_path / "lock", wait=0.05):
            pass
        holder.kill()
    with files.locked(tmp_path / "lock", wait=0) as descriptor:
        assert descriptor > 2


def test_removing_counts_the_bytes_and_follows_no_link(tmp_path):
    files.write(tmp_path / "theirs/work", "keep")
    files.write(tmp_path / "ours/deep/file", "12345")
    (link := tmp_path / "ours/link").symlink_to(tmp_path / "theirs")
    expected = 5 + link.lstat().st_size
    assert files.remove(tmp_path / "ours") == expected
    assert [path.name for path in tmp_path.rglob("*")] == ["theirs", "work"]
