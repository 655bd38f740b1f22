import random

import pytest

from bridge.audit.attribution.context import Context, Entry
from bridge.audit.totals import divide

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize("seed", range(30))
def test_charges_as_if_every_token_were_priced_one_by_one(seed):
    chance, context, expected = random.Random(seed), Context(), {}
    for _ in range(40):
        new = [Entry(("file", "a"), 0, chance.randrange(9)) for _ in range(chance.randrange(4))]
        owners = [entry for entry in context.entries + new for _ in range(entry.tokens)]
        starts = [0, *sorted(chance.choices(range(len(owners) + 1), k=3))]
        steps = [(start, chance.randint(-50, 50)) for start in starts]
        expected |= dict.fromkeys(new, 0)
        for position, entry in enumerate(owners):
            expected[entry] += sum(change for start, change in steps if start <= position)
        context.charge(steps, new)
        if chance.random() < 0.3:
            reopened = context.pop(chance.randint(0, len(context.entries)))
            for entry in reopened:
                entry.tokens = chance.randrange(9)
            context.push([entry for entry in reopened if chance.random() < 0.8])
    context.pop()
    assert {entry: entry.entering + entry.carrying for entry in expected} == expected


def test_shares_add_up_and_follow_their_weights():
    chance = random.Random(3)
    for _ in range(2000):
        whole, weights = chance.randrange(10**6), [chance.randrange(50) for _ in range(chance.randint(1, 6))]
        shares = divide(whole, weights)
        assert sum(shares) == whole
        assert not any(weights) or all(abs(s - whole * w / sum(weights)) < 1 for s, w in zip(shares, weights))
