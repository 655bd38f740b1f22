"""The sample is a generated home, with the index that the first release wrote for it and the rows that it printed."""

import json
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest

from bridge.transcripts import readers
from bridge.usage import history, store
from tests.rig import ROOT

pytestmark = pytest.mark.libraries
AGENTS = (".claude", ".codex", ".local", ".pi")
BILLED = [18, 25_244, 3093, 174_008, 70_003]  # of which that release missed three requests, and some reasoning


@pytest.fixture
def old_home(scratch_state):
    with tarfile.open(ROOT / "tests/usage/samples/format-1.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := scratch_state / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    with closing(sqlite3.connect(store.path())) as index, index:
        move = "UPDATE transcripts SET path = CAST(replace(path, '/tmp/format-1', ?) AS BLOB)"
        index.execute(move, (os.fspath(scratch_state),))
    return scratch_state


def move_transcripts(here, there):
    for name in AGENTS:
        shutil.move(here / name, there / name)


def counted(report):
    return [report["total"][name] for name in ("requests", "input", "output", "cache_read", "cache_write")]


def test_it_opens_whole_when_its_transcripts_are_gone(old_home, tmp_path, usage):
    move_transcripts(old_home, tmp_path)
    assert history.deleted([]) == 15
    report = usage("--by", "day,model,conversation")
    assert report["rows"] == json.loads((old_home / "printed.json").read_text())
    assert not any("damage" in note for note in report["notes"])
    homes = [".claude", ".codex", ".local/share/opencode", ".pi/agent"]
    assert sorted(row["source"] for row in usage("--by", "source")["rows"]) == [str(old_home / it) for it in homes]


@pytest.mark.parametrize("away_at_first", [False, True])
def test_it_is_corrected_where_its_transcripts_exist(away_at_first, old_home, tmp_path, usage):
    if away_at_first:
        move_transcripts(old_home, tmp_path)
        usage()
        move_transcripts(tmp_path, old_home)
    report = usage("--by", "branch,model", "--agent", "codex")
    assert [(row["branch"], row["model"], row["requests"]) for row in report["rows"]] == [("fix", "gpt-5.4", 2)]
    assert (counted(usage()), history.deleted(readers.find())) == (BILLED, 0)


def test_it_is_read_and_left_as_it_is_where_nothing_can_be_written(old_home, usage):
    before = store.path().read_bytes()
    store.path().with_name("usage.lock").mkdir()  # since permissions do not stop root
    assert (counted(usage()), store.path().read_bytes()) == (BILLED, before)


def test_no_zeroed_sector_of_it_changes_a_total_in_silence(old_home, tmp_path, report):
    move_transcripts(old_home, tmp_path)
    whole = store.path().read_bytes()
    expected, kept = counted(report()), []
    for start in range(0, len(whole), 512):
        if any(whole[start : start + 512]):
            store.path().write_bytes(whole[:start] + bytes(512) + whole[start + 512 :])
            found = report()
            assert counted(found) == expected or any("was damaged" in note for note in found["notes"]), start
            kept.append(found["total"]["requests"])
    assert len(kept) > 10 and sum(kept) > len(kept) * expected[0] / 2
