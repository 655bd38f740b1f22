import json
import random
from decimal import Decimal
from functools import partial
from typing import get_args

import pytest

from bridge.audit.attribution.walk import Attribution
from bridge.audit.totals import dollars
from bridge.pricing.catalog import Catalog
from bridge.pricing.requests import rates_of, tokens_of
from bridge.transcripts.conversation import Cut, Details, Item, Kind, Request
from tests.audit.chats import text
from tests.transcripts.samples import EVERY, START, Usage

pytestmark = pytest.mark.libraries


def anything(agent, home, chance):
    """A conversation with every kind of step, and usage that often makes no sense."""
    chat = agent(home).prompt("Begin.")
    chats = [chat]
    for _ in range(chance.randrange(60)):
        odd = Usage(*(chance.choice([0, 3, chance.randrange(300_000)]) for _ in range(3)), chance.randrange(3) * 999)
        usage, roll = odd if chance.random() < 0.25 else None, chance.random()
        if roll < 0.55:
            lines = ["cat a b c", "head a; git diff", "cat > a <<E\nx\nE", "cat a", "ls"]
            calls = [("bash", {"command": line}, text(chance.choice([0, 300, 5000]))) for line in lines]
            chat.calls(chance.sample(calls, chance.randint(1, 3)), usage=usage)
        elif roll < 0.85:
            chat.reply(usage=usage).wait(chance.choice([1, 400, 5000])).prompt(text(chance.randrange(99)))
        elif roll < 0.9:
            chat.compact()
        elif roll < 0.94:
            chat.model = chance.choice(["claude-opus-4-7", "gpt-5.4", "homemade-7", "claude-sonnet-4-5"])
        elif roll < 0.97 and hasattr(chat, "leaf"):
            chat.leaf = chance.choice([record.get("uuid") or record.get("id") for record in chat.records])
        else:
            chats.append(chat := (chat.reply().fork() if roll < 0.99 else chat.subagent()).prompt("Go on."))
    return chats


@pytest.mark.parametrize("seed", range(12))
def test_the_sources_of_any_history_add_up_to_the_bill_that_usage_gives(seed, scratch_state, audit, command):
    chance = random.Random(seed)
    for agent in EVERY:
        for chat in anything(agent, scratch_state, chance):
            chat.save()
    report, bill = audit(), json.loads(command("usage", "--json")[1])
    assert report.usd() == Decimal(bill["total_usd"]) > 0
    assert report["requests"] == sum(row["requests"] for row in bill["rows"])
    amounts = [source[field] for source in report["sources"] for field in ("tokens", "entering_usd", "carried_usd")]
    assert min(Decimal(amount or 0) for amount in amounts) >= 0


def noise(chance):
    """Events in any order, with counts that contradict each other."""
    items, context = 0, chance.choice([0, 50, 20_000])
    for number in range(chance.randrange(60)):
        roll = chance.random()
        if roll < 0.55:
            kind, words = chance.choice([*get_args(Kind), "result", "result"]), "x y " * chance.choice([0, 1, 30, 3000])
            arguments = chance.choice([{}, {"command": "cat a b; ls"}, {"command": 3, "path": [], "input": 1}])
            yield Item(kind, words, chance.choice(["bash", "Read", "Write", "exec", ""]), arguments, roll < 0.03)
            items, context = items + 1, context + len(words) // 4
        elif roll < 0.92:
            context = max(0, context + chance.choice([0, 0, 1, -1]) * 3 * 10 ** chance.randrange(5))
            cached, output = chance.choice([0, context, chance.randint(0, context)]), chance.choice([0, 1, 50, 5000])
            written = chance.randint(0, context - cached)
            model = chance.choice(["claude-sonnet-4-5"] * 9 + ["gpt-5.4", "homemade-7"])
            counts = context - cached - written, output, cached, written, chance.randint(0, written), roll < 0.6
            rest = chance.choice([0, 0, output, output + 5]), chance.random() < 0.1, "title" * (chance.random() < 0.1)
            yield Request(str(number), int(START) + 100 * number, model, "", "", "", *counts, *rest)
        else:
            kept = chance.choice([range(chance.randint(0, items)), [n for n in range(items) if chance.random() < 0.6]])
            yield Cut(chance.choice(["compaction", "rewind", "prune"]), kept)


def test_the_context_is_always_the_prompt_and_the_sources_are_always_the_bill():
    def watch(step):
        assert sum(entry.tokens for entry in step.context.entries) == step.request.context
        assert min(entry.tokens for entry in step.context.entries) >= 0

    catalog = Catalog()
    rates = partial(rates_of, catalog=catalog)
    for seed in range(1000):
        events = list(noise(random.Random(seed)))
        totals, _ = Attribution("claude", Details(), catalog, lambda request: not request.copy, watch).run(events)
        billed = [event for event in events if isinstance(event, Request) and not event.copy and rates(event)]
        bill = sum(rates(request).cost(tokens_of(request)).total for request in billed)
        assert dollars(sum(cost.total for cost in totals.sources.values())) == bill, seed
