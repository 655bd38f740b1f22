import random
import shlex
import subprocess

import pytest

from bridge.audit.sources import commands, shell
from tests.rig import needs

pytestmark = pytest.mark.libraries


def printed(line, folder="/p"):
    """Files as their paths, and programs as "$ name"."""
    parts = commands.origin(line, folder).parts
    return [name if kind == "file" else f"$ {name}" for kind, name in (part.source for part in parts)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cat a.py", ["/p/a.py"]),
        ("/bin/cat -n a.py ../b.py /etc/hosts", ["/p/a.py", "/b.py", "/etc/hosts"]),
        (
            "cat 'my notes.md' \"other notes.md\" more\\ notes.md",
            ["/p/my notes.md", "/p/other notes.md", "/p/more notes.md"],
        ),
        ("sed -n '10,20p' src/a.py", ["/p/src/a.py"]),
        ("sed -n -e 1p -e 5p a.py", ["/p/a.py"]),
        ("nl -ba a.py | sed -n '5,9p'", ["/p/a.py"]),
        ("head -n 20 a.py; tail -c 100 b.log", ["/p/a.py", "/p/b.log"]),
        ("grep -n -A 3 'a | b; c' a.py | head -5", ["/p/a.py"]),
        ("grep -e one -e two a.py b.py", ["/p/a.py", "/p/b.py"]),
        ("grep --regexp=one Makefile", ["/p/Makefile"]),
        ("grep -- -x a.py", ["/p/a.py"]),
        ("rg -n -g '*.py' needle src/a.py", ["/p/src/a.py"]),
        ("jq -r --arg k v '.[$k]' data.json", ["/p/data.json"]),
        ("jq . < data.json", ["/p/data.json"]),
        ("awk -F , '{print $1}' rows.csv 2>/dev/null", ["/p/rows.csv"]),
        ("cat package.json | jq .scripts | sort", ["/p/package.json"]),
        ("cat a.py |\n  grep x", ["/p/a.py"]),
        ("cat \\\n  a.py", ["/p/a.py"]),
        ("cat a.py # and not b.py", ["/p/a.py"]),
        ("cd src && cat a.py && cd ../docs && cat b.md", ["/p/src/a.py", "/p/docs/b.md"]),
        ("(cd src; cat a.py); cat b.py", ["/p/src/a.py", "/p/b.py"]),
        ("pushd /tmp; cat a; popd; cat b", ["/tmp/a", "/p/b"]),
        ("bash -lc 'cd src && cat a.py'; cat b.py", ["/p/src/a.py", "/p/b.py"]),
        ("LC_ALL=C sudo -u root timeout 5 cat a.py", ["/p/a.py"]),
        ('D=/data; export E=$D/x; cat "$E/a" ${D}/b', ["/data/x/a", "/data/b"]),
        ('for f in a.py b.py; do echo "== $f"; cat "$f"; done', ["/p/a.py", "/p/b.py"]),
        ("if [ -f a.py ]; then cat a.py; fi", ["/p/a.py"]),
        ("git status && echo --- && cat a.py", ["$ git status", "/p/a.py"]),
    ],
)
def test_finds_the_files_that_a_line_printed(line, expected):
    assert printed(line) == expected


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("grep -rn needle src", "grep"),
        ("rg needle", "rg"),
        ("rg needle src/ docs", "rg"),
        ("rg --files a.py", "rg"),
        ("sed -i s/a/b/ a.py", "sed"),
        ("cat a.py > copy.py", "cat"),
        ("cat $UNKNOWN/a.py", "cat"),
        ("cat $(ls | head -1)", "cat"),
        ("cat <<EOF\ncat secret.txt\nEOF", "cat"),
        ("echo 'cat a.py'", "echo"),
        ("git -C /x --no-pager diff a.py | head", "git diff"),
        ("git commit -m \"$(cat <<'EOF'\nDon't cat a.py\nEOF\n)\"", "git commit"),
        ("cd web && npm run build 2>&1 | tail -3", "npm run build"),
        ("python3 -m pytest -q", "python3 -m pytest"),
        ("python3 -c 'print(1)'", "python3 -c"),
        ("gh pr view 12 --json body", "gh pr view"),
        ("find . -name '*.py' | xargs cat", "find"),
        ("pytest > log.txt", "pytest"),
        ("", "shell"),
    ],
)
def test_names_the_program_where_no_file_was_printed(line, name):
    assert printed(line) == [f"$ {name}"]


def test_follows_paths_of_other_machines():
    assert printed(r"Get-Content -TotalCount 5 src\a.py", r"c:\work") == [r"C:\work\src\a.py"]
    assert printed("cat ~/.zshrc $HOME/.vimrc", "/Users/ada/app") == ["/Users/ada/.zshrc", "/Users/ada/.vimrc"]


@pytest.mark.parametrize(
    ("line", "from_top", "lines"),
    [
        ("cat a", True, 0),
        ("sed -n '1,200p' a", True, 200),
        ("sed -n 50,59p a", False, 10),
        ("cat a | head -n 30", True, 30),
        ("tail -5 a", False, 5),
        ("cat a | grep x", False, 0),
    ],
)
def test_knows_which_slice_was_printed(line, from_top, lines):
    (part,) = commands.origin(line, "/p").parts
    assert (part.from_top, part.lines) == (from_top, lines)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("cat > a.py <<'EOF'\nx = 1\nEOF", ("/p/a.py",)),
        ("cat <<EOF | tee a.py\nx = 1\nEOF", ("/p/a.py",)),
        ("printf 'x' > a.py", ("/p/a.py",)),
        ("echo x >> a.py", ()),
        ("pytest | tee log.txt", ()),
        ("cat b.py > a.py", ()),
        ("echo x > /dev/null", ()),
    ],
)
def test_a_file_counts_as_written_only_if_the_model_spelled_it_out(line, written):
    assert commands.origin(line, "/p").written == written


PIECES = [*"'\"\\`$(){}[]<>|&;#=~*\n\t -", "cat ", "cd ", "sed -n ", "<<", "EOF", "$(", "bash -c ", "for x in ", "é\0"]
PIECES += ["a.py ", "grep ", "head -", "9" * 30, "export ", "x=", "$x", "tee ", "popd", "sudo ", "git ", "C:\\"]


def test_any_text_has_an_origin():
    chance = random.Random(1)
    for _ in range(20_000):
        line = "".join(chance.choices(PIECES, k=chance.randrange(14)))
        parts = commands.origin(line, chance.choice(["/p", "", "C:\\w"])).parts
        assert parts and all(part.source[1] for part in parts), line


@pytest.mark.parametrize("piece", ['"', "'", "$(", "(", "<<a ", "\\", "`", "a|", "bash -c '", "x=$x$x;", "cat a;"])
def test_a_huge_line_has_an_origin_of_bounded_size(piece):
    assert 0 < len(commands.origin("x=ab;" + piece * 200_000, "/p").parts) <= shell.LONGEST


def test_splits_words_as_the_real_shell_does():
    chance = random.Random(2)
    lines = []
    for _ in range(300):
        texts = ["".join(chance.choices("ab ;|&<>()#'\"*", k=chance.randint(1, 6))) for _ in range(3)]
        quoted = (
            shlex.quote(texts[0]),
            '"' + texts[1].replace('"', "") + 'z"',
            "".join(character if character.isalnum() else "\\" + character for character in texts[2]),
        )
        lines.append(" ".join(chance.sample(quoted, 3)))
    script = "".join(f"printf '%s\\t' {line}; echo\n" for line in lines)
    real = subprocess.run([needs("sh")], input=script, capture_output=True, text=True, check=True).stdout.splitlines()
    assert ["".join(f"{shell.unquote(word)}\t" for word in shell.parse(line)[0].words) for line in lines] == real
