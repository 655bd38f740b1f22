import multiprocessing
import os
import signal

import pytest

from bridge.system import pool
from bridge.system.errors import LeadlineError
from bridge.transcripts.conversation import Transcript

forking = pytest.mark.skipif(pool.START_METHOD != "fork", reason="only a forked worker can be given a lambda")
MANY = [Transcript("pi", f"/{number}", "", pool.WORTH_SPREADING, 0) for number in range(7)]


@forking
def test_every_value_arrives_in_its_transcripts_order_from_another_process():
    found = list(pool.spread(lambda transcript: [(n, os.getpid()) for n in range(500)], MANY, "Reading"))
    for transcript in MANY:
        assert [number for of, (number, _) in found if of == transcript] == list(range(500))
    assert os.getpid() not in {process for _, (_, process) in found}


def test_workers_that_start_afresh_as_on_macos_and_windows_give_the_same(monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    assert sorted(pool.spread(list, MANY, "Reading"), key=str) == sorted(((t, v) for t in MANY for v in t), key=str)


@forking
def test_a_workers_error_is_raised_and_no_worker_is_left():
    with pytest.raises(ValueError, match="invalid literal"):
        list(pool.spread(lambda transcript: [int(transcript.path)], MANY, "Reading"))
    assert multiprocessing.active_children() == []


@forking
def test_a_killed_worker_is_an_error_not_a_short_answer():
    with pytest.raises(LeadlineError, match="was killed"):
        list(pool.spread(lambda transcript: [os.kill(os.getpid(), signal.SIGKILL)], MANY, "Reading"))
