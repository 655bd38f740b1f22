import csv
import json
import os
from decimal import Decimal

import pytest

from tests.audit.chats import idle, read, text
from tests.audit.showcase import conversation, week
from tests.rig import Terminal, Tool
from tests.transcripts.samples import Claude, Codex, OpenCode, Pi
from tests.transcripts.samples.chat import START

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (100, 30), (200, 60), (60, 30), (40, 40)])
def test_the_report_fits_one_screen(columns, lines, scratch_state, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", str(lines))
    status, printed = command("audit", conversation(scratch_state).save())
    assert status == 0 and len(printed.splitlines()) < lines and max(map(len, printed.splitlines())) <= columns
    assert "Large results" in printed and "orders.json" in printed and "Total $" in printed and "List prices" in printed


def test_files_that_would_look_the_same_are_told_apart(scratch_state, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for owner in "ours", "theirs":
        chat = Claude(scratch_state, f"/work/checkouts/of/many/people/{owner}/shop").prompt("Look.")
        read(chat, "src/checkout/payments/providers/pricing.py", 900).reply().save()
    first, second = (line.split()[0] for line in command("audit", "--all")[1].splitlines() if "pricing.py" in line)
    assert ("ours" in first) != ("ours" in second) and "theirs" in first + second


def test_top_and_findings_show_what_the_screen_left_out(scratch_state, command):
    path = conversation(scratch_state).save()
    report = json.loads(command("audit", path, "--json")[1])
    everything, findings = command("audit", path, "--top", 500)[1], command("audit", path, "--findings")[1]
    assert all(os.path.basename(each["name"]) in everything for each in report["sources"] if each["kind"] == "file")
    assert all(each["detail"] in findings for each in report["findings"])


def test_by_default_it_is_this_folders_latest_conversation(scratch_state, tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("audit")[0] == 1 and "--all" in command("audit")[1]
    for age, (agent, folder) in enumerate([(Claude, "/elsewhere"), (Codex, tmp_path), (Pi, tmp_path)]):
        os.utime(agent(scratch_state, folder).prompt("Hello.").reply().save(), (9e8 - age, 9e8 - age))
    assert "(Codex, 1 request)" in command("audit")[1]


def test_csv_has_every_source_and_runs_no_formula(chat, command):
    path = chat.call("=cmd|calc", {}, text(300)).reply().save()
    *table, age = command("audit", path, "--csv")[1].splitlines()
    rows = list(csv.DictReader(table))
    assert age.startswith("leadline: List prices from")
    assert sum(Decimal(row["usd"]) for row in rows) == Decimal(
        json.loads(command("audit", path, "--json")[1])["total_usd"]
    )
    assert "'=cmd|calc" in [row["name"] for row in rows]
    findings = command("audit", path, "--csv", "--findings")[1].splitlines()[:-1]
    assert [row["kind"] for row in csv.DictReader(findings)] == ["prefix"]


def test_a_name_cannot_steer_the_terminal(chat, command):
    idle(read(chat, "a\x1b[2J\r\u202eb.py", 9000).reply(), 12).records.append({"customTitle": "\x1b]0;title\x07"})
    for flags in [], ["--findings"], ["--csv"]:
        printed = command("audit", chat.save(), *flags)[1]
        assert "b.py" in printed and not {"\x1b", "\r", "\x07", "\u202e"} & set(printed)


def test_an_unpriced_conversation_is_not_shown_as_free(scratch_state, command):
    chat = idle(read(Claude(scratch_state, model="homemade-7").prompt("Look."), "a.py", 8000).reply(), 12)
    printed = command("audit", chat.save())[1]
    assert "homemade-7" in printed and "8.0K" in printed and "$0" not in printed


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--all", "a.jsonl"], 2, "name no transcript"),
        (["--since", "7d", "a.jsonl"], 2, "name no transcript"),
        (["--savings", "--csv"], 2, "a list of its own"),
        (["--html", "a.jsonl"], 2, "ends in .html"),
        (["--csv", "--json"], 2, "both given"),
        (["--top", "0"], 2, "1 or more"),
        (["adc962a1"], 1, "no transcript has that id"),
        (["missing.jsonl"], 1, "missing.jsonl"),
        ([__file__], 1, "holds no conversation"),
        (["--all"], 0, "No requests to audit yet"),
        (["--conversation", "/not/written/yet.jsonl"], 0, "No requests to audit yet"),
    ],
)
def test_says_what_is_wrong(arguments, status, words, command):
    answer = command("audit", *arguments)
    assert answer[0] == status and words in answer[1]


def test_a_subfolder_of_a_repository_finds_its_conversation(scratch_state, tmp_path, command, monkeypatch):
    (tmp_path / ".git").write_text("gitdir: elsewhere\n")
    (tmp_path / "src").mkdir()
    Codex(scratch_state, tmp_path).prompt("Hello.").reply().save()
    monkeypatch.chdir(tmp_path / "src")
    assert "(Codex, 1 request)" in command("audit")[1]


@pytest.mark.parametrize("agent", [Claude, Codex, OpenCode, Pi])
def test_an_id_that_usage_lists_can_be_audited(agent, scratch_state, command):
    for requests in 1, 3:
        idle(agent(scratch_state, start=START + 600 * requests), requests).save()
    rows = json.loads(command("usage", "--by", "conversation", "--json")[1])["rows"]
    audits = [json.loads(command("audit", row["conversation"], "--json")[1]) for row in rows]
    assert [each.get("total_usd") for each in audits] == [row["usd"] for row in rows] and len(rows) == 2


def test_a_finding_among_many_conversations_says_which_one_to_audit(scratch_state, command):
    idle(Codex(scratch_state, start=START + 60), 1).save()
    costly = idle(read(Claude(scratch_state).prompt("Look."), "a.py", 30_000).reply(), 40)
    costly.save()
    assert f"requests, in {costly.id[:13]}" in " ".join(command("audit", "--all")[1].split())
    assert "a.py" in command("audit", costly.id[:13])[1]
    assert "2 transcripts match" in command("audit", costly.id[:4])[1]


def test_a_conversation_in_the_real_claude_code(home):
    notes, plan = home.project / "notes.md", home.project / "plan.md"
    notes.write_text("".join(f"Note {number}: say what happened, and what to do.\n" for number in range(90)))
    (home.project / "src").mkdir()
    (home.project / "src/rows.txt").write_text("".join(f"row {number} of the table\n" for number in range(3000)))
    home.install_plugin()
    home.anthropic.script(
        Tool("Read", file_path=str(notes)),
        Tool("Write", file_path=str(plan), content="Do the next thing, and check it.\n" * 90),
        Tool("Read", file_path=str(plan)),
        Tool("Read", file_path=str(notes)),
        Tool("Bash", command="cd src"),
        *(Tool("Bash", command=f"sed -n '{first},{first + 99}p' rows.txt") for first in (1, 101, 201)),
        "Done.",
    )
    done = home.claude("Make a plan.")
    report = home.leadline("audit", "--json").json()
    (result,) = [event for event in done.events() if event["type"] == "result"]
    assert float(report["total_usd"]) == pytest.approx(result["total_cost_usd"])
    rows = next(source for source in report["sources"] if source["name"] == str(home.project / "src/rows.txt"))
    assert rows["loads"] == 3 and rows["tokens"] == pytest.approx(300 * 22 / 4, rel=0.15)
    wasted = {(each["kind"], each["name"]) for each in report["findings"] if each["kind"] != "prefix"}
    assert wasted == {("duplicate", str(notes)), ("read_after_write", str(plan))}

    requests = len(home.anthropic.requests)
    reply = home.claude("/leadline:audit", resume=done.session_id)
    assert "notes.md" in reply.text and "9 requests" in reply.text and len(home.anthropic.requests) == requests


def test_a_conversation_in_the_real_codex(home):
    (home.project / "rows.txt").write_text("".join(f"row {number} of the table\n" for number in range(400)))
    home.openai.script(Tool("exec_command", cmd="cat rows.txt | head -n 200"), "Done.")
    home.codex_exec("Look.", "--sandbox=danger-full-access")
    files = [source for source in home.leadline("audit", "--json").json()["sources"] if source["kind"] == "file"]
    assert [source["name"] for source in files] == [str(home.project / "rows.txt")]
    assert files[0]["tokens"] == pytest.approx(200 * 22 / 4, rel=0.2)


def test_a_slash_commands_reply_fits_a_small_window_from_its_name_to_its_total(home):
    week(home.path)
    home.install_plugin()
    with Terminal(home, "claude", columns=80, lines=24) as host:
        screen = host.say("/leadline:audit --all", until="List prices")
    assert "  /leadline:audit --all\n  What to change" in screen and "Total $27." in screen
