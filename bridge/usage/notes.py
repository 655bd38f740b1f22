"""All that the figures of a report leave out or assume."""

from __future__ import annotations

from collections.abc import Mapping

from ..pricing import requests
from ..pricing.requests import some
from ..system import wording
from .history import Report


def of(report: Report) -> list[str]:
    summary, gaps, loss = report.summary, report.gaps, report.loss
    found = requests.sentences(summary.caveats)
    if summary.missing_output:
        found.append(requests.missing_output_sentence(summary.missing_output, summary.missing_usd))
    if gaps.damaged:
        found.append(f"Skipped {_spread(gaps.damaged, 'damaged line')}. Any usage there is left out.")
    if gaps.unknown:
        found.append(f"Left out the usage of {_spread(gaps.unknown, 'unknown record')}. A newer Leadline may read it.")
    if gaps.unreadable:
        found.append(f"Could not read {some(gaps.unreadable, 3)}. Check for damage, and check the permissions.")
    found += report.notes
    if loss.requests:
        whose = [f"{count:,} of {name or 'unknown conversations'}" for name, count in loss.requests.items()]
        lost = wording.count(sum(loss.requests.values()), "request")
        found.append(f"Damage to the history has lost {lost} whose transcripts are gone: {some(whose, 3)}.")
    if loss.unnamed:
        unnamed = wording.count(loss.unnamed, "request")
        found.append(f"Damage to the history has lost the conversation and project of {unnamed}, which still count.")
    return found


def _spread(by_file: Mapping[str, int], noun: str) -> str:
    return f"{wording.count(sum(by_file.values()), noun)} in {some(by_file, 1)}"
