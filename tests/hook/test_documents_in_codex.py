"""The document hooks inside the real Codex, under its real sandbox."""

import json
import re
import shutil

import pytest

from bridge.hosts.codex.permissions import Profile, rollout_of
from tests.documents.samples import pdf
from tests.hook.conversations import WORDS, markdown_anywhere, paths_in, save
from tests.rig import Tool, copy_product

DENYING = """
[permissions.p]
extends = ":workspace"
[permissions.p.filesystem]
":slash_tmp" = "read"
"~/private" = "deny"
"~/private/open" = "write"
"~/private/open/kept" = "read"
"~/private/shown" = "read"
[permissions.p.filesystem.":workspace_roots"]
"**/*.private.pdf" = "deny"
"*.{top,x}" = "deny"
"shut" = "deny"
"shut/shown" = "read"
"""
NARROW = """
[permissions.p.filesystem]
":minimal" = "read"
":workspace_roots" = "read"
"""


def use_profile(home, profile):
    for folder in home.path / "private/open/kept", home.path / "private/shown", home.project / "shut/shown":
        folder.mkdir(parents=True, exist_ok=True)
    config = home.path / ".codex/config.toml"
    config.write_text(f'default_permissions = "p"\n{config.read_text()}{profile}')


def turn(home, text, *flags, calls=()):
    home.openai.script(*calls)
    done = home.codex_exec(text, *flags)
    assert done.returncode == 0, done.stderr
    return json.dumps(home.openai.requests[-1]["input"])


def shell(command):
    return Tool("exec_command", cmd=command, yield_time_ms=60_000)


def test_the_profile_means_what_it_does_to_the_sandbox(home, monkeypatch):
    use_profile(home, DENYING)
    names = ["home/private/a", "home/private/open/a", "home/a.private.pdf", "project/a.private.pdf", "project/a.pdf"]
    names += ["project/d/e/a.private.pdf", "project/a.top", "project/d/a.top", "project/shut/a", "project/shutter"]
    names += ["home/private/shown/a", "home/private/open/kept/a", "project/shut/shown/a"]
    paths = [save(home.root / name, b"text") for name in names]
    (link := home.project / "link").symlink_to("a.private.pdf")
    home.openai.script(shell(f'for f in {" ".join(map(str, [*paths, link]))}; do grep -q text $f && echo "<$f>"; done'))
    thread = home.codex_exec("Go.").session_id
    readable = re.findall(r"<(/[^>]+)>", json.dumps(home.openai.requests[-1]["input"][-1]))
    monkeypatch.setenv("CODEX_HOME", str(home.path / ".codex"))
    profile = Profile(rollout_of(thread))
    assert [str(path) for path in (*paths, link) if not profile.refusal(path)] == readable
    assert len(readable) == 6


@pytest.mark.parametrize("as_imported", [False, True])
def test_a_denied_file_is_not_converted_and_the_others_are(home, as_imported):
    product = copy_product(home.root / "plugin")
    if as_imported:  # Codex then loads the hooks that are written for Claude Code
        shutil.rmtree(product / ".codex-plugin")
        hooks = product / "hooks/hooks.json"
        hooks.write_text(json.dumps({"hooks": json.loads(hooks.read_text())["hooks"]}))
    home.install_in_codex(product)
    use_profile(home, DENYING)
    save(home.project / "pay.private.pdf", pdf.memo("The vault code is 4711."))
    save(home.project / "a.pdf")
    sent = turn(home, "Compare a.pdf and pay.private.pdf")
    assert "because of the permission rules" in sent
    assert WORDS in paths_in(sent)[0].read_text()
    assert markdown_anywhere(home, "4711") == []


def test_a_profile_that_is_unknown_or_hides_the_result_is_told(home):
    home.install_in_codex()
    save(home.project / "a.pdf")
    assert "because of the permission rules" in turn(home, "See a.pdf", "--ephemeral")
    assert markdown_anywhere(home) == []
    use_profile(home, NARROW)
    assert "because of the permission rules" in turn(home, "See a.pdf")


def test_with_no_right_to_write_the_model_converts_and_sees_any_page(home, product):
    home.install_in_codex()
    home.env["CLAUDECODE"] = "1"  # as when Claude Code has opened Codex
    save(home.project / "my papers/long.pdf", pdf.report(12))
    home.openai.script(shell(f'"{product}/scripts/leadline" convert "my papers"'))
    thread = home.codex_exec("Look around.", "--sandbox=read-only").session_id
    (markdown,) = re.findall(r"/[\w/.-]+/document\.md", json.dumps(home.openai.requests[-1]["input"][-1]))
    picture = markdown.replace("document.md", "page-9.png")
    calls = shell(f"cat {markdown}"), Tool("view_image", path=picture)
    sent = turn(home, "Go on.", "--sandbox=read-only", "resume", thread, calls=calls)
    assert "Section 12" in sent
    assert "iVBORw0KGgo" in sent  # how a PNG starts


def test_without_its_hooks_convert_works_in_the_temporary_folder(home, product):
    save(home.project / "a.pdf")
    convert = shell(f"{product}/scripts/leadline convert a.pdf -o -")
    assert WORDS in turn(home, "Go.", "--sandbox=workspace-write", calls=[convert])
    assert all(path.is_relative_to(home.env["TMPDIR"]) for path in markdown_anywhere(home))
