"""sources.txt has `## FILE` or `## $ COMMAND`, then its lines. Each «kind» is a secret; other lines are harmless."""

import base64
import random
import re
import string
from pathlib import Path

import pytest

from bridge.masking.credentials import MASK, Masker, mask

SOURCES = [
    part.rstrip().split("\n") for part in Path(__file__).with_name("sources.txt").read_text("utf-8").split("## ")[1:]
]
SHOWN = {
    "bare": lambda lines: "\n".join(lines),
    "numbered": lambda lines: "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1)),
    "with arrows and CRLF": lambda lines: "\r\n".join(f"{number}→{line}" for number, line in enumerate(lines, 1)),
}


def made_up(kind, chance):
    def word():
        return "".join(chance.choice("bdgklmnrstv") + chance.choice("aeiou") for _ in range(4))

    return {
        "word": word(),
        "words": f"{word()}_{word()}",
        "phrase": f"{word()} {word()} {word()}",
        "symbols": f"{word().title()}(42)!{word()}",
        "digits": str(chance.randrange(10**7, 10**8)),
        "hex": chance.randbytes(16).hex(),
        "base64": base64.b64encode(chance.randbytes(47)).decode(),
        "random": "".join(chance.choices(string.ascii_letters, k=17)) + "42" + "".join(chance.choices("aBcD", k=5)),
    }[kind]


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source[0])
def test_secrets_go_and_harmless_lines_stay(source):
    name, *lines = source
    chance, wrong = random.Random(name), set()
    for show in list(SHOWN.values())[: 1 if name[0] == "$" else None] * 5:
        parts = [re.split(r"«(\w+)»", line) for line in lines]
        parts = [[made_up(part, chance) if n % 2 else part for n, part in enumerate(line)] for line in parts]
        masked = mask(show(["".join(line) for line in parts]), name.removeprefix("$ ")).text
        for line, (first, *rest) in zip(lines, parts):
            leaked = any(secret[:8] in masked or secret[-8:] in masked for secret in rest[::2])
            wrong |= {line} if leaked or (not rest and first not in masked) else set()
    assert sorted(wrong) == []


def test_a_secret_is_masked_where_it_recurs_but_not_as_a_part_of_a_word_or_a_path():
    masker = Masker()
    masker.mask_new([("DB_PASSWORD=marmalade\nKEYS_AUTH=neo4j/q7Zp2Lm9X\nPG_PASSWORD=postgres", ".env")])
    assert masker.mask_known("in with marmalade, -pmarmalade, x%3Dq7Zp2Lm9X") == f"in with {MASK}, -p{MASK}, x%3D{MASK}"
    assert masker.mask_known(text := "/home/me/marmalade marmalades postgres:17") == text


def test_thousands_of_secrets_are_all_traced():
    secrets = [made_up("random", chance) for chance in [random.Random(3)] for _ in range(3_000)]
    listing = "\n".join(f"API_KEY={secret}" for secret in secrets)
    assert mask(f"{listing}\n{' '.join(secrets)}").text.count(MASK) == 6_000


def test_texts_that_are_searched_together_keep_all_that_is_no_secret():
    chance = random.Random(5)
    lines = [line for source in SOURCES for line in source[1:]]
    for _ in range(100):
        texts = [
            ("\n".join(chance.choices(lines, k=4))[: chance.randrange(200)], chance.choice(SOURCES)[0])
            for _ in range(6)
        ]
        for (text, _), masked in zip(texts, Masker().mask_new(texts)):
            assert re.fullmatch(".+".join(map(re.escape, masked.split(MASK))), text, re.DOTALL)


@pytest.mark.parametrize(
    ("source", "line"),
    [(".env", "DB_PASSWORD={}"), ("env", "A_SECRET={}"), ("a.yml", "password: '{}'"), ("a.json", '"token": "{}",')],
)
def test_a_generated_password_is_masked_whatever_signs_it_holds(source, line):
    chance = random.Random(8)
    passwords = [
        "".join(chance.choices(string.ascii_letters + "0123456789!@#$%^&*()-_=+[]{};:,.<>/?~|", k=20))
        for _ in range(500)
    ]
    masked = [mask(line.format(password), source).text for password in passwords]
    assert [text for text in masked if MASK not in text or len(text) > len(line.format(MASK)) + 1] == []
