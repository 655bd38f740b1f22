"""Kills, full disks, crowds and odd names: nothing is lost, no wrong answer is kept, and the next run heals."""

import json
import os
import random
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from bridge.system import files
from tests.documents.samples import pdf
from tests.pricing.feeds import genai_feed
from tests.product import writers
from tests.rig import copy_product, needs

pytestmark = pytest.mark.libraries
linux = pytest.mark.skipif(sys.platform != "linux", reason="strace, prlimit, setpriv and /dev/full are for Linux")
every_writer = pytest.mark.parametrize("writer", writers.EVERY, indirect=True)

ODD = "a b #1 %41 ?[x]* 'q\" $HOME é 海図"
CHANGES = "/^(write|pwrite64|(rename|unlink|symlink)(at2?)?)$"  # system calls
KILLS = 2  # for each writer; raise it to search further


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    """Of the product and its libraries, since a full disk damages the bytecode that Python saves beside them."""
    folder = tmp_path_factory.mktemp("copies") / ODD
    runtime = shutil.copytree(os.environ["LEADLINE_RUNTIME"], folder / "runtime", True, copy_function=os.symlink)
    return copy_product(folder / "product"), runtime


@pytest.fixture
def odd_home(home, copies):
    """Every folder has a name that shells, globs and URLs trip over, and the locale is not UTF-8."""
    home.path, home.project = (path.rename(f"{path} {ODD}") for path in (home.path, home.project))
    home.env |= {"HOME": str(home.path), "LEADLINE_HOME": f"{home.root}/state {ODD}", "LC_ALL": "POSIX"}
    home.env["LEADLINE_RUNTIME"] = str(copies[1])
    return home


@pytest.fixture
def writer(request, odd_home, copies):
    if request.param is not writers.Refresh:
        yield request.param(odd_home, copies[0])
        return
    pytest.importorskip("genai_prices")
    with writers.mirror(json.dumps({"units": {}, "providers": genai_feed()}).encode()) as odd_home.env["MIRROR"]:
        yield request.param(odd_home, copies[0])


def outcome_of(writer, *before):
    done = writer.run(*before)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return writer.outcome(done)


def kill_at(call, number):
    return needs("strace"), "-qq", "-o", os.devnull, f"--trace={call}", f"--inject={call}:signal=KILL:when={number}"


def with_room(size):
    return needs("prlimit"), f"--fsize={size}"


def full_disk(home):
    return nullcontext(with_room(2000))


@contextmanager
def read_only_state(home):
    state = str(files.private_folder(Path(home.env["LEADLINE_HOME"])))
    home.run("find", state, "-type", "d", "-exec", "chmod", "u-w", "{}", "+")
    yield (needs("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all") if os.geteuid() == 0 else ()
    home.run("chmod", "-R", "u+w", state)


@linux
@every_writer
def test_the_next_run_heals_after_a_kill(writer, tmp_path):
    right = outcome_of(writer)  # this run also saves bytecode, which later ones do not
    writer.reset()
    outcome_of(writer, needs("strace"), "-qq", "-o", str(log := tmp_path / "log"), f"--trace={CHANGES}")
    calls = re.findall(r"(?m)^(\w+)\(", log.read_text(errors="replace"))
    points = [(call, calls[: index + 1].count(call)) for index, call in enumerate(calls)]
    last_rename = [point for point in points if point[0].startswith("rename")][-1:]
    kills = 0
    for point in [*last_rename, *random.Random(7).sample(points, len(points))]:
        writer.reset()
        kills += writer.run(*kill_at(*point)).returncode == -9
        assert outcome_of(writer) == right, point
        if kills == KILLS:
            break
    assert kills


@linux
@every_writer
def test_a_disk_that_takes_no_more_gives_the_right_answer_or_a_next_step_and_the_next_run_heals(writer):
    right = outcome_of(writer)
    for hardship in full_disk, read_only_state:
        writer.reset()
        with hardship(writer.home) as before:
            done = writer.run(*before)
        assert not re.search("Traceback|Unexpected", done.stdout + done.stderr)
        if writer.claims_success(done):
            assert writer.outcome(done) == right, hardship
        else:
            assert re.search("Check|Run", done.stdout + done.stderr), hardship
        assert outcome_of(writer) == right, hardship


@pytest.mark.parametrize("writer", [writers.Prompt, writers.Letter, writers.Sync, writers.Audit], indirect=True)
def test_eight_at_once_do_as_one_does(writer):
    right = outcome_of(writer)
    writer.reset()
    with ThreadPoolExecutor(8) as crowd:
        runs = list(crowd.map(lambda _: writer.run(), range(8)))
    assert [(done.returncode, done.stderr) for done in runs] == [(0, "")] * 8
    assert [writer.claims_success(done) for done in runs] == [True] * 8
    assert writer.outcome(runs[0]) == right


@linux
@pytest.mark.parametrize("writer", [writers.Letter], indirect=True)
def test_codexs_work_outlasts_a_prompt_that_is_cancelled_while_a_document_converts(writer):
    (writer.home.project / "memo.pdf").write_bytes(pdf.memo())
    command, stdin = writer.hook("UserPromptSubmit", prompt="Read memo.pdf", **writer.conversation)
    assert writer.home.run(*kill_at("flock", 1), *command, stdin=stdin).returncode == -9
    assert writer.outcome(None) == 1


@linux
@pytest.mark.parametrize("writer", [writers.Letter], indirect=True)
def test_codexs_work_outlasts_another_hook_that_finds_the_disk_full(writer):
    command, stdin = writer.hook("StopFailure", error="rate_limit", **writer.conversation)
    assert "free space" in writer.home.run(*with_room(0), *command, stdin=stdin).stdout
    assert writer.outcome(None) == 1


@pytest.mark.parametrize("writer", [writers.Convert], indirect=True)
def test_bytecode_that_was_cut_short_is_made_again(writer, copies):
    right = outcome_of(writer)
    writer.reset()
    compiled = [*copies[0].glob("bridge/**/*.pyc"), *copies[1].rglob("olefile/**/*.pyc")]
    for path in compiled:
        whole = path.read_bytes()
        path.unlink()  # it may be a link to the shared one
        path.write_bytes(whole[: len(whole) // 2])
    errors = next(path for path in compiled if path.name.startswith("errors."))
    assert outcome_of(writer) == right
    assert not errors.exists() or errors.read_bytes().count(b"LEADLINE_DEBUG")


@pytest.mark.parametrize("writer", [writers.Audit], indirect=True)
def test_clean_leaves_nothing_of_an_audit(writer):
    cache = Path(writer.home.env["LEADLINE_HOME"], "cache")
    writer.run()
    assert (cache / "audit.sqlite3").exists()
    writer.home.run(*writer.leadline("clean"))
    assert list(cache.glob("audit*")) == []


@pytest.mark.parametrize("command", ["convert a.pdf", "to-codex", "sync", "audit"])
def test_a_deleted_current_folder_is_named(home, copies, command):
    script = 'rmdir "$PWD" && exec "$@"'
    done = home.run("sh", "-c", script, "sh", str(copies[0] / "scripts/leadline"), *command.split())
    assert done.returncode == 1
    assert "leadline: The current folder has been deleted." in done.stderr


@linux
def test_output_to_a_full_disk_is_a_failure_with_its_cause(home, copies):
    done = home.run("sh", "-c", '"$0" prices gpt-5 >/dev/full', str(copies[0] / "scripts/leadline"))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left on device" in done.stderr


def test_a_download_that_stopped_and_left_zeros_is_named_long_before_the_time_limit(home):
    (path := home.project / "half.pdf").write_bytes(pdf.report()[:3000])
    os.truncate(path, 50_000_000)
    home.env["LEADLINE_CONVERT_SECONDS"] = "20"
    assert "truncated" in home.leadline("convert", path, "--json").json()[0]["notes"][0]


def test_the_installed_plugin_works_under_odd_names(odd_home, copies):
    home = odd_home
    home.install_plugin(copy_product(home.root / "plugin"))
    (home.project / "memo é.pdf").write_bytes(pdf.memo())
    session = home.claude("Read memo é.pdf").session_id
    (markdown,) = home.transcript(session).with_suffix("").rglob("document.md")
    assert json.dumps(str(markdown))[1:-1] in json.dumps(home.anthropic.requests[-1])
    assert "Handed to Codex" in home.claude("/to-codex --open none", resume=session).stdout
    home.codex_resume(home.threads()[0]["id"], "Sound the channel.")
    home.claude("/from-codex", resume=session)
    home.claude("Go on.", resume=session)
    assert "Sound the channel." in json.dumps(home.anthropic.requests[-1])


def test_a_write_removes_the_drafts_of_killed_writers_but_not_of_running_ones(tmp_path):
    for name, age in (".killed.leadline-draft", 100), (".running.leadline-draft", 0), ("old.md", 100):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - age,) * 2)
    files.write(tmp_path / "new.md", "")
    assert sorted(os.listdir(tmp_path)) == [".running.leadline-draft", "new.md", "old.md"]


@pytest.mark.parametrize("version", ["1", '"1"', "1.0", '"1.0"'])
def test_a_version_is_read_however_it_was_typed(tmp_path, version):
    (path := tmp_path / "settings.json").write_text(f'{{"version": {version}}}')
    assert files.read_record(path, 1) == {"version": 1}
