"""The main job on Windows, through the batch launchers: `python -m tests.windows.walk_through`, or scripts/wine.

It needs only Python and Codex on PATH. The hooks get their events from here, not from Claude Code.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.documents.samples import pdf
from tests.rig import ROOT, FakeAnthropic, FakeOpenAI, Home

SYSTEM = ("COMSPEC", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT", "WINDIR", "PROCESSOR_ARCHITECTURE", "WINEDLLOVERRIDES")


def check(claim, holds, evidence):
    print(f"{'ok    ' if holds else 'FAILED'}  {claim}" + ("" if holds else f"\n{evidence}"), flush=True)
    return bool(holds)


def batch(home, script, *arguments, stdin=""):
    command = [str(ROOT / script), *map(str, arguments)]
    done = subprocess.run(command, input=stdin.encode(), env=home.env, cwd=home.project, capture_output=True)
    return (done.stdout or done.stderr).decode()


def leadline(home, *arguments):
    return json.loads(batch(home, "scripts/leadline.cmd", *arguments, "--json"))


def hook(home, event, **fields):
    printed = batch(home, "hooks/entry.cmd", stdin="\ufeff" + home.hook_call(event, **fields)[1] + "\r\n")
    return printed.rpartition("\n")[2] if "WINEPREFIX" in os.environ else printed  # Wine's cmd echoes labels


def say(transcript, project, words):
    lines = transcript.read_text(encoding="utf-8").splitlines() if transcript.exists() else []
    for role in "user", "assistant":
        number = len(lines)
        record = {"type": role, "uuid": f"u{number}", "parentUuid": f"u{number - 1}" if number else None}
        record |= {"cwd": str(project), "sessionId": transcript.stem, "timestamp": f"2026-12-01T10:00:{number:02}Z"}
        record["message"] = {"role": role, "content": [{"type": "text", "text": words}]}
        if role == "assistant":
            usage = {"input_tokens": 1_000_000, "output_tokens": 0}
            record["message"] |= {"id": f"msg_{number}", "model": "claude-haiku-4-5", "usage": usage}
        lines.append(json.dumps(record))
    transcript.parent.mkdir(parents=True, exist_ok=True)
    transcript.write_text("\n".join(lines) + "\n", encoding="utf-8")


def hand_off(home):
    transcript = home.path / ".claude/projects/project/11111111-1111-4111-8111-111111111111.jsonl"
    say(transcript, home.project, "Sound the channel at high tide.")
    first = leadline(home, "to-codex", "--transcript", transcript, "--open", "none")
    yield check("to-codex makes a thread", first["outcome"] == "created", first)
    yield check("Codex lists it", [row["id"] for row in home.threads()] == [first.get("thread_id")], home.threads())
    ledger = json.loads((home.path / ".codex/external_agent_session_imports.json").read_bytes())
    yield check("Codex's ledger has the \\\\?\\ prefix", ledger["records"][0]["source_path"][:4] == "\\\\?\\", ledger)
    again = leadline(home, "to-codex", "--transcript", str(transcript).upper(), "--open", "none")
    same = (again["outcome"], again.get("thread_id")) == ("unchanged", first.get("thread_id"))
    yield check("a repeat, in other letter case, reuses the thread", same, again)
    say(transcript, home.project, "Then mark the shoal.")
    fields = {"command_name": "leadline:to-codex", "command_args": "--open none", "transcript_path": transcript}
    reply = hook(home, "UserPromptExpansion", **fields)
    yield check("/to-codex answers from its hook", "codex://threads/" in reply, reply)
    done = home.codex_resume(home.threads()[-1]["id"], "Go on.")
    yield check("Codex's model gets the later work", "mark the shoal" in json.dumps(home.openai.requests), done)
    back = leadline(home, "from-codex", home.threads()[-1]["id"])
    yield check("from-codex writes a conversation", list(home.path.rglob(f"{back.get('session_id')}.jsonl")), back)


def documents(home):
    ready = leadline(home, "setup")
    yield check("setup builds the private environment", ready["outcome"] == "ready", ready)
    (report := home.project / "Année 100% #1.PDF").write_bytes(pdf.mixed())
    (home.project / "locked.pdf").write_bytes(pdf.locked())
    (home.project / "memo.pdf").write_bytes(pdf.memo())
    found = leadline(home, "convert", "memo.pdf", "locked.pdf")
    yield check("convert grades", [each["verdict"] for each in found] == ["text", "locked"], found)
    yield check("and writes the text", pdf.MEMO in Path(found[0]["markdown"]).read_text(encoding="utf-8"), found)
    again = leadline(home, "convert", "memo.pdf")
    yield check("a repeat comes from the cache", again[0]["cached"], again)
    general = leadline(home, "convert", "memo.pdf", "--engine", "markitdown")
    yield check(
        "markitdown converts too", (general[0]["engine"], general[0]["verdict"]) == ("markitdown", "text"), general
    )
    quiet = hook(home, "UserPromptSubmit", prompt="Fix the bug.")
    yield check("the hook is silent with no document", quiet == "", quiet)
    git_bash = "/" + report.as_posix().replace(":", "", 1)
    for form, mention in ("Windows", f'"{report}"'), ("Git Bash", f"'{git_bash}'"), ("file://", report.as_uri()):
        reply = hook(home, "UserPromptSubmit", prompt=f"Summarise {mention}.", session_id=form)
        yield check(f"the hook converts a {form} path", ".md" in reply and (".png" in reply or ".jpg" in reply), reply)


def money(home):
    usage = leadline(home, "usage", "--agent", "claude")
    yield check("usage prices two million tokens at $1 a million", usage.get("total_usd") == "2", usage)
    audit = leadline(home, "audit", "--all")
    yield check("audit sums to the usage", audit.get("total_usd") == leadline(home, "usage")["total_usd"], audit)
    (ready,) = Path(home.env["LEADLINE_RUNTIME"]).glob("env-*/ready.json")
    record = json.loads(ready.read_bytes())
    yield check("children run the real Python, not a launcher", "Scripts" not in record["python"], record)
    ready.write_text(json.dumps(record | {"build": "the Python before an update"}))
    again = leadline(home, "usage", "--agent", "claude")
    yield check("usage answers after an update of Python", again.get("total_usd") == "2", again)
    limits = leadline(home, "limits")
    yield check("limits answers", "windows" in limits, limits)
    health = leadline(home, "doctor")
    yield check("doctor finds no problem", health["outcome"] == "healthy", health)


def main():
    os.environ.setdefault("LEADLINE_RUNTIME", f"{tempfile.gettempdir()}/leadline-runtime")
    with FakeAnthropic() as anthropic, FakeOpenAI() as openai, Home(anthropic, openai, registry=True) as home:
        home.env |= {name: os.environ[name] for name in SYSTEM if name in os.environ}
        home.env |= dict.fromkeys(("TEMP", "TMP"), home.env["TMPDIR"])
        home.env |= {"USERPROFILE": str(home.path), "CODEX_HOME": str(home.path / ".codex")}
        home.env |= {"LOCALAPPDATA": str(home.path / "AppData/Local"), "APPDATA": str(home.path / "AppData/Roaming")}
        results = [held for part in (hand_off, documents, money) for held in part(home)]
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
