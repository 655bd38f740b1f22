"""What `scan --check` makes of a project with one file, in which OLD stands for a retired model."""

import json
import random

import pytest

from tests.pricing.commands import leadline

pytestmark = pytest.mark.libraries

OLD, NEW = "claude-3-haiku-20240307", "claude-opus-5-6"


def notebook(*cells, **form):
    made = [{"cell_type": kind, "outputs": [{"text": ["model='OLD'"]}], "source": source} for kind, source in cells]
    return json.dumps({"cells": made, "metadata": {}}, **form)


USED = [
    ("state.tsx", 'const [chosen, setChosen] = useState<string>("OLD");'),
    ("chat.tsx", 'useState({ model: "OLD", temperature: 0.5, contextLength: 4000 })'),
    (
        "by_provider.py",
        'DEFAULTS = {Provider.ANTHROPIC: "OLD"}\nALL = [' + "".join(f'"gpt-6.{n}",' for n in range(9)) + "]",
    ),
    ("pod.yaml", "env:\n  - name: WRITER\n    value: OLD"),
    ("store.js", 'export const model = ref("OLD")'),
    ("props.jsx", 'export const Chat = ({ engine = "OLD" }) => null'),
    ("element.jsx", 'const chat = <Chat model="OLD" />'),
    ("field.ts", 'const schema = z.object({ llm: z.string().default("OLD") })'),
    ("either.ts", 'export const pick = () => process.env.LLM ?? "OLD"'),
    ("defaults.py", 'DEFAULTS = {"WRITER_LLM": "anthropic:OLD"}'),
    ("constant.py", 'SUMMARISER = "OLD"'),
    ("settings.py", 'class Settings(BaseSettings):\n    writer: str = Field(default="OLD")'),
    ("parameter.py", 'def ask(question, engine: str = "OLD"): ...'),
    ("flags.py", 'parser.add_argument("--model", default="OLD", help="as in OLD")'),
    ("command.py", 'run(["tool", "--model", "OLD"])'),
    ("fallbacks.py", 'FALLBACKS = ["NEW", "OLD"]'),
    ("returned.go", 'package a\nfunc pick() string { return "OLD" }'),
    ("constant.go", 'package a\nconst summariser = "OLD"'),
    ("Bot.java", 'class Bot { static final String WRITER = "OLD"; }'),
    ("bot.rb", 'WRITER = ENV.fetch("WRITER", "OLD")'),
    ("bot.rs", 'const WRITER: &str = "OLD";'),
    ("settings.json", '{"llm": {"fast": "OLD"}}'),
    ("settings.toml", '[writer]\nuse = "OLD"'),
    ("compose.yml", "services:\n  bot:\n    environment:\n      - WRITER=OLD"),
    ("workflow.yml", "env:\n  WRITER: ${WRITER:-OLD}"),
    (".env", "KEY=1\nWRITER_MODEL=OLD"),
    (".env.example", '\ufeffexport WRITER="OLD" # cheap\r\n'),
    ("app.properties", "spring.ai.anthropic.chat.options.model=OLD"),
    ("bot.ini", "[llm]\nmodel = OLD"),
    ("Dockerfile", "FROM python\nENV MODEL OLD"),
    ("ask.sh", 'MODEL="${1:-OLD}"'),
    ("curl.sh", 'curl -d "{\\"model\\": \\"OLD\\"}"'),
    ("Bot.kt", 'val request = Request(model = "OLD")'),
    ("bot.php", "<?php $body = ['model' => 'OLD'];"),
    ("main.tf", 'variable "model" {\n  default = "OLD"\n}'),
    ("tool", '#!/usr/bin/env node\ncreate({ model: "NEW", max_tokens: 999999 })'),
    ("Chat.vue", '<template><p>Hi</p></template>\n<script setup lang="ts">\nconst m = ref("OLD")\n</script>'),
    ("Picker.vue", '<template><Chat model="OLD" /></template>'),
    ("Chat.svelte", '<script>\n  create({ model: "NEW", max_tokens: 999999 })\n</script>\n<p>Hi</p>'),
    ("reviewer.md", "---\nname: reviewer\nmodel: OLD\n---\nReview it."),
    ("trial.ipynb", notebook(("code", ["%pip install anthropic\n", 'MODEL = "OLD"']))),
    ("magic.ipynb", notebook(("code", "%env MODEL=OLD"))),
    ("broken.py", 'def (:\n  MODEL = "OLD"'),
    ("ancient.py", 'create(model="claude-2")'),
]
NOT_USED = [
    ("compare.py", 'if model == "OLD" or model.startswith("OLD") or model in ("OLD", "NEW"): pass'),
    ("case.js", 'switch (model) { case "OLD": break }'),
    ("type.ts", 'type Model = "OLD" | "NEW"'),
    ("enum.py", 'class Model(Enum):\n    CLAUDE_3_HAIKU = "OLD"'),
    ("list.py", 'MODELS = ["OLD", "NEW"]'),
    ("prices.py", 'PRICES = {"OLD": 0.25}\nPRICES["OLD"]'),
    ("menu.ts", 'const menu = [{ name: "OLD", label: "Haiku" }]'),
    ("options.ts", 'const models = [{ id: "OLD", name: "Haiku" }, { value: "OLD", label: "Haiku" }]'),
    ("migrations/1.sql", "UPDATE chats SET model = 'OLD';"),
    ("length.js", 'const width = "OLD".length'),
    ("renamed.py", 'frame["model"] = frame["model"].replace("OLD", "Haiku")'),
    ("logged.py", 'log.info("OLD")  # OLD'),
    ("commented.env", "# MODEL=OLD\nMODEL=NEW"),
    ("commented.vue", '<!-- <script>const m = "OLD"</script> -->'),
    ("case.sh", 'case $1 in\n  OLD) echo old ;;\nesac\n[ "$1" == "OLD" ]'),
    ("README.md", 'Use `create(model="OLD")`.'),
    ("calls.jsonl", '{"model": "OLD", "messages": []}'),
    ("app.log", "model=OLD"),
    ("trial.json", '{"score": 0.8, "settings": {"model": "OLD", "max_tokens": 5}}'),
    ("exchange.json", '{"request": {"model": "OLD", "messages": []}, "response": {"text": "Hi"}}'),
    ("results/march.json", '{"model": "OLD"}'),
    ("outputs.ipynb", notebook(("markdown", ['`model="OLD"`']), ("code", ["print(1)"]))),
    ("tests/test_bot.py", 'fake.create(model="OLD")'),
    ("valid.tsx", 'const a = <h1>Charts & Tables</h1>; create({ model: "NEW", max_tokens: 5 })'),
    ("Current.kt", 'val request = Request(model = "NEW")'),
    ("open.py", 'create(model="some-lab/llama-9-tuned", messages=[])'),
    ("excused.py", 'create(\n    model="OLD",\n)  # leadline: ignore'),
    ("excused.ts", 'const model = "OLD" // leadline: ignore\ncreate({ model })'),
    ("excused.yml", "model: OLD  # leadline: ignore"),
    ("excused.env", "MODEL=OLD # leadline: ignore"),
]


@pytest.fixture
def scan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.replace("OLD", OLD).replace("NEW", NEW).encode())
        return leadline("scan --check", *options)

    return run


@pytest.mark.parametrize(("name", "content"), USED, ids=[name for name, _ in USED])
def test_a_model_that_the_program_would_use_fails_the_check(scan, name, content):
    result = scan(name, content, "--json")
    assert (result.status, [row["file"] for row in result.json() if row["flags"]]) == (1, [name])


@pytest.mark.parametrize(("name", "content"), NOT_USED, ids=[name for name, _ in NOT_USED])
def test_one_that_is_only_named_does_not(scan, name, content):
    assert scan(name, content).status == 0


def test_what_fails_nothing_is_still_named(scan):
    assert f"list.py:1: note: Names {OLD}, in no call or setting." in scan("list.py", 'MODELS = ["OLD"]').out
    assert "Bot.kt: note: Scan does not parse this kind of file" in scan("Bot.kt", 'val model = "NEW"').out


def test_a_comment_excuses_only_its_own_line(scan):
    assert scan("two.yml", "model: OLD  # leadline: ignore\nweak_model: OLD").status == 1


def test_an_environment_file_is_read_though_git_ignores_it(scan):
    scan(".gitignore", ".env")
    assert scan(".env", "MODEL=OLD").status == 1


@pytest.mark.parametrize(("pattern", "status"), [("old", 0), ("./old/", 0), ("*.py", 0), ("old/a.py", 0), ("a", 1)])
def test_what_is_excluded_is_passed_over(scan, pattern, status):
    assert scan("old/a.py", 'create(model="OLD")', "--exclude", pattern).status == status
    assert leadline("scan --check old/a.py --exclude", pattern).status == status


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebooks_call_is_reported_on_its_line_of_the_file(scan, indent):
    chance = random.Random(indent)
    for _ in range(10):
        filler = [("code", ["x = 'é'\n"] * chance.randrange(4)) for _ in range(chance.randrange(4))]
        content = notebook(*filler, ("code", ["cap = 7\n", 'create(model="NEW", max_tokens=cap)']), indent=indent)
        (row,) = scan("a.ipynb", content, "--json").json()
        assert (row["cap"], "create(" in content.split("\n")[row["line"] - 1]) == (7, True)
