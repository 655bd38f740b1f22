"""`leadline sync` against the real Codex."""

import json
import os
import re
from pathlib import Path

import pytest

KEY = "sk-ant-api03-" + "Ab1" * 12


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def skill(root, name, more=""):
    return write(root / name / "SKILL.md", f"---\nname: {name}\ndescription: Does {name}\n{more}---\nSteps.\n").parent


def configure(home, line):
    config = home.path / ".codex/config.toml"
    config.write_text(f"{line}\n{config.read_text()}")


def sync(home, *flags):
    result = home.leadline("sync", "--json", *flags)
    report = result.json()
    assert result.returncode == (report["outcome"] == "incomplete"), report
    return report


def results(report):
    return [(step["name"], step["action"], step["confirmed"]) for step in report["steps"]]


@pytest.fixture
def project(home):
    home.run("git", "init", "--quiet")
    return home.project


@pytest.mark.parametrize("codex", ["current", "oldest"])
def test_the_plan_changes_nothing_and_apply_reaches_codexs_model(home, project, codex):
    if codex == "oldest":
        home.env["LEADLINE_CODEX"] = str(Path(os.environ["LEADLINE_TOOLS"], "node_modules/codex-old/bin/codex.js"))
    write(home.path / ".claude/CLAUDE.md", "Claude, answer briefly.\n")
    write(project / "CLAUDE.md", "Follow @docs/style.md.\n")
    write(project / "docs/style.md", "Use tabs.\n")
    skill(home.path / ".claude/skills", "mine")
    skill(project / ".claude/skills", "ours")

    assert sync(home)["outcome"] == "planned"
    assert not any(path.exists() for path in (project / "AGENTS.md", project / ".agents", home.path / ".agents"))

    applied = [("AGENTS.md", "create", True)] * 2 + [("mine", "link", True), ("ours", "link", True)]
    assert results(sync(home, "--apply")) == applied
    assert os.readlink(project / ".agents/skills/ours") == "../../.claude/skills/ours"
    assert results(sync(home, "--apply")) == [(name, "keep", True) for name, _, _ in applied]
    home.codex_exec("Hello")
    sent = json.dumps(home.openai.requests[-1])
    assert [sent.count(words) for words in ("Claude, answer briefly.", "Use tabs.", "- mine:", "- ours:")] == [1] * 4


def test_the_imports_shared_are_those_that_claude_code_reads(home, project):
    names = "plain dot comma paren span fence indented quote part mail bold comment link item"
    for name in names.split():
        write(project / f"{name}.md", f"ZZ_{name}")
    for depth in range(1, 7):
        write(project / f"deep/{depth}.md", f"ZZ_depth{depth} @{depth + 1}.md @../plain.md")
    write(project / "a b.md", "ZZ_space")
    write(project / ".claude/CLAUDE.md", "ZZ_second")
    write(project / ".claude/rules/all.md", "ZZ_rule")
    write(project / ".claude/rules/some.md", "---\npaths:\n  - 'src/**'\n  - '*.go'\n---\nZZ_scoped")
    write(
        project / "CLAUDE.md",
        "---\nkey: ZZ_front\n---\nSee @plain.md and @dot.md. Then @comma.md, (@paren.md) `@span.md`\n"
        "```\n@fence.md\n```\n\n    @indented.md\n\n> @quote.md\n\n@part.md#one me@mail.md **@bold.md**\n\n"
        "<!-- ZZ_hidden\n@comment.md -->\n\n[@link.md](x)\n- list\n    - @item.md\n\n@a\\ b.md @deep/1.md\n",
    )
    home.claude("Hello")
    sync(home, "--apply")
    block = (project / "AGENTS.md").read_text()
    assert re.findall(r"ZZ_\w+", block) == re.findall(r"ZZ_\w+", json.dumps(home.anthropic.requests[-1]))
    assert "files that match src/**, *.go, read and follow `.claude/rules/some.md`" in block


def test_private_instructions_and_credentials_stay_out_of_a_file_that_may_be_committed(home, project):
    write(project / ".gitignore", "notes/\n")
    for private in "notes/mine.md", "CLAUDE.local.md", ".env", "../home/private.md":
        write(project / private, "PRIVATE")
    (project / "linked.md").symlink_to(home.path / "private.md")
    write(project / "CLAUDE.md", f"Key: {KEY}\n@notes/mine.md @~/private.md @.env @linked.md @.git/config @gone.md\n")
    (step,) = sync(home, "--apply")["steps"]
    block = (project / "AGENTS.md").read_text()
    assert not any(secret in block for secret in ("PRIVATE", KEY, "repositoryformatversion"))
    assert step["confirmed"]
    for named in "1 credential", "notes/mine.md", "~/private.md", ".env", "CLAUDE.local.md", "gone.md":
        assert named in " ".join(step["notes"])


def test_an_ignored_claude_md_is_shared_only_into_an_ignored_agents_md(home, project):
    write(project / "CLAUDE.md", "PRIVATE")
    write(project / ".git/info/exclude", "CLAUDE.md\n")
    assert results(sync(home, "--apply")) == [("AGENTS.md", "skip", None)]
    write(project / ".git/info/exclude", "CLAUDE.md\nAGENTS.md\n")
    assert results(sync(home, "--apply")) == [("AGENTS.md", "create", True)]


def test_personal_instructions_stay_out_of_a_codex_home_that_is_a_repository(home):
    write(home.path / ".claude/CLAUDE.md", "PRIVATE")
    home.run("git", "init", "--quiet", str(home.path / ".codex"))
    assert results(sync(home, "--apply")) == [("AGENTS.md", "skip", None)]


def test_the_home_folder_is_no_project(home):
    write(home.path / ".claude/CLAUDE.md", "Mine.")
    home.project = home.path
    assert [step["target"] for step in sync(home, "--apply")["steps"]] == [str(home.path / ".codex/AGENTS.md")]


def test_the_users_text_survives_a_block_that_comes_changes_and_goes(home, project):
    own = b"\xef\xbb\xbf# Caf\xe9\r\nMine.\r\n"
    agents = write(project / "AGENTS.md", own)
    agents.chmod(0o664)
    for text in "\ufeffFirst.\r\n", "Second.\n":
        write(project / "CLAUDE.md", text)
        assert results(sync(home, "--apply")) == [("AGENTS.md", "update", True)]
    content = agents.read_bytes()
    assert content.startswith(own) and b"First" not in content and content.count(b"\n") == content.count(b"\r\n")
    (project / "CLAUDE.md").unlink()
    sync(home, "--apply")
    assert (agents.read_bytes(), agents.stat().st_mode & 0o777) == (own, 0o664)


def test_an_edited_block_is_not_overwritten(home, project):
    write(project / "CLAUDE.md", "First.")
    sync(home, "--apply")
    edited = (project / "AGENTS.md").read_text().replace("First.", "My edit.")
    write(project / "AGENTS.md", edited)
    assert results(sync(home, "--apply")) == [("AGENTS.md", "blocked", None)]
    assert (project / "AGENTS.md").read_text() == edited


def test_a_file_that_does_not_fit_under_the_cut_is_pointed_to(home, project):
    write(project / "CLAUDE.md", "@big.md @small.md")
    write(project / "big.md", "Big. " * 3000)
    write(project / "small.md", "Small.")
    write(project / "app/AGENTS.md", "Own. " * 4000 + "THE END")
    home.project = project / "app"
    assert results(sync(home, "--apply")) == [("AGENTS.md", "create", True)]
    block = (project / "AGENTS.md").read_text()
    assert "read and follow `big.md`" in block and "Small." in block
    assert "THE END" in home.run("codex", "debug", "prompt-input").stdout

    configure(home, "project_doc_max_bytes = 65536")
    assert results(sync(home, "--apply")) == [("AGENTS.md", "update", True)]
    assert "Big. Big." in (project / "AGENTS.md").read_text()


def test_a_claude_md_that_only_stands_for_agents_md_needs_no_block(home, project):
    write(project / "AGENTS.md", "Shared.\n")
    write(project / "CLAUDE.md", "@AGENTS.md\n")
    assert results(sync(home, "--apply")) == [("AGENTS.md", "keep", True)]
    (project / "CLAUDE.md").unlink()
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert results(sync(home, "--apply")) == [("AGENTS.md", "keep", True)]
    assert (project / "AGENTS.md").read_text() == "Shared.\n"


@pytest.mark.parametrize("obstacle", ["link", "override", "fallback", "full"])
def test_an_agents_md_that_cannot_take_the_block_is_left_alone(home, project, obstacle):
    write(project / "CLAUDE.md", "Ours.")
    name = {"link": "other.md", "override": "AGENTS.override.md", "fallback": "TEAM.md", "full": "AGENTS.md"}[obstacle]
    theirs = write(project / name, "x" * 32_700)
    configure(home, 'project_doc_fallback_filenames = ["TEAM.md"]')
    if obstacle == "link":
        (project / "AGENTS.md").symlink_to(name)
    assert results(sync(home, "--apply")) == [("AGENTS.md", "blocked", None)]
    assert theirs.read_text() == "x" * 32_700


def test_what_codex_does_not_show_is_not_reported_as_shared(home, project):
    write(project / "CLAUDE.md", "Ours.")
    configure(home, f'projects."{project}".trust_level = "untrusted"')
    result = home.leadline("sync", "--apply")
    assert result.returncode == 1
    assert result.stdout.startswith("not seen") and "shows that Codex has" not in result.stdout


def test_skills_that_clash_or_are_not_for_the_model_are_named_and_left(home, project):
    for root in ".claude", ".codex", ".agents":
        skill(home.path / root / "skills", "copied")
    skill(home.path / ".claude/skills", "deploy", "disable-model-invocation: true\n")
    write(home.path / ".claude/skills/bare/SKILL.md", "No front matter.")
    skill(home.path / ".claude/skills", "taken")
    theirs = write(home.path / ".agents/skills/taken/notes.txt", "Theirs.")
    report = sync(home, "--apply")
    assert [action for _, action, _ in results(report)] == ["skip", "skip", "skip", "blocked"]
    assert sorted(report["listed_twice"]["copied"]) == [
        f"{home.path}/{root}/skills/copied" for root in (".agents", ".codex")
    ]
    assert theirs.read_text() == "Theirs."


def test_only_our_own_links_are_removed_with_their_skill(home):
    source = skill(home.path / ".claude/skills", "gone")
    sync(home, "--apply")
    (home.path / ".agents/skills/theirs").symlink_to(home.path / ".claude/skills/theirs")
    source.rename(home.path / "elsewhere")
    assert results(sync(home, "--apply")) == [("gone", "remove", None)]
    assert os.listdir(home.path / ".agents/skills") == ["theirs"]


def test_the_slash_command_shows_the_plan_and_its_lines(home, project):
    write(project / "CLAUDE.md", "Use \x1b[31mtabs.")
    reply = home.hook("UserPromptExpansion", command_name="leadline:sync", command_args="--diff")["reason"]
    assert "create    AGENTS.md from CLAUDE.md" in reply and "--apply" in reply
    assert "+Use \ufffd[31mtabs." in reply


def test_codex_gets_nothing_that_claude_codes_settings_keep_from_its_own_model(home, project):
    write(project / "CLAUDE.md", "FACT_SHARED\n@pay.md\n")
    for name in "pay.md", ".claude/rules/old.md", ".claude/rules/older.md", ".claude/rules/kept.md":
        write(project / name, f"FACT_{Path(name).stem.upper()}\n")
    for name in "fact-on", "fact-off", "fact-mine", "fact-denied":
        skill(project / ".claude/skills", name)
    sync(home, "--apply")
    settings = {
        "permissions": {"deny": ["Read(./pay.md)", "Skill(fact-denied)"]},
        "claudeMdExcludes": ["**/rules/{old,older}.md", "kept.md"],
        "skillOverrides": {"fact-off": "off", "fact-mine": "user-invocable-only", "fact-on": "on"},
    }
    write(project / ".claude/settings.json", json.dumps(settings))
    assert "Left out pay.md: it is under the deny rule Read(./pay.md)" in json.dumps(sync(home, "--apply"))
    home.claude("Hello.")
    home.codex_exec("Hello.")
    claude, codex = (
        set(re.findall(r"FACT_\w+|fact-\w+", json.dumps(each.requests))) for each in (home.anthropic, home.openai)
    )
    assert codex == {"FACT_SHARED", "FACT_KEPT", "fact-on"}
    assert claude - {"fact-denied"} == codex  # Claude Code lists a denied skill, and refuses to start it
