import base64
import json
import random

import pytest

from bridge.masking.credentials import MASK, mask

# Built from parts, so that no scanner takes this file for a leak.
RANDOM = "q7Zp2Lm9Xc4Vb8Nk1Jh5Gf3Ds6Aw0ErTyUi7Op2Lk9Mn4Bv8Cx1Z"
ISSUED = [
    "ghp_" + RANDOM[:36],
    "github_pat_" + RANDOM,
    "glpat-" + RANDOM[:20],
    "sk-ant-api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "sk-" + RANDOM[:48],
    "sk_live_" + RANDOM[:24],
    "xoxb-1234-5678-" + RANDOM[:24],
    "AKIA" + RANDOM[:16].upper(),
    "AIza" + RANDOM[:35],
    "npm_" + RANDOM[:36],
    "hf_" + RANDOM[:34],
    f"SG.{RANDOM[:22]}.{RANDOM[:43]}",
    f"eyJ{RANDOM[:20]}.eyJ{RANDOM}.{RANDOM[:43]}",
]
KEY_LINES = base64.encodebytes(random.Random(1).randbytes(420)).decode().split()
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize("key", ISSUED)
@pytest.mark.parametrize("place", ["{}", "é😀 use {}, then", '"a":"line\\n{}"', "https://x.example/?q={}&b"])
def test_a_key_with_a_known_prefix_is_masked_wherever_it_stands(key, place):
    assert mask(place.format(key)) == (place.format(MASK), {key})


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("postgres://app:{}@db.example/x", "hunter2"),
        ("redis://:{}@db.example", "p@ss:w0rd"),
        ("DB_PASSWORD={}\r\nPORT=1", "hunter"),
        ("    12→export SESSION_SECRET={}", "correct-horse"),
        ("+PGPASSWORD={} psql", "a&b;c"),
        ('SMTP_PASS="{}"', "two words"),
        ("STRIPE_KEY={}", RANDOM[:20]),
        ("SECRET_KEY_BASE={}", RANDOM),
        ("API_KEY_2 = '{}'", RANDOM[:16]),
        ("aws_secret_access_key = {}", RANDOM[:20] + "/" + RANDOM[:19]),
        ("  password: {}", "hunter2"),
        ("  POSTGRES_PASSWORD: {}", "letmein"),
        ('{{"apiKey": "{}"}}', RANDOM[:24]),
        ('"{{\\"client_secret\\": \\"{}\\"}}"', RANDOM[:24]),
        ("connect(password='{}')", "letmein"),
        ("Server=db;Password={};Pooling=true", "hunter2"),
        ("https://x.example/?access_token={}&page=2", RANDOM[:20]),
        ("//registry.example/:_authToken={}", RANDOM[:30]),
        ("deploy --password {} now", "letmein"),
        ("deploy --api-key={} now", RANDOM[:20]),
        ("curl -u admin:{} https://x.example", "letmein"),
        ("mysql -u root -p{} shop", "letmein"),
        ("-H 'Authorization: Basic {}'", "YWRtaW46YWRtaW4="),
        ("-H 'x-api-key: {}'", RANDOM[:20]),
        ("https://hooks.slack.com/services/{}", "T000/B000/" + RANDOM[:24]),
    ],
)
def test_a_secret_is_known_by_where_it_stands(place, secret):
    assert mask(place.format(secret)) == (place.format(MASK), {secret})


@pytest.mark.parametrize(
    "text",
    [
        "token = lexer.next_token2()",
        "token = b64encode(userpass).decode()",
        "def login(password: str, token: Token = None):",
        "MAX_TOKENS=4096 max_tokens=100000000000000",
        "API_KEY=$OTHER_KEY TOKEN=${TOKEN} PASSWORD=<password> SECRET=",
        "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
        'API_KEY = os.environ["API_KEY"]',
        "password=self.password, key='created_at_2024_01'",
        "PWD=/home/me SORT_KEY=name AUTH=true PRIVATE_KEY=~/.ssh/id_rsa",
        "http://localhost:8080/a@b git@github.com:me/x.git postgres://app:${PASSWORD}@db",
        "task-management-and-other-long-names disk-usage-0123456789abcdef0123",
        "commit 3e8591ad2a37882030dbc54b0806ced9498514c7",
        "--- PASS: TestSomething2 (0.01s)",
        f'if line == "{BEGIN}":',
        "The token expires in an hour; the password is in the vault.",
    ],
)
def test_code_and_placeholders_stay_readable(text):
    assert mask(text) == (text, frozenset())


@pytest.mark.parametrize(
    "text",
    [
        "\n".join([BEGIN, *KEY_LINES, END]),
        "\r\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", *KEY_LINES, END]),
        "\n".join(f"{number:6}\t{line}" for number, line in enumerate([BEGIN, *KEY_LINES, END])),
        json.dumps({"private_key": "\n".join([BEGIN, *KEY_LINES, END])}),
        "\n".join([BEGIN, *KEY_LINES[:3]]),
        "\n".join([*KEY_LINES[-3:], END]),
    ],
)
def test_no_line_of_a_private_key_is_left(text):
    masked = mask(f"before\n{text}\nafter")
    assert not any(line[4:16] in masked.text for line in KEY_LINES)
    assert (masked.text[:6], masked.text[-5:], len(masked.secrets)) == ("before", "after", 1)


def test_any_mixture_loses_every_key_and_masking_again_changes_nothing():
    chance = random.Random(7)
    parts = [*ISSUED, "PASSWORD=x1y2z3", "token:", "://", "@", '"', "\ud800", "İ", "key=", "word", END]
    for _ in range(300):
        once = mask(chance.choice(" \n").join(chance.choices(parts, k=12))).text
        assert not any(key in once for key in ISSUED)
        assert mask(once).text == once
