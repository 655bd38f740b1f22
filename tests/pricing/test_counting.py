import base64
import hashlib
import json
import random
import sys
from unittest import mock

import pytest
import tiktoken
from tiktoken_ext import openai_public

from bridge.pricing.model import Model
from bridge.pricing.tokens import counting, o200k, ratios
from bridge.system.errors import LeadlineError
from tests.rig import ROOT

pytestmark = pytest.mark.libraries
PIECES = [*" \n\t/.,\"'-_0aZé日😀\u0301\ud800", "\r\n", "   ", "the", "HTTP", "12345", "'ll", "<|endoftext|>", "\n/"]


@pytest.fixture(scope="module")
def reference():
    """tiktoken's own definition of the encoding, given our copy of the file that it would download."""
    _, tokens = o200k.vocabulary()

    def load(url, expected_hash):
        file = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))
        assert hashlib.sha256(file).hexdigest() == expected_hash
        return {token: rank for rank, token in enumerate(tokens)}

    with mock.patch.object(openai_public, "load_tiktoken_bpe", load):
        encoding = tiktoken.Encoding(**openai_public.o200k_base())
    return lambda text: len(encoding.encode_ordinary(text))


def test_a_short_text_needs_only_the_tokens_that_occur_in_it(reference):
    chance = random.Random(1)
    texts = ["".join(chance.choices(PIECES, k=size)) for size in (0, 1, 5, 40, 400, 4000)]
    for text in *texts, (ROOT / "bridge/pricing/catalog.py").read_text(encoding="utf-8"):
        o200k._whole.cache_clear()
        assert o200k.count(text) == reference(text)


def test_cutting_a_long_text_into_parts_changes_no_count(reference, monkeypatch):
    monkeypatch.setattr(o200k, "_PART", 3)
    monkeypatch.setattr(o200k, "_SHORT", 0)
    chance = random.Random(2)
    for _ in range(200):
        text = "".join(chance.choices(PIECES, k=150))
        assert o200k.count(text) == reference(text), ascii(text)


@pytest.mark.parametrize(
    ("model", "basis"),
    [
        *((name, "exact") for name in ("gpt-5.5", "azure/gpt-4o", "gpt-4.1-mini", "o3", "aws/openai.gpt-oss-20b-1:0")),
        *((name, "estimated") for name in ("gpt-6.3-astra", "gpt-4", "gpt-4-1106-preview", "claude-opus-5", "grok-4")),
    ],
)
def test_a_count_is_called_exact_only_where_the_tokenizer_is_known(model, basis):
    assert counting.count("Hello there.", Model(model)).basis == basis


def test_without_the_tokenizer_a_count_is_an_estimate_that_says_why(monkeypatch):
    o200k._whole.cache_clear()
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    count = counting.count("Hello there.", Model("gpt-5"))
    assert count.basis == "estimated"
    assert "the exact tokenizer could not be used (import of tiktoken" in count.method


def test_a_failed_set_up_is_told_in_the_same_way(monkeypatch):
    monkeypatch.setattr(counting.environment, "require", mock.Mock(side_effect=LeadlineError("No network.")))
    count = counting.count("Hello.", Model("gpt-5"), counting.load_tokenizer_for(Model("gpt-5")))
    assert (count.basis, count.method.endswith("(No network)")) == ("estimated", True)


def test_a_million_blanks_get_a_labelled_estimate_and_no_panic(capfd):
    count = counting.count(" " * 1_000_000 + "x", Model("gpt-5"))
    assert (count.basis, "blanks in a row" in count.method, capfd.readouterr().err) == ("estimated", True, "")


SAMPLES = {
    "prose": (ROOT / "LICENSE").read_text(encoding="utf-8"),
    "code": (ROOT / "bridge/pricing/published.py").read_text(encoding="utf-8"),
    "numbers": json.dumps([[random.Random(n).randrange(10**5), n / 7] for n in range(2000)]),
    "base64": base64.b64encode(random.Random(1).randbytes(30_000)).decode(),
    "japanese": "明日の会議は午後三時から始まります。資料を事前に確認して、質問があれば連絡してください。" * 5,
    "russian": "Завтра совещание начнётся в три часа. Прочитайте документы заранее и пришлите свои вопросы. " * 5,
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_gpts_ratios_follow_the_kind_of_text(reference, kind):
    assert ratios.estimate(SAMPLES[kind], ratios.GPT) == pytest.approx(reference(SAMPLES[kind]), rel=0.25)


def test_claude_needs_more_tokens_from_4_7_on():
    families = [ratios.family_of(name) for name in ("gpt-5", "claude-3-5-sonnet-20241022", "claude-opus-4-7", "opus")]
    gpt, early, late, alias = (ratios.estimate(SAMPLES["prose"], family) for family in families)
    assert gpt < early < late == alias
