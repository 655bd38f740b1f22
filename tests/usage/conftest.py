import json
import time

import pytest

from bridge.cli import main
from bridge.pricing.catalog import Catalog
from bridge.usage import history, views
from bridge.usage.summary import Question


@pytest.fixture
def printed(capsys):
    """Runs `leadline usage` in this process, and returns what it printed."""

    def run(*arguments, status=0):
        assert main.run(["usage", *map(str, arguments)]) == status
        output = capsys.readouterr()
        return output.out or output.err

    return run


@pytest.fixture
def usage(printed):
    return lambda *arguments: json.loads(printed(*arguments, "--json"))


@pytest.fixture(autouse=True)
def time_zone():
    """UTC, until a test sets another."""
    with pytest.MonkeyPatch.context() as patch:

        def change(zone):
            patch.setenv("TZ", zone)
            time.tzset()

        change("UTC0")
        yield change
    time.tzset()


@pytest.fixture
def report():
    """The same data as `usage` gives, for a test that asks often enough to feel the loading of prices."""
    catalog = Catalog()
    return lambda *by: views.as_data(history.report(Question(by or ["day"]), catalog), catalog)
