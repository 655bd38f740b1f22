"""estimate, tokens and prices, each as a whole command.

An estimate's peer is a Python that only imports genai-prices. The count's peer is a Python that loads the same
vocabulary into tiktoken from a local cache and encodes the same file. The texts are generated from a seed.
"""

import base64
import hashlib
import json
import random
import sys
from importlib.util import find_spec
from unittest import mock

from bridge.pricing.tokens import o200k
from tests.transcripts.samples import Claude

from .measure import Command, costs, faster, memory, race, slash, terminal

SMALL = "claude-opus-5-6 --system 5k --user 200 --output 800 --turns 10 --cache 5m"
LONG = "gpt-5.5 --system 5k --user 40 --output 60 --turns 10000 --cache 5m --gaps 30"
TIKTOKEN = (
    "import sys, tiktoken; print(len(tiktoken.get_encoding('o200k_base').encode_ordinary(open(sys.argv[1]).read())))"
)


def rows(home, large):
    if not find_spec("genai_prices"):
        raise SystemExit("The peer, genai-prices, needs Python 3.11 or later.")
    yield from _estimates(home)
    yield from _counts(home, large)


def _estimates(home):
    gaps = random.Random(1).choices(range(600), k=9999)
    workload = {"system": 5000, "user": 40, "output": 60, "turns": 10_000, "cache": "5m", "gaps": gaps}
    (home.project / "long.json").write_text(
        json.dumps({"model": "claude-opus-5-6", "workload": workload | {"user": 30}})
    )
    (home.project / "prompt.txt").write_text(_text(8000))
    chat = Claude(home.path, project=home.project)
    for turn in range(100):
        chat.prompt(_text(200, turn)).call("Bash", {"command": "ls"}, _text(3000, turn)).reply(_text(800, turn))
    transcript = chat.save()

    def estimate(line, expect="$"):
        return terminal("estimate", *line.split(), expect=expect)

    with_target = {
        "estimate, 10 turns": estimate(SMALL),
        "estimate, 10 turns, slash command": slash(home, "estimate", SMALL, transcript, expect="Assumptions"),
        "estimate, 10,000 turns": estimate(LONG),
        "estimate, 10,000 turns, each pause given": estimate("--scenario long.json"),
        "estimate, 8 KB of text counted exactly": estimate("gpt-5.5 --user-file prompt.txt --output 9", "o200k_base"),
        "estimate --cheaper, 10 turns": estimate(f"{SMALL} --cheaper", "Cheaper"),
        "estimate --cheaper, 10,000 turns": estimate(f"{LONG} --cheaper", "Cheaper"),
    }
    others = {
        "next turn, here and on Codex, slash command": slash(home, "estimate", "", transcript, expect="Codex: "),
        "prices MODEL": terminal("prices", "claude-opus-5-6", expect="Limits"),
        "prices WORDS": terminal("prices", "opus", expect="claude-opus"),
        "prices check": terminal("prices", "check", "--max-age", "9999d", expect="within"),
    }
    cases = with_target | others
    peer, *timings = race(home, Command([sys.executable, "-c", "import genai_prices"]), *cases.values())
    for case, timing in zip(cases, timings):
        yield costs(case, timing, peer, "importing genai-prices", at_most=2 if case in with_target else None)


def _counts(home, large):
    _fill_tiktokens_cache(home)
    for label, size in [("8 KB", 8000), ("10 MB", 10**7), *[("150 MB", 15 * 10**7)] * large]:
        text = _text(min(size, 10**6)) * max(1, size // 10**6)
        (home.project / "text.txt").write_text(text)
        tokens = o200k.count(text)
        ours, theirs = race(
            home,
            terminal("tokens", "text.txt", expect=f"{tokens:,}"),
            Command([sys.executable, "-c", TIKTOKEN, "text.txt"], expect=str(tokens)),
            runs=3,
        )
        yield faster(f"tokens, {label}", ours, theirs, "tiktoken")
        yield memory(f"tokens, {label}", ours)


def _fill_tiktokens_cache(home):
    """So that the peer finds its vocabulary and downloads nothing."""
    from tiktoken_ext import openai_public

    with mock.patch.object(openai_public, "load_tiktoken_bpe") as load:
        openai_public.o200k_base()
    ranks = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(o200k.vocabulary()[1]))
    if hashlib.sha256(ranks).hexdigest() != load.call_args.kwargs["expected_hash"]:
        raise SystemExit("The shipped vocabulary is not the one that tiktoken expects.")
    (home.root / hashlib.sha1(load.call_args.args[0].encode()).hexdigest()).write_bytes(ranks)
    home.env["TIKTOKEN_CACHE_DIR"] = str(home.root)


def _text(size, seed=0):
    chance = random.Random(seed)
    words = [token.decode() for token in o200k.vocabulary()[1][300:20_000] if token.isascii()]
    return "".join(chance.choices(words, k=size // 3)).replace("\r", "")[:size]
