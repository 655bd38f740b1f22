import datetime
import random
from decimal import Decimal

import pytest

from bridge.documents.readers.workbooks.number_formats import BUILT_IN, formatter

pytestmark = pytest.mark.libraries
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 123456789012345, "123456789012345"),
        ("@", 12, "12"),
        ("0", 2.5, "3"),
        ("0.00", 1.005, "1.01"),
        ("0.00", -0.001, "0.00"),
        ("#,##0", -1234567.8, "-1,234,568"),
        ("#,##0", 0, "0"),
        ("#.##", 0.5, ".5"),
        ("0.0#", 2, "2.0"),
        ('#,##0.0,,"M"', 12_340_000, "12.3M"),
        ("0.0%", 0.0725, "7.3%"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("0.00E+00", 0.000999999, "1.00E-03"),
        ("##0.0E+0", 12345, "12.3E+3"),
        ("# ?/?", 2.5, "2 1/2"),
        ("# ?/8", 0.26, "2/8"),
        ("(000) 000-0000", 2025550143, "(202) 555-0143"),
        ("000\\/00", 12345, "123/45"),
        ("#,##0.00\\ [$€-407]", 1234.5, "1,234.50 €"),
        ("[$-409]0;[Red](0)", -4, "(4)"),
        (ACCOUNTING, -1199, "$(1,199.00)"),
        (ACCOUNTING, 0, "$-"),
        ('[>=1000]0.0,"k";0', 1500, "1.5k"),
        ('[>=1000]0.0,"k";0', -5, "-5"),
        ('"Yes";"Yes";"No"', 0, "No"),
        ('General" kg"', 2.5, "2.5 kg"),
        (";;;", 42, "[hidden: 42]"),
        ("dd/mm/yyyy", 46085, "04/03/2026"),
        ("dddd, mmmm d", 46085, "Wednesday, March 4"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("h:mm AM/PM", 0.5, "12:00 PM"),
        ("hh:mm:ss", 0.999999999, "00:00:00"),
        ("mm:ss.0", 61.5 / 86400, "01:01.5"),
        ("[h]:mm", 1.5, "36:00"),
        ("yyyy", 1e9, "1000000000"),
    ],
)
def test_a_value_is_shown_as_excel_shows_it(code, value, shown):
    assert formatter(code)(value) == shown


def test_what_is_shown_is_the_value_to_the_last_digit_shown():
    chance = random.Random(1)
    for _ in range(3000):
        value, places = chance.uniform(-1, 1) * 10 ** chance.randint(-3, 6), chance.randint(1, 5)
        shown = formatter(chance.choice(["0.", "#,##0.", "000."]) + "0" * places)(value)
        assert abs(Decimal(shown.replace(",", "")) - Decimal(value)) <= Decimal("0.501").scaleb(-places)


def test_dates_agree_with_the_calendar():
    for day in random.Random(2).sample(range(61, 100_000), 2000):
        assert formatter(BUILT_IN[14])(day) == str(datetime.date(1899, 12, 30) + datetime.timedelta(day))


def test_no_code_however_odd_fails():
    chance = random.Random(3)
    pieces = [*'0#?.,%;/ -"\\_*@[]$ymdhseg', "E+", "AM/PM", "General", "[h]", "[>5]", "[$€-1]", "10"]
    for _ in range(5000):
        code = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        for value in 0, -1.5, 45000.25, 1e300, 1e-300:
            assert isinstance(formatter(code)(value), str), code
