"""What becomes of a conversation's documents after the prompt that named them."""

import io
import json
import os
import zipfile

import pytest

from tests.documents.faults import prompt, until
from tests.documents.samples import pdf
from tests.hook.conversations import WORDS, markdown_anywhere, paths_in, rules, save, then_read
from tests.rig import ROOT, Tool
from tests.rig.home import API_KEY
from tests.rig.terminal import Terminal

NEW = "The harbour dues fall in April."


def archive(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as made:
        for name, content in files.items():
            made.writestr(name, content)
    return packed.getvalue()


def decision(home, path, **fields):
    output = home.hook("PreToolUse", tool_input={"file_path": path}, **fields).get("hookSpecificOutput", {})
    return output.get("permissionDecision"), output.get("permissionDecisionReason", "")


def test_an_edit_is_told_once_and_a_touch_never(home):
    source = save(home.project / "a.pdf")
    (old,) = paths_in(prompt(home, ROOT, "a.pdf")[0])
    source.touch()
    assert prompt(home, ROOT, "Go on.") == ("", "")
    before = source.stat()
    os.utime(save(source, pdf.memo(NEW)), ns=(before.st_atime_ns, before.st_mtime_ns))
    to_model, to_user = prompt(home, ROOT, "I just edited it, look again.")
    assert '"a.pdf" has changed' in to_model
    assert to_user.startswith("Leadline: a.pdf (changed): text")
    assert NEW in paths_in(to_model)[0].read_text()
    assert not old.exists()
    assert prompt(home, ROOT, "Go on.") == ("", "")


def test_a_document_that_is_deleted_loses_its_copy_and_comes_back_with_the_file(home):
    source = save(home.project / "a.pdf")
    (old,) = paths_in(prompt(home, ROOT, "a.pdf")[0])
    source.unlink()
    assert "No such file" in prompt(home, ROOT, "Go on.")[0]
    assert not old.exists()
    save(source, pdf.memo(NEW))
    assert NEW in paths_in(prompt(home, ROOT, "Go on.")[0])[0].read_text()


def test_a_link_put_in_the_place_of_an_attached_file_is_not_attached(home):
    source = save(home.project / "a.pdf")
    prompt(home, ROOT, "@a.pdf")
    source.unlink()
    source.symlink_to(save(home.root / "outside/b.pdf", pdf.memo(NEW)))
    assert paths_in(prompt(home, ROOT, "Go on.")[0])[0].is_relative_to(home.env["LEADLINE_HOME"])


def test_a_new_rule_removes_every_copy_at_the_next_prompt(home):
    save(home.project / "a.pdf")
    prompt(home, ROOT, "a.pdf")
    rules(home, deny=["Read(a.pdf)"])
    assert "under the deny rule" in prompt(home, ROOT, "Go on.")[1]
    assert markdown_anywhere(home) == []


def test_a_rule_on_the_command_line_of_a_resumed_conversation_covers_the_copy(home, ask):
    save(home.project / "a.pdf")
    assert WORDS not in then_read(ask, ask("See a.pdf"), "--disallowedTools=Read(a.pdf)")
    assert markdown_anywhere(home) == []


def test_a_copy_is_checked_as_it_is_read_in_the_middle_of_a_turn_or_after_a_fork(home):
    source = save(home.project / "a.pdf")
    (old,) = paths_in(prompt(home, ROOT, "a.pdf")[0])
    assert decision(home, old)[0] is None
    assert "/fork/" in decision(home, old, session_id="fork")[1]
    save(source, pdf.memo(NEW))
    verdict, reason = decision(home, old, agent_id="helper")
    assert verdict == "deny"
    assert decision(home, new := paths_in(reason)[0], agent_id="helper")[0] is None
    assert NEW in new.read_text()
    assert "has changed" in prompt(home, ROOT, "Go on.")[0]
    rules(home, deny=["Read(a.pdf)"])
    assert decision(home, new)[0] == "deny"


def test_a_denied_kind_of_file_is_left_out_of_an_archive_also_when_the_rule_comes_later(home):
    save(home.project / "all.zip", archive({"in/memo.pdf": pdf.memo(WORDS), "notes.txt": NEW}))
    assert WORDS in paths_in(prompt(home, ROOT, "all.zip")[0])[0].read_text()
    rules(home, deny=["Read(**/*.pdf)"])
    assert NEW in paths_in(prompt(home, ROOT, "Go on.")[0])[0].read_text()
    assert markdown_anywhere(home) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Compare papers/*.pdf.", ["a.pdf"]),
        ("Compare `papers/**/*.pdf`", ["a.pdf", "b.pdf"]),
        ("What is in @papers?", ["a.pdf", "b.pdf"]),
        ('See @"papers/old ones"', ["b.pdf"]),
        ("See @papers/*", ["a.pdf"]),
        ("The papers are @home, or @...", []),
    ],
)
def test_a_pattern_or_a_folder_after_an_at_sign_names_its_documents(home, text, found):
    for name in "papers/a.pdf", "papers/old ones/b.pdf", "papers/.hidden/c.pdf", "d.pdf":
        save(home.project / name)
    assert [line.split(":")[1].rpartition("/")[2] for line in prompt(home, ROOT, text)[1].splitlines()] == found


def test_pointers_come_back_after_a_compaction_and_reach_a_subagent(home, ask):
    save(home.project / "scan.pdf", pdf.scan())
    ask("See scan.pdf")
    ask("/compact", "--continue")
    agent = Tool("Agent", description="Look", prompt="Your errand", subagent_type="general-purpose")
    sent = ask("Go on.", "--continue", calls=[agent])
    assert "See scan.pdf" not in sent
    assert sent.count("do not report it as empty") == 1
    first = [json.dumps(request["messages"]) for request in home.anthropic.requests]
    assert any("page-1" in each for each in first if "Your errand" in each and "Go on." not in each)


def test_the_model_is_told_what_a_slash_command_converted_even_as_the_first_prompt(home, product):
    save(home.project / "papers/a.pdf")
    with Terminal(home, "claude", f"--plugin-dir={product}") as claude:
        claude.say("/leadline:convert papers", until="Verdict")
        claude.say("What do they say?", until="OK")
    (copy,) = set(paths_in(json.dumps(home.anthropic.requests)))
    assert WORDS in copy.read_text()
    assert copy.is_relative_to(home.path / ".claude/projects")


def test_the_model_sees_any_page_with_no_prompt_also_inside_an_archive(home, ask):
    save(home.project / "all.zip", archive({"long.pdf": pdf.report(12)}))
    folder = paths_in(ask("See all.zip"))[0].parent
    reads = [Tool("Read", file_path=str(folder / name)) for name in ("page-11.png", "page-99.png")]
    sent = ask("Go on.", "--continue", calls=reads)
    assert sent.count('"type": "image"') == 1
    assert "has no picture of page 99" in sent


def test_a_long_pdf_that_the_model_opens_gets_its_pointer_once(home, ask):
    read = Tool("Read", file_path=str(save(home.project / "long.pdf", pdf.report(11))), pages="1")
    again = Tool("Read", **{**read.arguments, "pages": "2"})
    assert ask("Look around.", calls=[read, again]).count("is converted (11 pages") == 1


def test_tokens_keeps_to_the_rules_when_the_model_runs_it(home, ask, product):
    save(home.project / "secret.pdf")
    save(home.project / "secret.txt", b"4711")
    command = Tool("Bash", command=f"{product}/scripts/leadline tokens secret.pdf secret.txt")
    sent = ask("Count.", "--allowedTools=Bash", "--disallowedTools=Read(secret.*)", calls=[command])
    assert sent.count("Not counted. It is under the deny rule") == 2
    assert markdown_anywhere(home) == []


def test_the_flags_of_a_background_conversation_count(home, product):
    trusted = {"projects": {str(home.project): {"hasTrustDialogAccepted": True}}, "hasCompletedOnboarding": True}
    approved = {"customApiKeyResponses": {"approved": [API_KEY[-20:]]}}
    save(home.path / ".claude.json", json.dumps(trusted | approved).encode())
    home.anthropic.script(Tool("Read", file_path=str(save(home.project / "a.pdf"))))
    flags = f"--plugin-dir={product}", "--disallowedTools", "Read(a.pdf)", "--permission-mode=manual"
    try:
        assert home.run("claude", "--bg", *flags, "See a.pdf").returncode == 0
        until(lambda: "denied by your permission settings" in json.dumps(home.anthropic.requests))
    finally:
        home.run("claude", "daemon", "stop", "--any")
    assert "because of the permission rules" in json.dumps(home.anthropic.requests)
    assert markdown_anywhere(home) == []


def test_after_cd_the_new_folders_rules_apply_and_earlier_documents_are_found_again(home, product):
    save(home.project / "a.pdf")
    denied = save(home.root / "other/b.pdf", pdf.memo(NEW))
    save(denied.with_name(".claude") / "settings.json", b'{"permissions": {"deny": ["Read(/b.pdf)"]}}')
    with Terminal(home, "claude", f"--plugin-dir={product}") as claude:
        claude.say("See @a.pdf", until="OK")
        claude.say(f"/cd {denied.parent}", until="Yes, move here")
        claude.press("Down", "Enter")
        home.anthropic.script(Tool("Read", file_path=str(denied)), "Finished")
        assert "b.pdf was not converted" in claude.say("See b.pdf", until="Finished")
    sent = json.dumps([request for request in home.anthropic.requests if request.get("tools")][-1]["messages"])
    assert "denied by your permission settings" in sent
    assert WORDS in paths_in(sent)[-1].read_text()
    assert markdown_anywhere(home, NEW) == []


def test_a_branch_is_told_of_an_edit_too(home):
    source = save(home.project / "a.pdf")
    pointers = json.dumps(prompt(home, ROOT, "a.pdf")[0]).encode()
    branch = {"session_id": "branch", "transcript_path": save(home.path / ".claude/projects/p/branch.jsonl", pointers)}
    home.hook("SessionStart", source="fork", **branch)
    save(source, pdf.memo(NEW))
    assert "a.pdf (changed)" in home.hook("UserPromptSubmit", prompt="Look again.", **branch)["systemMessage"]
