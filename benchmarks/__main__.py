"""Runs the suites and prints their rows. A suite is a module with `rows(home, large) -> Iterator[Row]`."""

import argparse
import importlib
from pathlib import Path

from tests.rig import FakeAnthropic, FakeOpenAI, Home

SUITES = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "\ndef rows(" in path.read_text("utf-8")
)

parser = argparse.ArgumentParser(prog="scripts/bench", description="Time Leadline beside its peers.")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
parser.add_argument("--large", action="store_true", help="add the inputs of a gigabyte and more")
args = parser.parse_args()
if unknown := set(args.suites) - set(SUITES):
    parser.error(f"there is no suite {unknown.pop()}")

missed = 0
for suite in args.suites or SUITES:
    print(f"\n{suite}")
    with FakeAnthropic() as anthropic, FakeOpenAI() as openai, Home(anthropic, openai) as home:
        for row in importlib.import_module(f"benchmarks.{suite}").rows(home, args.large):
            target, met = "", True
            if row.at_least is not None:
                target, met = f"at least {row.at_least:g}", row.figure >= row.at_least
            if row.at_most is not None:
                target, met = f"at most {row.at_most:g}", row.figure <= row.at_most
            missed += not met
            remarks = "; ".join(filter(None, [row.detail, target and f"target {target}: {'met' if met else 'MISSED'}"]))
            print(f"  {row.case:<52} {row.figure:7.2f} {row.unit}" + (f" ({remarks})" if remarks else ""), flush=True)
raise SystemExit(int(missed > 0))
