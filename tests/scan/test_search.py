import subprocess
from pathlib import Path

import pytest

from bridge.scan import search
from bridge.scan.calls.sites import Role
from bridge.scan.scanner import LARGEST

pytestmark = pytest.mark.libraries

CALL = 'create(model="gpt-5", max_tokens=5)\n'


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def sites(*paths):
    return [(file.path, site) for file in search.scan(paths or [""]) for site in file.sites if site.role is Role.CALL]


@pytest.mark.parametrize("top", ["", "src"])
def test_the_files_scanned_are_those_that_git_would_track(top):
    names = "a build/b src/build/c src/d src/d.gen src/keep.gen src/deep/e src/deep/f src/own top src/top"
    write({f"{name}.py": CALL for name in names.split()})
    write({".gitignore": "\ufeffbuild/\r\n*.gen.py\r\n/top.py\r\n!\r\n", ".git/info/exclude": "own.py\n"})
    write({"src/.gitignore": "!keep.gen.py\ndeep/*\n!deep/f.py\n"})
    listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard", f"./{top}*.py"], text=True)
    assert sorted(path for path, _ in sites(top)) == listed.split()
    assert "src/keep.gen.py" in listed


def test_what_is_asked_for_by_name_is_scanned_once_even_if_ignored():
    write({".gitignore": "build/\n", "build/a.py": CALL})
    assert [path for path, _ in sites("build", "build/a.py")] == ["build/a.py"]


def test_libraries_links_and_plain_data_are_passed_over():
    write(
        {"node_modules/a.js": CALL, "env/pyvenv.cfg": "", "env/b.py": CALL, "c.py": CALL, "d.json": "0" * 2 * LARGEST}
    )
    Path("loop").symlink_to(".")
    assert [path for path, _ in sites()] == ["c.py"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [(CALL.encode("utf-16"), "UTF-16"), (b"\n" * LARGEST + CALL.encode(), "1.0 MB")],
    ids=["utf-16", "large"],
)
def test_a_file_that_is_not_read_is_named(content, reason):
    write({"a.py": content})
    assert [file.path for file in search.scan([""]) if reason in file.gap.reason] == ["a.py"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_several_processes_find_the_same_in_the_same_order(method, monkeypatch):
    write({f"{number}.py": CALL * (number % 3) for number in range(250)} | {".gitignore": "1*"})
    alone = search.scan([""])
    monkeypatch.setattr(search, "_FEWEST_FOR_WORKERS", 1)
    monkeypatch.setattr(search.pool, "START_METHOD", method)
    assert search.scan([""]) == alone != []


def test_a_column_counts_characters():
    write({"a.py": '\ufefff("é😀", model="gpt-5")'})
    assert [tuple(site.span.start) for _, site in sites()] == [(1, 15)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("app/a.py", "from app.config import MODEL, LIMIT as CAP\nf(model=MODEL, max_tokens=CAP)"),
        ("app/a.py", "from .config import MODEL, LIMIT\nf(model=MODEL, max_tokens=LIMIT)"),
        ("app/a.py", "from . import config\nf(model=config.MODEL, max_tokens=config.LIMIT)"),
        ("app/a.py", "import config\nf(model=config.MODEL, max_tokens=config.LIMIT)"),
        ("app/a.ts", "import { MODEL, LIMIT as CAP } from './config.js'\nf({ model: MODEL, max_tokens: CAP })"),
        ("lib/a.ts", "import * as c from '@/app/config'\nf({ model: c.MODEL, max_tokens: c.LIMIT })"),
    ],
)
def test_constants_are_followed_into_the_projects_other_files(name, code):
    constants = 'MODEL = "gpt-5"\nLIMIT = 2 * 8\n'
    exported = "".join(f"export const {line}\n" for line in constants.splitlines())
    write({name: code, "app/config.py": constants, "app/config.ts": exported})
    ((path, site),) = sites()
    assert (path, site.model, site.cap.tokens, Path(site.defined_at[0]).stem) == (name, "gpt-5", 16, "config")


def test_circular_imports_end():
    write({"a.py": "from b import CAP\nf(model='gpt-5', max_tokens=CAP)", "b.py": "from a import CAP"})
    assert [site.cap.tokens for _, site in sites()] == [None]


@pytest.mark.parametrize(
    "code",
    [
        "f(model='gpt-5', max_tokens=" + "1 + " * 3000 + "n)",
        "b.model('gpt-5')" + ".x(1)" * 1500 + ".max_tokens(n)",
        "f(model='gpt-5', config=" + "dict(config=" * 300 + "n" + ")" * 301,
        "a0 = n\n" + "".join(f"a{i + 1} = {{**a{i}, **a{i}}}\n" for i in range(60)) + "f(model='gpt-5', **a60)",
        "a0 = n\n" + "".join(f"a{i + 1} = a{i} + a{i}\n" for i in range(60)) + "f(model='gpt-5', max_tokens=a60)",
    ],
    ids=["sum", "chain", "nesting", "spreads", "doubling"],
)
def test_code_that_is_too_deep_to_follow_says_so(code):
    write({"a.py": code})
    assert [bool(site.cap.doubt) for _, site in sites()] == [True]
