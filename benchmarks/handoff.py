"""Hand-offs, beside a bare raw import through npm's `codex app-server`.

The peer is the least that a plugin can do (raw_import.py): it checks nothing, and like Leadline it does not wait for
Codex to exit. Leadline's times include reading the thread back. Before each timed run Codex's ledger and Leadline's
records are removed, so that both make a new thread, and the last run's Codex is given time to exit.

Transcripts are generated: turns of reads, edits, commands and thinking. A "compacted" one has a compaction after each
1.2 MB, as a conversation with a window of 200,000 tokens does. An "uncompacted" one has none, which is the worst case.
The way back has no peer, so it is set against the hand-off that it returns from.
"""

import hashlib
import shutil
import sys
import time
from pathlib import Path

from tests.handoff.samples import Talk, grow
from tests.rig import Tool

from . import measure
from .measure import Command

PEER = "a raw import"
COMPACTED = 1_200_000
TINY_TARGET = 0.5
TARGETS = {10: (2, 1.5), 100: (15, 4)}  # by megabytes: compacted, and uncompacted


def rows(home, large):
    tiny = Talk.at(home)
    tiny.exchange("Raise the limit.")
    yield from _first_and_repeat(home, "tiny", tiny, TINY_TARGET, runs=15)
    ours, theirs = measure.race(home, _slash(home, tiny), _raw(home, tiny), runs=15)
    yield measure.faster("/to-codex, tiny", ours, theirs, PEER, TINY_TARGET)
    for megabytes, (usual, worst) in TARGETS.items():
        for name, every, target in ("compacted", COMPACTED, usual), ("uncompacted", None, worst):
            grow(talk := Talk.at(home), megabytes * 10**6, compact_every=every)
            runs = 9 if megabytes < 100 else 3
            yield from _first_and_repeat(home, f"{megabytes} MB, {name}", talk, target, runs)
            talk.path.unlink()
    yield from _way_back(home, tiny)
    yield _masking(home)
    limit = measure.hook(home, "StopFailure", {"error": "rate_limit"}, expect="/to-codex")
    yield measure.costs("the notice at a usage limit", *measure.race(home, limit, measure.bare_python()), "bare Python")
    if large:
        grow(talk := Talk.at(home), 10**9)
        (ours,) = measure.race(home, _hand_off(home, talk), runs=1)
        yield measure.memory("to-codex, 1 GB, uncompacted", ours, at_most=200)


def _first_and_repeat(home, name, talk, target, runs):
    repeat = _hand_off(home, talk)
    repeat.expect, repeat.before = "Nothing is new", _settle
    theirs, first, again = measure.race(home, _raw(home, talk), _hand_off(home, talk), repeat, runs=runs)
    yield measure.faster(f"to-codex, {name}", first, theirs, PEER, target)
    yield measure.costs(f"to-codex unchanged, {name}", again, first, "the first", at_most=1)


def _way_back(home, talk):
    arguments = "to-codex", "--transcript", talk.path, "--json"
    for name, commands in ("one command", 1), ("100 commands", 100):
        _forget(home)
        thread = home.leadline(*arguments).json()["thread_id"]
        home.openai.script(*(Tool("exec_command", cmd="seq 2000") for _ in range(commands)), "Done.")
        home.codex_resume(thread, "Go on.", "--sandbox=danger-full-access")
        home.openai.requests.clear()
        new = measure.terminal("from-codex", thread, expect="Wrote", before=lambda: _forget(home))
        queued = measure.slash(home, "from-codex", thread, talk.path, expect="next prompt", before=_settle)
        there, written, posted = measure.race(home, _hand_off(home, talk), new, queued)
        yield measure.costs(f"from-codex, {name}", written, there, "a tiny hand-off")
        yield measure.costs(f"/from-codex, {name}", posted, there, "a tiny hand-off")


def _masking(home):
    """Ten times the secrets, each of which recurs, may take ten times as long."""
    previews = []
    for count in 3_000, 30_000:
        secrets = [hashlib.md5(b"%d" % number).hexdigest() for number in range(count)]
        (talk := Talk.at(home)).user("Check the configuration.")
        talk.tool("Bash", "\n".join(f"API_KEY={secret}" for secret in secrets), command="cat .env")
        talk.tool("Bash", "\n".join(f"connected with {secret}" for secret in secrets), command="make logs")
        previews.append(measure.terminal("to-codex", "--dry-run", "--transcript", talk.path, expect=f"{count:,} cred"))
    few, many = measure.race(home, *previews, runs=3)
    return measure.costs("masking 30,000 secrets", many, few, "3,000", at_most=10)


def _hand_off(home, talk):
    return measure.terminal("to-codex", "--transcript", talk.path, expect="new thread", before=lambda: _forget(home))


def _slash(home, talk):
    return measure.slash(home, "to-codex", "--open none", talk.path, expect="new thread", before=lambda: _forget(home))


def _raw(home, talk):
    script = Path(__file__).with_name("raw_import.py")
    return Command([sys.executable, "-I", "-S", script, talk.path], expect='"target":"', before=lambda: _forget(home))


def _forget(home):
    _settle()
    (home.path / ".codex/external_agent_session_imports.json").unlink(missing_ok=True)
    shutil.rmtree(Path(home.env["LEADLINE_HOME"], "data/handoffs"), ignore_errors=True)


def _settle():
    time.sleep(0.15)
