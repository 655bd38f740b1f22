"""Each sample is code in which a line that gives a call its model ends with `⇒ model cap`.

The cap is a number, `none`, or `unknown` with the numbers that it may be. No other line may be reported.
"""

import random
import re
from pathlib import Path

import pytest

from bridge.scan import search
from bridge.scan.calls.sites import Role
from bridge.scan.scanner import Scanner
from bridge.scan.syntax.languages import language_of

pytestmark = pytest.mark.libraries


def samples():
    for path in sorted(Path(__file__).with_name("samples").iterdir()):
        _, *pieces = re.split(r"^=== (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for title, marked in zip(pieces[::2], pieces[1::2]):
            lines = [line.split("⇒") for line in marked.splitlines()]
            expected = [(number, mark.strip()) for number, line in enumerate(lines, 1) for mark in line[1:]]
            yield pytest.param(title, "\n".join(line[0].rstrip() for line in lines) + "\n", expected, id=title)


def described(site):
    limits = [str(limit.tokens) for limit in site.cap.limits] if site.cap else ["none"]
    return " ".join([site.model, *["unknown"] * bool(site.cap and site.cap.doubt), *limits])


def scan(name, content):
    scanned = Scanner().scan(name, content, language_of(name))
    return [(site.span.start.line, described(site)) for site in scanned.sites if site.role is Role.CALL], scanned.gap


@pytest.mark.parametrize(("name", "code", "expected"), list(samples()))
def test_each_call_gets_its_own_cap(name, code, expected):
    assert scan(name, code.encode()) == (expected, None)


@pytest.mark.parametrize(("name", "code", "expected"), list(samples()))
def test_a_file_saved_on_windows_and_met_in_a_folder_reads_the_same(name, code, expected, tmp_path):
    (tmp_path / name.upper()).write_bytes(code.rstrip().replace("\n", "\r\n").encode("utf-8-sig"))
    found = [site for file in search.scan([str(tmp_path)]) for site in file.sites if site.role is Role.CALL]
    assert [(site.span.start.line, described(site)) for site in found] == expected


@pytest.mark.parametrize(("name", "code", "expected"), list(samples()))
def test_half_typed_code_gives_only_places_that_exist(name, code, expected):
    chance = random.Random(name)
    for _ in range(15):
        start = chance.randrange(len(code))
        broken = code[:start] + chance.choice(["", "(", "}", '"', ",", "="]) + code[start + chance.randrange(30) :]
        found, _ = scan(name, broken.encode())
        assert all(1 <= line <= broken.count("\n") + 1 for line, _ in found)
