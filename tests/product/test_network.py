"""Nothing but set-up and `prices refresh` opens a network connection, in any process that Leadline starts."""

import re
import sys

import pytest

from tests.documents.samples import pdf
from tests.rig import ROOT, needs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
LEADLINE = str(ROOT / "scripts/leadline")


def internet_sockets(home, *command, stdin=""):
    """Run a command to success, and return the system calls in which it addressed a host."""
    log = home.root / "calls.log"
    trace = (
        needs("strace"),
        "-f",
        "--seccomp-bpf",
        "-qq",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        str(log),
    )
    done = home.run(*trace, *command, stdin=stdin)
    return done, re.findall(r".*AF_INET.*", log.read_text(errors="replace"))


def test_the_trace_sees_a_connection(home):
    urls = ("--rates-url", home.anthropic.url, "--limits-url", home.anthropic.url)
    _, calls = internet_sockets(home, LEADLINE, "prices", "refresh", *urls)
    assert any(home.anthropic.url.rpartition(":")[2] in call for call in calls)


def test_no_other_command_or_hook_opens_one(home):
    (home.project / "report.pdf").write_bytes(pdf.mixed())
    (home.project / "app.py").write_text("client.responses.create(model='gpt-5', max_output_tokens=9)")
    (home.project / "CLAUDE.md").write_text("Be brief.")
    session = home.claude("Sound the channel.").session_id
    thread = home.leadline("to-codex", "--open", "none", "--json").json()["thread_id"]
    home.codex_resume(thread, "Go on.")
    home.claude("Mark the shoal.", resume=session)
    commands = [
        "convert report.pdf",
        "convert report.pdf --engine markitdown",
        "to-codex --open none",
        f"from-codex {thread}",
        "sync --apply",
        "audit --all --html audit.html",
        "usage",
        "estimate gpt-5 --user-text hello --output 5",
        "tokens report.pdf app.py",
        "prices gpt-5",
        "scan",
        "doctor",
        "clean",
    ]
    for command in commands:
        done, calls = internet_sockets(home, LEADLINE, *command.split())
        assert (done.returncode, calls) == (0, []), (command, done.stderr)
    for event, fields in ("SessionStart", {}), ("UserPromptSubmit", {"prompt": "Read report.pdf"}):
        line, stdin = home.hook_call(event, **fields)
        done, calls = internet_sockets(home, "env", f"CLAUDE_PLUGIN_ROOT={ROOT}", "sh", "-c", line, stdin=stdin)
        assert (done.returncode, calls) == (0, []), event
    assert ".md" in done.stdout
