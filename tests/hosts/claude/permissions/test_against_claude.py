"""Asks the real Claude Code to Read files under a set of rules, and compares its answers with ours."""

import json
import os
import random

import pytest

from bridge.hosts.claude.permissions import command_line
from bridge.hosts.claude.permissions.policy import Policy
from tests.rig import Tool

SEEDS = range(int(os.environ.get("RULE_SEEDS", "4")))


@pytest.fixture
def compare(home, monkeypatch):
    """Gives two lists, the host's and ours, of "refused", "asks" or "reads" for each path below the rig's root."""
    monkeypatch.setenv("HOME", str(home.path))

    def both(names, settings=None, flags=()):
        for place, permissions in (settings or {}).items():
            write(home.root / place, json.dumps({"permissions": permissions}))
        paths = [write(home.root / name) for name in names]
        home.anthropic.script(*(Tool("Read", file_path=str(path)) for path in paths))
        home.run("claude", "-p", "--permission-mode=manual", *flags, stdin="Go.")
        blocks = [block for message in home.anthropic.requests[-1]["messages"] for block in message["content"]]
        results = [block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]
        assert len(results) == len(paths)
        policy = Policy(str(home.project), str(home.project), command_line.parse(flags))
        ours = ["refused" if policy.refusal(p) else "reads" if policy.needs_no_prompt(p) else "asks" for p in paths]
        return dict(zip(names, map(outcome, results))), dict(zip(names, ours))

    return both


def write(path, content="text"):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return path


def outcome(result):
    if not result.get("is_error"):
        return "reads"
    return "asks" if "haven't granted" in str(result["content"]) else "refused"


def test_patterns_mean_what_they_do_to_the_host(compare):
    patterns = ["./a", "B", "sec/**", "d/e/**", "n/*.t", "!n/open.t", "c{1,2}", "c(1)", "#h", "s p", "[xy]z", "/top/**"]
    patterns += ["**/*.key", "q?", "only/", "m/**/z", "closed/**", "!closed/open"]
    names = [
        "a",
        "sub/a",
        "b",
        "ab",
        "sec/x",
        "sub/sec/x",
        "d/e/f",
        "sub/d/e/f",
        "n/open.t",
        "n/shut.t",
        "c{1,2}",
        "c1",
    ]
    names += ["c(1)", "#h", "s p", "xz", "top/x", "sub/top/x", "k/k.key", "q1", "q12", "only", "sub/only/x", "m/z"]
    names += ["m/1/2/z", "closed/open", "edit/x"]
    deny = [*(f"Read({pattern})" for pattern in patterns), "Edit(edit/**)"]
    theirs, ours = compare([f"project/{name}" for name in names], {"project/.claude/settings.json": {"deny": deny}})
    assert ours == theirs
    assert set(theirs.values()) == {"reads", "refused"}


def test_each_scope_anchors_its_rules_where_the_host_does(home, compare):
    settings = {
        "home/.claude/settings.json": {"deny": ["Read(/u)", "Read(~/h)", f"Read(/{home.root}/out/abs)"]},
        "project/.claude/settings.local.json": {"deny": ["Read(/l)"]},
        "config/flag.json": {"deny": ["Read(/f)"]},
    }
    flags = ["--settings", "../config/flag.json", "--disallowedTools", "Bash(a b),Read(/c) Edit", "Read(d)"]
    names = [f"project/{name}" for name in "ulfcdh"] + ["home/.claude/u", "home/h", "config/f", "out/abs", "out/x"]
    theirs, ours = compare(names, settings, flags)
    assert ours == theirs
    assert set(theirs.values()) == {"reads", "refused", "asks"}


def test_links_are_judged_at_every_step(home, compare):
    for name in "project/secret/x", "project/free", "project/target/x", "out/x":
        write(home.root / name)
    links = {"project/to-secret": "secret/x", "project/denied": "free", "project/chain": "denied"}
    links |= {"project/to-out": "../out/x", "out/to-in": "../project/free", "project/fine": "free"}
    for name, target in {**links, "alias": "project/target", "project/folder": "secret"}.items():
        (home.root / name).symlink_to(target)
    deny = ["Read(secret/**)", "Read(denied)", f"Read(/{home.root}/alias/**)"]
    names = [*links, "project/free", "project/target/x", "project/folder/x"]
    theirs, ours = compare(names, {"project/.claude/settings.json": {"deny": deny}})
    assert ours == theirs


def test_grants_reach_as_far_as_the_hosts(home, compare):
    settings = {
        "home/.claude/settings.json": {"allow": ["Read(~/docs/**)", "Read(*.t)"], "additionalDirectories": ["../more"]},
        "project/.claude/settings.json": {"allow": ["Read(~/untrusted/**)"], "deny": ["Read(shut)"]},
    }
    flags = ["--add-dir", "../added", "--allowedTools", f"Read(/{home.root}/out/*.ok)"]
    names = [
        "home/docs/a/b",
        "home/docs2/a",
        "home/untrusted/a",
        "more/a",
        "added/a",
        "added/shut",
        "out/a.ok",
        "out/a.t",
    ]
    theirs, ours = compare(names, settings, flags)
    assert ours == theirs


@pytest.mark.parametrize(
    ("permissions", "flags"), [({"blockReadsOutsideWorkingDirectories": True}, []), ({}, ["--restricted"])]
)
def test_a_confined_host_reads_nothing_outside(compare, permissions, flags):
    theirs, ours = compare(["project/a", "out/a"], {"home/.claude/settings.json": permissions}, flags)
    assert ours == theirs == {"project/a": "reads", "out/a": "refused"}


@pytest.mark.parametrize("flags", [["--setting-sources", "local,user"], ["--setting-sources="], ["--restricted"]])
def test_a_scope_that_is_switched_off_restricts_nothing(compare, flags):
    places = "home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"
    settings = {place: {"deny": [f"Read({name})"]} for place, name in zip(places, "upl")}
    theirs, ours = compare([f"project/{name}" for name in "upl"], settings, flags)
    assert ours == theirs
    assert theirs["project/p"] == "reads"


def test_settings_that_the_host_skips_stop_only_what_they_name(home, compare):
    write(home.project / ".claude/settings.local.json", '{"permissions": {"deny": ["Read(comma)",]}} // mine')
    settings = {"project/.claude/settings.json": {"deny": ["Read(.env:*)", "Read(open", "Read()", "Read(sound)"]}}
    theirs, ours = compare([f"project/{name}" for name in (".env.x", "open", "comma", "sound", "other")], settings)
    assert list(theirs.values()) == ["reads", "reads", "reads", "refused", "reads"]
    assert list(ours.values()) == ["refused", "refused", "refused", "refused", "reads"]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_rules_never_give_more_than_the_host_does(home, compare, seed):
    chance = random.Random(seed)
    steps = ["a", "B", "a b", "a.x", "[a]", "(a)", "!a", "é", "a*"]
    wild = [*steps, "*", "**", "?", "*.x", "[a-c]", "[!a]", "[^a]", "\\[a\\]", "\\(a\\)", "a\\ b", "b", "a\\*", "a**"]

    def rule(*starts):
        path = "/".join(chance.choices(wild, k=chance.choice([1, 2, 2, 3])))
        return f"Read({chance.choice(starts)}{path}{chance.choice(['', '', '', '/', '/**'])})"

    outside = f"/{home.root}/out/"
    deny = [rule("", "", "./", "/", "!", "!", outside) for _ in range(5)]
    allow = [rule(outside, outside, "", "~/") for _ in range(6)]
    tops = "project", "project", "out"
    names = {f"{chance.choice(tops)}/{'/'.join(chance.choices(steps, k=chance.randint(1, 3)))}" for _ in range(70)}
    names = sorted(name for name in names if not any(other.startswith(name + "/") for other in names))
    settings = {"project/.claude/settings.json": {"deny": deny}, "home/.claude/settings.json": {"allow": allow}}
    theirs, ours = compare(names, settings)
    order = ["refused", "asks", "reads"]
    wider = {name: theirs[name] for name in names if order.index(ours[name]) > order.index(theirs[name])}
    assert not wider, f"{wider} under {deny} and {allow}"
