"""`leadline scan` and `leadline sync`.

The repository has 10,000 generated files of about 7 KB in Python, TypeScript, Go and Java, with a .gitignore of 60
patterns. A third of them use the word "model" in other senses. One in ten names a model, in three calls. The peer is
a bare Python that is handed the list of those files and only parses them with tree-sitter, so it pays nothing for
finding them. Where one file in a hundred names a model, finding them is most of the work, and the peer finds them too:
it walks the folders and searches each file for three families' names. The peer is one process. The scan uses up to
four, so its processor time has a row of its own; its memory is that of the largest.

`sync` shares a CLAUDE.md with five imports and ten skills. Its peer is the one `codex debug prompt-input` that
checking the result needs.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from tests.rig import Home

from .measure import Command, Row, costs, memory, race, slash, terminal

# For each language: how a file starts and ends, an ordinary function, and one that calls a model.
_CODE = {
    "py": (
        "import os\n\nLIMIT = 512\n\n",
        "",
        'def {a}_{n}({b}, {c}=None):\n    """Return the {a} of each {b}."""\n    found = []\n'
        "    for item in {b}.all():\n"
        '        if item.{c} > {n} and item.kind != "{a}":\n'
        '            found.append({{"{b}": item.id, "n": len(found)}})\n'
        "    return sorted(found, key=lambda row: row['n'])\n\n\n",
        'def ask_{n}(client, {b}):\n    params = {{"model": "{model}", "messages": {b}}}\n'
        '    params["max_tokens"] = 2 * LIMIT\n    return client.messages.create(**params)\n\n\n',
    ),
    "ts": (
        "import { db } from './db';\n\nconst LIMIT = 512;\n\n",
        "",
        "// Loads the {a} of one {b}.\nexport async function {a}{n}({b}: string, {c} = {n}): Promise<Row[]> {{\n"
        "  const rows = await db.query('{a}', {{ {b}, limit: {c} }});\n"
        "  return rows.filter((row) => row.{c} !== null).map((row) => ({{ ...row, seen: true }}));\n}}\n\n",
        "export function ask{n}({b}: string) {{\n"
        "  return generateText({{ model: openai('{model}'), maxOutputTokens: LIMIT, prompt: {b} }});\n}}\n\n",
    ),
    "go": (
        "package app\n\nconst limit = 512\n\n",
        "",
        "// {a}{n} counts each {b}.\nfunc {a}{n}({b} []Row, {c} int) (int, error) {{\n\ttotal := 0\n"
        "\tfor _, row := range {b} {{\n\t\tif row.Size > {c} {{\n"
        '\t\t\treturn 0, fmt.Errorf("{a}: %d", row.Size)\n\t\t}}\n'
        "\t\ttotal += row.Size\n\t}}\n\treturn total, nil\n}}\n\n",
        "func ask{n}(ctx context.Context, c Client) {{\n"
        '\tc.Messages.New(ctx, anthropic.MessageNewParams{{Model: "{model}", MaxTokens: limit}})\n}}\n\n',
    ),
    "java": (
        "package app;\n\nclass App {\n    static final long LIMIT = 512;\n\n",
        "}\n",
        "    /** Finds the {a} of a {b}. */\n    List<String> {a}{n}(List<Row> {b}, int {c}) {{\n"
        '        if ({b}.isEmpty()) throw new IllegalArgumentException("no {b}");\n'
        "        return {b}.stream().filter(row -> row.size() > {c}).map(Row::name).toList();\n    }}\n\n",
        "    Params ask{n}(String {b}) {{\n"
        '        return Params.builder().model("{model}").maxTokens(LIMIT).addUserMessage({b}).build();\n    }}\n\n',
    ),
}
_WORDS = ("order", "invoice", "account", "total", "region", "owner", "status", "batch", "entry", "price")
_MODELS = ("claude-sonnet-4-6", "claude-haiku-4-5", "gpt-5.4", "gemini-2.5-flash")
_PARSE = """
import importlib, os, sys, tree_sitter
names = {"py": "python", "ts": "typescript", "go": "go", "java": "java"}
parsers = {}
def parse(path, content):
    ending = path.rpartition(".")[2]
    if ending not in parsers:
        grammar = importlib.import_module("tree_sitter_" + names[ending])
        language = getattr(grammar, "language_typescript" if ending == "ts" else "language")()
        parsers[ending] = tree_sitter.Parser(tree_sitter.Language(language))
    assert not parsers[ending].parse(content).root_node.has_error
listed = sys.stdin.read().splitlines()
for path in listed or (os.path.join(at, name) for at, _, found in os.walk(sys.argv[1]) for name in found):
    with open(path, "rb") as file:
        content = file.read()
    if listed or b"claude-" in content or b"gpt-" in content or b"gemini-" in content:
        parse(path, content)
print("parsed")
"""


def rows(home: Home, large: bool) -> Iterator[Row]:
    yield from _scan_rows(home)
    yield from _sync_rows(home)


def _scan_rows(home: Home) -> Iterator[Row]:
    dense, sparse = home.root / "dense", home.root / "sparse"
    naming = _repository(dense, every=10)
    _repository(sparse, every=100)

    def parse(folder: Path, listed: list[Path]) -> Command:
        return Command([sys.executable, "-I", "-c", _PARSE, folder], "\n".join(map(str, listed)), "parsed")

    ours, hooked, theirs = race(
        home,
        terminal("scan", naming[0], expect="3 model calls"),
        slash(home, "scan", str(naming[0]), "none.jsonl", expect="3 model calls"),
        parse(dense, naming[:1]),
    )
    yield costs("scan, one file", ours, theirs, "parsing it")
    yield costs("/leadline:scan, one file", hooked, theirs, "parsing it")

    whole = terminal("scan", dense, expect="3,000 model calls in 1,000 files: 3,000 with a cap")
    ours, theirs = race(home, whole, parse(dense, naming), runs=3)
    yield costs("scan, 10,000 files, 1,000 name a model", ours, theirs, "parsing those", at_most=3)
    yield Row("scan, 10,000 files, processor time", ours.cpu_seconds / theirs.cpu_seconds, "x that of parsing those")
    yield memory("scan, 10,000 files", ours, at_most=200)

    ours, theirs = race(home, terminal("scan", sparse, expect="300 with a cap"), parse(sparse, []), runs=3)
    yield costs("scan, 10,000 files, 100 name a model", ours, theirs, "finding and parsing those", at_most=3)


def _sync_rows(home: Home) -> Iterator[Row]:
    home.run("git", "init", "--quiet")
    for number in range(5):
        (home.project / f"part{number}.md").write_text(f"Rule {number} of the project.\n" * 100)
    (home.project / "CLAUDE.md").write_text(" ".join(f"@part{number}.md" for number in range(5)))
    for number in range(10):
        (folder := home.project / f".claude/skills/task{number}").mkdir(parents=True)
        (folder / "SKILL.md").write_text(f"---\nname: task{number}\ndescription: Does task {number}\n---\nSteps.\n")
    ours, hooked, theirs = race(
        home,
        terminal("sync", "--apply", expect="Codex has 11 items"),
        slash(home, "sync", "--apply", "none.jsonl", expect="Codex has 11 items"),
        Command(["codex", "debug", "prompt-input"], expect="task9"),
    )
    yield costs("sync --apply, unchanged", ours, theirs, "codex debug prompt-input")
    yield costs("/leadline:sync --apply, unchanged", hooked, theirs, "codex debug prompt-input")


def _repository(root: Path, every: int) -> list[Path]:
    """Returns the files that name a model."""
    chance, naming = random.Random(every), []
    for number in range(10_000):
        ending = chance.choice(list(_CODE))
        start, end, ordinary, call = _CODE[ending]
        words = (*_WORDS, "model") if number % 3 == 0 else _WORDS
        templates = [ordinary] * chance.randrange(5, 50) + [call] * (3 if number % every == 0 else 0)
        chance.shuffle(templates)
        functions = [
            template.format(n=index, model=chance.choice(_MODELS), **dict(zip("abc", chance.sample(words, 3))))
            for index, template in enumerate(templates)
        ]
        path = root / f"area{number // 500}/part{number // 20}/file{number}.{ending}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(start + "".join(functions) + end)
        naming += [path] * (number % every == 0)
    (root / ".gitignore").write_text("".join(f"*.out{number}\nbuild{number}/\n" for number in range(30)))
    return naming
