import json
import random
import subprocess

import pytest

from bridge.hosts import patterns
from bridge.hosts.claude.permissions import command_line, scopes
from bridge.hosts.claude.permissions.policy import Policy


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(scopes, "MANAGED_FOLDER", str(tmp_path / "managed"))
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def save(path, **permissions):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"permissions": permissions}))


def policy(project, *words, mode="default"):
    return Policy(str(project), str(project), command_line.parse(list(map(str, words))), mode)


@pytest.mark.parametrize("kind", ["deny", "ask"])
@pytest.mark.parametrize(
    "place",
    [
        "project/.claude/settings.json",
        "project/.claude/settings.local.json",
        "config/settings.json",
        "config/remote-settings.json",
        "managed/managed-settings.json",
        "managed/managed-settings.d/10-legal.json",
    ],
)
def test_a_rule_in_any_scope_refuses_and_is_named(project, monkeypatch, place, kind):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project.parent / "config"))
    save(project.parent / place, **{kind: ["Bash(rm *)", "Read(secret.pdf)"]})
    refusal = policy(project).refusal(project / "secret.pdf")
    assert refusal == f"It is under the {kind} rule Read(secret.pdf) in {project.parent / place}."
    assert policy(project).refusal(project / "open.pdf") is None


def test_local_settings_of_the_main_checkout_reach_into_a_worktree(project):
    git = ["git", "-C", project, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in ["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", "../tree"]:
        subprocess.run([*git, *words], check=True, capture_output=True)
    save(project / ".claude/settings.local.json", deny=["Read(a.pdf)"])
    (inside := project.parent / "tree/sub").mkdir()
    assert policy(inside).refusal(inside / "a.pdf")


@pytest.mark.parametrize(
    "words",
    [
        ["--disallowedTools", "Read(a b.pdf)"],
        ["--disallowed-tools=Edit,Read(*.pdf)"],
        ["-p", "--disallowedTools", "Bash(git push, now)", "WebFetch Read", "--verbose"],
        ["--disallowedTools", "Read(*.pdf)", "--disallowedTools", "Edit"],
        ["--settings", '{"permissions": {"ask": ["Read(/a b.pdf)"]}}'],
        ["--managed-settings", '{"permissions": {"deny": ["Read(*.pdf)"]}}'],
        ["--settings=../rules.json"],
        ["--tools", "Bash,Edit"],
        ["--tools", ""],
    ],
)
def test_the_hosts_command_line_refuses(project, words):
    save(project.parent / "rules.json", deny=["Read(/project/*.pdf)"])
    assert policy(project, *words).refusal(project / "a b.pdf")


@pytest.mark.parametrize(
    "words", [["--disallowedTools", "Edit", "--model", "Read"], ["--tools", "default"], ["--", "--tools", "Bash"]]
)
def test_other_words_on_the_command_line_refuse_nothing(project, words):
    assert policy(project, *words).refusal(project / "a.pdf") is None


@pytest.mark.parametrize(
    "content",
    [
        '{"permissions": {"deny": ["Read(a.pdf)"],}}',
        '{"permissions": {// "ask": ["Read(b.pdf)"]\n "deny": [/* "Read" */ "Read(//**/a.pdf)"], "allow": ["Read",]}}',
        '{"permissions": {"deny": ["Read(\\u0061.pdf)"',
        '{"permissions": {"deny": "Read(a.pdf)"}}',
        '{"permissions": {"deny": ["Read(a.pdf", "Read()", {"tool": "Read"}]}}',
        '{"permissions": {"ask": ["Read(a:*)"]}}',
        '{"permissions": {"deny": ["Read(a.[[:alpha:]]df)"]}}',
    ],
)
def test_a_rule_in_doubt_withholds_only_the_files_that_it_could_mean(project, content):
    save(settings := project / ".claude/settings.json")
    settings.write_text(content)
    assert str(settings) in policy(project).refusal(project / "a.pdf")
    assert policy(project).refusal(project / "b.pdf") is None
    assert not policy(project).needs_no_prompt(project.parent / "b.pdf")


@pytest.mark.parametrize("content", ['{"permissions": ["Read"]}', "[]", "{", "[" * 9999], ids=range(4))
def test_settings_that_hold_no_rule_stop_nothing(project, content):
    save(settings := project / ".claude/settings.json")
    settings.write_text(content)
    assert policy(project).refusal(project / "a.pdf") is None


def test_a_settings_flag_that_names_no_file_leaves_the_rules_in_doubt(project):
    assert "/dev/fd/63" in policy(project, "--settings", "/dev/fd/63").doubt
    assert not policy(project).doubt


@pytest.mark.parametrize(
    ("rule", "inside", "covered"),
    [
        ("*.xlsx", "deep/Pay.XLSX", True),
        ("//**/*.xlsx", "pay.xlsx", True),
        ("/docs/*.xlsx", "pay.xlsx", True),
        ("/docs/*.xlsx", "deep/pay.xlsx", False),
        ("/other/*.xlsx", "pay.xlsx", False),
        ("secrets/**", "a\\secrets\\b.pdf", True),
        ("*.xlsx", "pay.pdf", False),
    ],
)
def test_a_file_in_an_archive_is_judged_as_if_it_were_unpacked_beside_it(project, rule, inside, covered):
    made = policy(project, "--disallowedTools", f"Read({rule})")
    assert patterns.covers(made.refused_inside(project / "docs/all.zip"), inside) == covered
    assert bool(made.refusal(project / "docs" / inside.replace("\\", "/"))) == covered


def test_trust_in_a_repository_reaches_its_subfolders(project, scratch_state):
    (project / ".git").mkdir()
    (project / ".git/HEAD").touch()
    save(project / "sub/.claude/settings.json", additionalDirectories=[str(project.parent / "one")])
    trust = {"projects": {str(project): {"hasTrustDialogAccepted": True}}}
    (scratch_state / ".claude.json").write_text(json.dumps(trust))
    assert policy(project / "sub").needs_no_prompt(project.parent / "one/a.pdf")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_on_windows_are_read(project, encoding):
    save(settings := project / ".claude/settings.json")
    settings.write_text('{\r\n"permissions": {"deny": ["Read(docs\\\\été.pdf)"]}}\r\n', encoding=encoding)
    assert policy(project).refusal(project / "docs/e\u0301te\u0301.pdf")


def test_an_empty_file_and_malformed_rules_for_other_tools_stop_nothing(project):
    save(project / ".claude/settings.json", deny=["Bash(rm", "mcp__x", "ReadMcpResourceTool", "Edit(*.pdf)"])
    (project / ".claude/settings.local.json").write_text("\n")
    assert policy(project).refusal(project / "a.pdf") is None


def test_a_relative_rule_covers_a_folder_that_may_have_been_added_in_the_conversation(project):
    save(project / ".claude/settings.json", deny=["Read(tax/2024/**)"])
    assert policy(project).refusal(project.parent / "other/tax/2024/a.pdf")


def test_a_projects_settings_grant_nothing_until_it_is_trusted(project, scratch_state):
    save(project / ".claude/settings.json", additionalDirectories=["../one"], allow=[f"Read(/{project.parent}/two/**)"])
    outside = [project.parent / "one/a.pdf", project.parent / "two/a.pdf"]
    assert not any(map(policy(project).needs_no_prompt, outside))
    trust = {"projects": {str(project): {"hasTrustDialogAccepted": True}}}
    (scratch_state / ".claude.json").write_text(json.dumps(trust))
    assert all(map(policy(project).needs_no_prompt, outside))
    assert not any(map(policy(project, "--setting-sources", "user").needs_no_prompt, outside))


def test_a_managed_policy_can_void_every_other_grant(project):
    outside = project.parent / "a.pdf"
    assert policy(project, "--allowedTools", "Read").needs_no_prompt(outside)
    save(managed := project.parent / "managed/managed-settings.json")
    managed.write_text('{"allowManagedPermissionRulesOnly": true}')
    assert not policy(project, "--allowedTools", "Read").needs_no_prompt(outside)


def test_bypassing_permissions_frees_any_file_but_a_denied_one(project):
    bypassing = policy(project, "--disallowedTools", "Read(b.pdf)", mode="bypassPermissions")
    assert bypassing.needs_no_prompt(project.parent / "a.pdf")
    assert bypassing.refusal(project / "b.pdf")


@pytest.mark.parametrize("rule", ["Read", "Read(*)", "*", "Re*", "read(a.pdf)", " Read (a.pdf) "])
def test_a_rule_that_may_mean_read_refuses(project, rule):
    save(project / ".claude/settings.json", deny=[rule])
    assert policy(project).refusal(project / "a.pdf")


def test_a_star_is_read_as_the_host_does_when_it_is_escaped_or_alone(project):
    assert policy(project, "--disallowedTools", r"Read(a\*)").refusal(project / "a b.pdf")
    assert not policy(project, "--allowedTools", "Read(*)").needs_no_prompt(project.parent / "a.pdf")


def test_a_folder_beside_the_project_with_a_longer_name_is_outside(project):
    assert not policy(project).needs_no_prompt(project.with_name("project-2") / "a.pdf")


def test_no_rule_raises_anything_but_a_refusal(project):
    pieces = [*"()[]!^-*?/\\.~:, a\0\né", "**", "Read(", "Read", "//", "z-a", "C:/", "a.pdf", "*a" * 20]
    chance = random.Random(3)
    for _ in range(3000):
        rule = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        rule = chance.choice([rule, f"Read({rule})"])
        settings = json.dumps({"permissions": {chance.choice(["deny", "allow"]): [rule]}})
        made = policy(project, "--settings", settings, "--allowedTools", rule)
        for path in project / "a.pdf", project.parent / ("a" * 60 + ".pdf"):
            assert made.refusal(path) is None or rule in made.refusal(path)
            assert made.needs_no_prompt(path) in (True, False)
