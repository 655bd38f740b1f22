"""Downloading the two sources. A download replaces the copy in force only once it has proved whole and plausible."""

from __future__ import annotations

import http.client
import json
import ssl
import statistics
import sys
import time
import urllib.request
from typing import Any

from ... import __version__
from ...system import files, wording
from ...system.errors import LeadlineError, UsageError
from .. import names, tables
from ..published import Published
from ..tables import LIMITS, RATES, Edition, Rows, Table
from . import genai_prices, litellm

LARGEST = 50_000_000
SECONDS = 60
_SOURCES = {RATES: "genai-prices", LIMITS: "LiteLLM"}
_MACOS_CERTIFICATES = "/etc/ssl/cert.pem"


def refresh(name: str, url: str) -> Table:
    """Fetch one source, and put it in force."""
    old, now = tables.in_force(name), time.time()
    try:
        content = _download(url)
    except (OSError, http.client.HTTPException) as error:
        raise LeadlineError(f"{url} could not be downloaded ({getattr(error, 'reason', None) or error}).") from None
    try:
        providers, rows = _extract(name, json.loads(content))
        _check(name, rows, old.rows())
        if name == LIMITS:
            rows = litellm.with_retired(rows, old.rows(), now)
        elif lost := _lost_models(rows, old.rows()):
            raise LeadlineError(f"{url} looks older than the data in force: it lacks {', '.join(lost[-3:])}.")
        encoded = tables.encode(Edition(_SOURCES[name], url.rpartition("@")[2], "fetched", now), providers, rows)
        new = Table(encoded)
        both = {each: new if each == name else tables.in_force(each) for each in (RATES, LIMITS)}
        list(Published(both[RATES], both[LIMITS]).every())  # each entry can be read back
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise LeadlineError(f"{url} is not in the format of {_SOURCES[name]} that Leadline knows ({cause}).") from None
    files.write(tables.fetched_file(name), encoded, durable=True)
    return new


def _download(url: str) -> bytes:
    if not url.lower().startswith(("https://", "http://")):
        raise UsageError(f"{url!r} is not a web address. Give one that starts with https://.")
    request = urllib.request.Request(url, headers={"User-Agent": f"leadline/{__version__}"})
    deadline, content = time.monotonic() + SECONDS, bytearray()
    trusted = ssl.create_default_context()
    if sys.platform == "darwin":  # python.org's Python has no certificates until its user installs them
        trusted.load_verify_locations(_MACOS_CERTIFICATES)
    with urllib.request.urlopen(request, timeout=SECONDS / 4, context=trusted) as reply:
        while part := reply.read1(1 << 16):
            content += part
            if len(content) > LARGEST:
                raise OSError(f"it is over {wording.size(LARGEST)}")
            if time.monotonic() > deadline:
                raise OSError(f"it took over {SECONDS} seconds")
        if reply.length:
            raise OSError(f"the reply was cut off {wording.size(reply.length)} before its end")
    return bytes(content)


def _extract(name: str, document: Any) -> tuple[dict[str, Any], Rows]:
    if name == RATES:
        return genai_prices.extract(document)
    return {}, litellm.extract(document, tables.in_force(RATES).providers)


def _check(name: str, new: Rows, old: Rows) -> None:
    """A renamed field or a changed unit parses well, and shows only against the figures that are in force."""
    for figure in ("input", "output") if name == RATES else ("max_input", "max_output"):
        before, after = _figures(old, figure), _figures(new, figure)
        ratios = [after[model] / value for model, value in before.items() if model in after]
        if len(ratios) < len(before) / 2:
            raise ValueError(f"it gives {figure} for only {len(ratios):,} of the {len(before):,} models in force")
        if not 0.2 < statistics.median(ratios) < 5:
            raise ValueError(f"its figures for {figure} are in another unit")


def _lost_models(new: Rows, old: Rows) -> list[str]:
    """The feed has no date, but it only grows. One that loses more makers' models than it gains is an old copy."""
    before, after = ({name for name, row in rows.items() if names.maker_of(name) in row} for rows in (old, new))
    return sorted(before - after) if len(before - after) > len(after - before) else []


def _figures(rows: Rows, figure: str) -> dict[tuple[str, str], float]:
    found = {}
    for name, row in rows.items():
        for seller, entry in row.items():
            if isinstance(entry, dict):
                holder = entry["prices"]["standard"][-1]["tiers"][0][1] if "prices" in entry else entry
                if value := float(holder.get(figure, 0)):
                    found[name, seller] = value
    return found
