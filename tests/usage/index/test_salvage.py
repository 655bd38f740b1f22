import random
import shutil

import pytest

from bridge.usage import history, store
from tests.transcripts.samples import START, Claude, Codex, Pi

pytestmark = pytest.mark.libraries
SECTOR = 512
CHATS, PACKS, IN_A_PACK = 9, 4, 8
REQUESTS = CHATS * PACKS * IN_A_PACK


@pytest.fixture
def whole(scratch_state, report):
    """The bytes of an index whose packs fill more than a page."""
    for number in range(CHATS):
        chat = (Claude, Codex, Pi)[number % 3](scratch_state, start=START + 86_400 * number)
        for _ in range(PACKS):
            for _ in range(IN_A_PACK):
                chat.prompt("Go.").reply()
            chat.wait(1800)
        chat.save()
    assert report()["total"]["requests"] == REQUESTS
    return store.path().read_bytes()


def forget_transcripts(home):
    for name in ".claude", ".codex", ".pi":
        shutil.rmtree(home / name)


def zeroed(whole):
    for start in range(0, len(whole), SECTOR):
        if any(whole[start : start + SECTOR]):
            yield whole[:start] + bytes(SECTOR) + whole[start + SECTOR :]


def test_a_zeroed_sector_loses_only_the_requests_in_it_and_says_how_many(whole, scratch_state, report):
    forget_transcripts(scratch_state)
    before, losses = report("conversation", "day"), []
    for damaged in zeroed(whole):
        store.path().write_bytes(damaged)
        first, later = report("conversation", "day"), report("conversation", "day")
        losses.append(lost := REQUESTS - first["total"]["requests"])
        assert (first["lost_requests"], later["lost_requests"], later["rows"]) == (lost, lost, first["rows"])
        if first["rows"] != before["rows"]:
            assert "was damaged" in first["notes"][0] and "has lost" in later["notes"][0]
    assert len(losses) > 40 and 0 < max(losses) <= 3 * IN_A_PACK


def test_nothing_is_lost_where_the_transcripts_exist(whole, report):
    before = report("conversation", "day", "branch")["rows"]
    for damaged in random.Random(1).sample(list(zeroed(whole)), 8):
        store.path().write_bytes(damaged)
        assert report("conversation", "day", "branch")["rows"] == before
        assert report()["notes"] == []


def test_no_flipped_bit_changes_a_total_in_silence(whole, scratch_state, report):
    forget_transcripts(scratch_state)
    before, chance = report()["total"], random.Random(3)
    for place in chance.sample([place for place, byte in enumerate(whole) if byte], 30):
        store.path().write_bytes(whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1 :])
        found = report()
        assert found["total"] == before or found["total"]["requests"] + found["lost_requests"] == REQUESTS


def test_a_file_that_is_cut_short_gives_what_it_has_and_is_kept(whole, scratch_state, report):
    forget_transcripts(scratch_state)
    store.path().write_bytes(whole[: len(whole) - 16_384])
    found = report()
    assert 0 < found["lost_requests"] == REQUESTS - found["total"]["requests"] < REQUESTS
    assert [path.stat().st_size for path in store.path().parent.glob("*.damaged-*")] == [len(whole) - 16_384]


def test_damage_that_the_background_meets_is_told_by_the_next_report(whole, report):
    store.path().write_bytes(bytes(SECTOR) + whole[SECTOR:])
    history.keep()
    assert "was damaged" in report()["notes"][0]
