import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from bridge.handoff import cleanup
from bridge.handoff.codex import staging
from bridge.hosts.codex import state
from bridge.system import shell
from tests.handoff.samples import TOKEN, Talk, grow
from tests.rig import ROOT, Tool, tokens

# Stands between Leadline and the real Codex, and runs a line of Python on each line that Codex answers.
GO_BETWEEN = """
import glob, json, os, signal, subprocess, sys
for line in subprocess.Popen([{codex!r}, *sys.argv[1:]], stdout=-1, text=True).stdout:
    done = "import/completed" in line
    {interference}
    print(line, end="", flush=True)
"""


def interfere(trip, interference):
    script = trip.home.root / "between.py"
    script.write_text(GO_BETWEEN.format(codex=shutil.which("codex"), interference=interference))
    trip.program("codex", f'exec "{sys.executable}" "{script}" "$@"')


def staged(home):
    return list(home.path.glob(".claude/projects/.leadline*"))


def test_at_a_usage_limit_the_slash_command_hands_over_what_claude_did(home):
    home.install_plugin()
    home.env["LEADLINE_RUNTIME"] = str(home.root / "a-file/runtime")  # it cannot be built, and is not needed
    (home.root / "a-file").touch()
    source = home.project / "limits.py"
    source.write_text(f"limit = 1\nkey = '{TOKEN}'\n")
    home.anthropic.script(
        Tool("Read", file_path=str(source)),
        Tool("Edit", file_path=str(source), old_string="limit = 1", new_string="limit = 200"),
        Tool("Bash", command="seq 40000; echo error: LOG_$((6 * 7))"),
        "The build fails.",
    )
    session = home.claude("Raise the limit.").session_id
    home.anthropic.rate_limited = True
    home.claude("And the timeout.", resume=session)
    before = len(home.anthropic.requests)
    shown = home.claude("/to-codex --open none don't stop", resume=session).text
    (thread,) = (row["id"] for row in home.threads())
    assert len(home.anthropic.requests) == before and not staged(home) and "1 credential (masked)" in shown
    assert all(way + thread in shown for way in ("codex://threads/", "vscode://openai.chatgpt/local/", "codex resume "))
    assert "Nothing is new" in home.claude("/to-codex --open none", resume=session).text
    home.codex_resume(thread, "Go on.")
    seen = json.dumps(home.openai.requests[0]["input"])
    facts = "Raise the limit.", "+limit = 200", "LOG_42", "The build fails.", "usage limit", "timeout", "don't stop"
    assert [fact for fact in facts if fact not in seen] == [] and TOKEN not in seen


def test_where_the_model_repeats_the_result_that_turn_is_no_new_work(home):
    home.install_plugin()
    home.env["CLAUDE_CODE_ENTRYPOINT"] = "sdk-ts"
    session = home.claude("Raise the limit.").session_id
    for outcome in "Handed to Codex as a new thread", "Nothing is new":
        home.claude("/to-codex --open none", resume=session)
        assert outcome in json.dumps(home.anthropic.requests[-1]["messages"])
    assert len(home.threads()) == 1


def test_a_real_compaction_arrives_as_its_summary(home):
    session = home.claude("BEFORE").session_id
    home.claude("Second", resume=session)
    home.anthropic.script("SUMMARY")
    home.claude("/compact", resume=session)
    home.claude("AFTER", resume=session)
    shown = home.leadline("to-codex", "--dry-run").stdout
    assert "Summary of the earlier conversation\n````\nSUMMARY\n````\n</noted>" in shown
    assert "AFTER" in shown and "BEFORE" not in shown


@pytest.mark.parametrize(("config", "limit"), [("", 129_200), ("model_context_window = 60000\n", 30_000)])
def test_a_long_conversation_fits_half_the_window_and_needs_no_compaction(trip, config, limit):
    settings = trip.home.path / ".codex/config.toml"
    settings.write_text(config + settings.read_text())
    grow(trip.talk, 4_000_000)
    found = trip.hand_off()
    assert found["budget"] == limit and 0.8 * limit < found["tokens"] <= limit
    assert "FIRST" in trip.seen_by_codex(found["thread_id"])
    assert tokens(trip.home.openai.requests[0]) < limit + 20_000


def test_the_budget_follows_the_model_and_never_invites_a_compaction(trip):
    assert trip.hand_off("--dry-run", "--model=6.1-sol")["budget"] == 237_500
    found = trip.hand_off("--budget=900k")
    assert found["budget"] == 193_800 and "would compact" in found["notes"][0]


def test_a_dry_run_shows_the_snapshot_and_sends_nothing(trip):
    trip.talk.exchange(f"Use {TOKEN}", "\x1b]0;title\x07\x9b2J")
    shown = trip.run("--dry-run").stdout
    assert "<user>Use [masked]</user>" in shown and "Nothing was sent" in shown and not re.search("[\x1b\x9b]", shown)
    assert not trip.home.threads() and not (trip.home.root / "leadline/data").exists()


def test_a_thread_with_credentials_is_not_reused_by_default(trip):
    trip.talk.exchange(f"Use {TOKEN}")
    bare, masked = trip.hand_off("--no-mask"), trip.hand_off()
    assert (bare["masked"], masked["masked"]) == (0, 1) and TOKEN not in trip.seen_by_codex(masked["thread_id"])


def test_a_short_model_name_and_an_effort_reach_the_pasted_command(trip):
    found = trip.hand_off("--model", "Terra", "--effort", "HIGH")
    assert "terminal command alone" in found["notes"][0]
    pasted = found["resume_command"].replace(" resume ", " exec resume --skip-git-repo-check ")
    trip.home.run("sh", "-c", pasted + " go")
    request = trip.home.openai.requests[0]
    assert (request["model"], request["reasoning"]["effort"]) == ("gpt-6.1-terra", "high")


@pytest.mark.parametrize(
    ("flag", "advice"),
    [("--model=opus", "gpt-6.3-astra"), ("--effort=lots", "high"), ("--budget=9", "2,000"), ("--open=x", "vscode")],
)
def test_a_wrong_flag_names_the_choices_and_sends_nothing(trip, flag, advice):
    done = trip.run(flag)
    assert done.returncode == 2 and advice in done.stderr and not trip.home.threads()


@pytest.mark.parametrize("database", ["CODEX_HOME", "CODEX_SQLITE_HOME", "sqlite_home"])
def test_moved_homes_with_odd_names_work_and_are_in_the_command(trip, database):
    home, odd = trip.home, trip.home.root / "it's #1? 100% 日本"
    odd.mkdir()
    home.env["CODEX_HOME"] = str((home.path / ".codex").rename(odd / "codex"))
    home.env["CLAUDE_CONFIG_DIR"] = str((home.path / ".claude").rename(odd / "claude"))
    if database == "sqlite_home":
        settings = odd / "codex/config.toml"
        settings.write_text(f'sqlite_home = "{odd}/db"\n{settings.read_text()}')
    elif database == "CODEX_SQLITE_HOME":
        home.env[database] = str(odd / "db")
    found = home.leadline("to-codex", "--json").json()
    assert (odd / ("codex" if database == "CODEX_HOME" else "db") / "state_5.sqlite").exists()
    assert not (home.path / ".claude").exists()
    home.env = {name: value for name, value in home.env.items() if not name.startswith("CODEX")}
    home.run("sh", "-c", found["resume_command"].replace(" resume ", " exec resume --skip-git-repo-check ") + " go")
    assert "FIRST" in json.dumps(home.openai.requests)


def test_a_claude_folder_that_is_a_link_works(trip):
    link = trip.home.path / ".claude"
    link.symlink_to(link.rename(trip.home.root / "dotfiles"))
    first = trip.hand_off()
    trip.talk.exchange("More")
    assert (first["notes"], trip.hand_off()["outcome"]) == ([], "updated")


def test_the_terminal_takes_the_folders_latest_conversation_or_the_one_picked(trip):
    newer, empty = Talk.at(trip.home), Talk.at(trip.home)
    newer.exchange("Second topic")
    newer.line(type="ai-title", aiTitle="A given title")
    empty.record("system", subtype="informational")
    os.utime(trip.talk.path, (time.time() - 7300,) * 2)
    (trip.home.project / ".git").mkdir()
    (trip.home.project / ".git/HEAD").touch()
    (below := trip.home.project / "src").mkdir()
    trip.home.project = below
    assert trip.home.leadline("to-codex", "--json").json()["title"] == "A given title"
    picked = trip.home.leadline("to-codex", "--pick", stdin="2\n")
    assert re.search(r"2  Raise the limit. FIRST +2 hours", picked.stderr) and "FIRST" in picked.stdout
    assert trip.home.leadline("to-codex", "--pick", stdin="3\n").returncode == 2
    assert {row["cwd"] for row in trip.home.threads()} == {str(below.parent)}


@pytest.mark.parametrize("rewound", [True, False])
def test_a_thread_is_opened_once_the_host_has_shown_whether_a_turn_was_taken_back(trip, rewound):
    opened, before = trip.home.root / "opened", trip.talk.tip
    trip.program("tmux", f'echo "$@" > {opened}.new; mv {opened}.new {opened}')
    trip.home.env |= {"TMUX": "1", "SSH_CONNECTION": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"}
    trip.talk.exchange("Drop the table. UNDONE")
    slash = {"command_name": "leadline:to-codex", "command_args": "MY_NOTE", "transcript_path": trip.talk.path}
    first = re.search(r"threads/(\S+)", trip.home.hook("UserPromptExpansion", **slash)["reason"])[1]
    trip.talk.tip = before if rewound else trip.talk.tip
    trip.talk.record("system", subtype="informational", content="The reply to /to-codex")
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    (thread,) = (row["id"] for row in trip.home.threads())
    seen = trip.seen_by_codex(thread)
    assert thread in opened.read_text() and "MY_NOTE" in seen
    assert (thread != first, "UNDONE" not in seen) == (rewound, rewound)
    told = trip.home.hook("UserPromptSubmit", prompt="Go on", session_id=trip.talk.path.stem)
    assert (thread in told.get("systemMessage", "")) == rewound


@pytest.mark.parametrize(("place", "link"), [("app", "codex://threads/"), ("vscode", "vscode://openai.chatgpt/local/")])
def test_a_link_is_given_to_the_system_and_a_refusal_is_told(trip, place, link):
    for opener in "open", "xdg-open":
        trip.program(opener, f'echo "$@" > {trip.home.root}/opened; [ ! -e {trip.home.root}/refuse ]')
    found = trip.hand_off("--open", place)
    assert (found["opened"], (trip.home.root / "opened").read_text()) == (place, f"{link}{found['thread_id']}\n")
    (trip.home.root / "refuse").touch()
    refused = trip.hand_off("--open", place)
    assert refused["opened"] is None and "could not be opened" in refused["notes"][0]


def test_a_slash_command_opens_a_tmux_window_and_a_script_opens_nothing(trip):
    trip.program("tmux", f'echo "$@" > {trip.home.root}/opened')
    trip.home.env |= {"TMUX": "1", "SSH_CONNECTION": "1"}
    assert trip.hand_off()["opened"] is None
    found = trip.hand_off("--conversation", trip.talk.path)
    assert f"cd {trip.home.project} && " in (trip.home.root / "opened").read_text() and found["opened"] == "terminal"


@pytest.mark.parametrize(
    ("codex", "advice"),
    [
        (None, "Install it with `npm install -g @openai/codex"),
        ('[ "$1" = --version ] && echo codex-cli 0.30.0', "0.30.0 is too old"),
        ("""echo '{"id":0,"result":{"userAgent":"leadline/0.99.0"}}'; cat >/dev/null""", "0.99.0 is too old"),
        ("echo Error: bad config >&2; exit 1", "stopped: Error: bad config."),
    ],
)
def test_a_missing_old_or_broken_codex_is_named_with_the_next_step(trip, codex, advice):
    (python := trip.home.root / "python").mkdir()
    (python / "python3").symlink_to(sys.executable)
    trip.home.env["PATH"] = str(python)
    if codex:
        trip.program("codex", "PATH=/usr/bin:/bin\n" + codex)
    done = trip.run()
    assert done.returncode == 1 and advice in done.stderr and not done.stdout and not staged(trip.home)


@pytest.mark.parametrize("change", ["column", "file"])
def test_a_changed_database_stops_the_hand_off_before_anything_is_imported(trip, change):
    trip.hand_off("--dry-run")
    if change == "file":
        (trip.home.path / ".codex/state_6.sqlite").touch()
    else:
        with closing(sqlite3.connect(trip.home.path / ".codex/state_5.sqlite", timeout=10)) as database:
            database.execute("ALTER TABLE threads RENAME COLUMN title TO heading")
    done = trip.run()
    assert done.returncode == 1 and "Update Leadline" in done.stderr
    assert not list(trip.home.path.glob(".codex/sessions/**/*.jsonl"))


@pytest.mark.parametrize(
    ("interference", "reason"),
    [
        ("done and [os.remove(p) for p in glob.glob('../home/.codex/sessions/*/*/*/*')]", "cannot open it"),
        ("line = line.replace('It is raised', 'Something else')", "something other than what was sent"),
        ('line = line.replace(\'"target":"0\', \'"target":"9\')', "but .* names"),
    ],
)
def test_codexs_word_for_a_success_is_not_taken(trip, interference, reason):
    interfere(trip, interference)
    done = trip.run("--json")
    assert done.returncode == 1 and re.search(reason, done.json()["reason"]) and not staged(trip.home)


def test_a_thread_that_the_ledger_missed_is_reported_with_that(trip):
    interfere(trip, "done and os.remove('../home/.codex/external_agent_session_imports.json')")
    found = trip.hand_off()
    assert found["thread_id"] == trip.home.threads()[0]["id"] and "did not note the import" in found["notes"][0]


def test_a_kill_during_the_import_leaves_no_staged_file_and_no_duplicate(trip):
    path = trip.home.env["PATH"]
    interfere(trip, "done and (os.kill(os.getppid(), signal.SIGKILL), os._exit(0))")
    assert trip.run().returncode == -signal.SIGKILL
    deadline = time.monotonic() + 20
    while staged(trip.home) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not staged(trip.home)
    trip.home.env["PATH"] = path
    assert [trip.hand_off()["thread_id"]] == [row["id"] for row in trip.home.threads()]


def test_clean_removes_what_a_power_cut_left_staged():
    staging.folder().mkdir(parents=True)
    (staging.folder() / "left.jsonl").write_text("12345")
    assert cleanup.clean() == 5 and not staging.folder().exists()


def test_a_usage_limit_tells_of_to_codex_at_once_and_at_the_next_try(home):
    for _ in range(2):
        assert re.fullmatch(
            "\x1b]9;.*/to-codex.*\x07", home.hook("StopFailure", error="rate_limit")["terminalSequence"]
        )
    assert home.hook("UserPromptSubmit", prompt="Again")["systemMessage"].count("/to-codex") == 1
    assert home.hook("StopFailure", error="server_error") == home.hook("UserPromptSubmit", prompt="Again") == {}


@pytest.mark.parametrize(
    ("ledger", "ours", "on_windows"),
    [
        (r"\\?\C:\Users\Me\a.jsonl", "c:/users/me/A.jsonl", True),
        (r"\\?\UNC\server\share\a.jsonl", r"\\Server\share\a.jsonl", True),
        (r"\\?\C:\a.jsonl", r"D:\a.jsonl", False),
        ("/home/Me/a.jsonl", "/home/me/a.jsonl", True),
    ],
)
def test_ledger_paths_match_across_prefixes_and_case_on_windows_only(ledger, ours, on_windows):
    assert state.same_path(ledger, ours, windows=True) == on_windows
    assert not state.same_path(ledger, ours, windows=False)


def test_a_windows_command_is_quoted_for_powershell_only_where_it_must_be():
    plain = [r"C:\npm\codex.exe", "resume", "1-2"]
    assert shell.command(plain, windows=True) == r"C:\npm\codex.exe resume 1-2"
    assert shell.command([r"C:\O'Neil $x\codex.exe", "a"], windows=True) == r"& 'C:\O''Neil $x\codex.exe' a"


def test_the_hand_off_imports_the_standard_library_alone():
    modules = "bridge.handoff.to_codex, bridge.handoff.from_codex, bridge.handoff.report, bridge.handoff.claude.listing"
    subprocess.run(
        [sys.executable, "-I", "-S", "-c", f"import sys; sys.path += [{str(ROOT)!r}]; import {modules}"], check=True
    )
