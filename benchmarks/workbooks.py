"""Large workbooks through `leadline convert`, beside the `markitdown` command and a bare pass of openpyxl.

Each row has a number, a text of its own, a repeated text, a date, a price and a formula with its result. The memory
figure is the peak of the largest process, the worker.
"""

import shutil
import sys
from pathlib import Path

from tests.documents.samples.large import orders

from .measure import Command, costs, faster, memory, race, terminal

READ_ROWS = "import openpyxl, sys; print(sum(1 for _ in openpyxl.load_workbook(sys.argv[1], read_only=True).active))"


def rows(home, large):
    def empty_the_cache():
        shutil.rmtree(Path(home.env["LEADLINE_HOME"], "cache/documents"), ignore_errors=True)

    def convert(count):
        path = orders(home.project / f"{count}.xlsx", count)
        return terminal("convert", path, "--json", expect=f'"rows": {count}', before=empty_the_cache)

    peers = Command(["markitdown", "50000.xlsx"]), Command([sys.executable, "-c", READ_ROWS, "50000.xlsx"])
    short, long, markitdown, openpyxl = race(home, convert(50_000), convert(500_000), *peers, runs=1, warm_up=False)
    yield faster("50,000 rows", short, markitdown, "markitdown")
    yield faster("50,000 rows", short, openpyxl, "openpyxl only reading them")
    yield costs("500,000 rows", long, short, "50,000 rows", at_most=12)
    yield memory("500,000 rows", long, at_most=300)
