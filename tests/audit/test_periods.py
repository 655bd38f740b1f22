import json
import random
from decimal import Decimal

import pytest

from tests.audit.chats import idle, read
from tests.transcripts.samples import EVERY, Claude
from tests.transcripts.samples.chat import START

pytestmark = pytest.mark.libraries

DAY = 86_400


@pytest.mark.parametrize(
    "flags",
    [
        "--since 2026-09-03",
        "--until 2026-09-02",
        "--since 2026-09-02 --until 2026-09-03 --agent codex,pi",
        "--agent claude",
        "--project shop --since 2026-09-02",
        "--project /work/app",
    ],
)
def test_narrows_to_the_total_that_usage_gives(flags, scratch_state, audit, command):
    chance = random.Random(2)
    for agent in EVERY:
        for project in "/work/app", "/work/shop":
            chat = agent(scratch_state, project, start=START + chance.randrange(2 * DAY))
            for _ in range(3):
                idle(chat, 2).wait(chance.randrange(2 * DAY))
            helper = chat.subagent()
            helper.project = "/work/elsewhere"
            chat.save(), idle(chat.fork().wait(DAY), 2).save(), idle(helper, 1).save()
    whole, report = audit(), audit(flags=flags.split())
    usage = json.loads(command("usage", *flags.split(), "--json")[1])
    assert 0 < report.usd() == Decimal(usage["total_usd"]) < whole.usd()
    assert report["requests"] == sum(row["requests"] for row in usage["rows"])
    assert audit()["sources"] == whole["sources"]


def test_a_period_stands_beside_the_one_before(scratch_state, audit, command):
    chat = read(Claude(scratch_state).prompt("Look."), "a.py", 9000).reply()
    idle(idle(chat.wait(3 * DAY), 3).wait(2 * DAY), 4).save()
    flags = ["--since", "2026-09-05", "--until", "2026-09-07"]
    report, earlier = audit(flags=flags), audit(flags=["--since", "2026-09-02", "--until", "2026-09-04"])
    assert [(each["period"], each["requests"], each["total_usd"]) for each in report["periods"]] == [
        ("from 2026-09-05 to 2026-09-07", 4, report["total_usd"]),
        ("from 2026-09-02 to 2026-09-04", 3, earlier["total_usd"]),
    ]
    file = report.source("file", "/work/app/a.py")
    assert (file["loads"], file["entering_usd"]) == (0, "0") and Decimal(file["carried_usd"]) > 0
    assert "from 2026-09-02 to 2026-09-04" in command("audit", *flags)[1]
    assert audit()["periods"] == []


def test_says_when_nothing_matches(chat, command):
    chat.reply().save()
    assert "No requests match" in command("audit", "--all", "--project", "nowhere")[1]
