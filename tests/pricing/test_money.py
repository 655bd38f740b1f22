from decimal import Decimal

import pytest

from bridge.pricing import money


@pytest.mark.parametrize(
    ("amount", "dollars", "cents"),
    [
        ("0", "$0.00", "$0.00"),
        ("1234.565", "$1,234.57", "$1,234.57"),
        ("0.0042", "$0.0042", "<$0.01"),
        ("0.0000001", "<$0.000001", "<$0.01"),
        ("-2.5", "-$2.50", "-$2.50"),
    ],
)
def test_only_zero_is_shown_as_zero(amount, dollars, cents):
    assert (money.dollars(Decimal(amount)), money.cents(Decimal(amount))) == (dollars, cents)


def test_a_rate_keeps_all_its_digits_and_no_price_is_not_zero():
    assert [money.rate(rate) for rate in (Decimal(3), Decimal("0.0375"), None)] == ["$3.00", "$0.0375", "no price"]
