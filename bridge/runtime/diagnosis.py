"""Turns what a failed venv, pip or uv printed into its cause and the next step."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..system import terminal
from ..system.errors import LeadlineError

_ADVICE = {
    "ensurepip": "This Python has no venv module. Install it (python3-venv on Debian and Ubuntu) or uv",
    "no space left": "The disk is full. Free 1 GB",
    "do not match the hashes|hash mismatch": "A download did not match the lock's hash. Check your package mirror",
    "connect|dns error|name resolution|failed to (fetch|download)|timed out|proxyerror|network|certificate": (
        "The download server could not be reached. Check the network and any proxy"
    ),
}
_NO_WHEEL = re.compile(r"no matching distribution found for ([\w.-]+)|([\w.-]+)(?:\{[^}]*\})?==\S+ has no \w* ?wheels")


class NoWheelError(LeadlineError):
    """A locked package is not made for this Python or platform."""

    def __init__(self, package: str) -> None:
        super().__init__(f"{package} has no wheel for this Python and platform, or your package mirror lacks it.")
        self.package = package


def diagnose(program: str, lines: Sequence[str]) -> LeadlineError:
    said = "\n".join(lines).lower()
    advice = next((advice for signs, advice in _ADVICE.items() if re.search(signs, said)), None)
    if not advice and (missing := _NO_WHEEL.search(said)):
        return NoWheelError(missing[1] or missing[2])
    quoted = "\n".join(f"  {terminal.shorten(line, 200)}" for line in lines[-4:] if line)
    return LeadlineError(f"{program} said:\n{quoted}\n{advice or 'Mend that'}, then run `leadline setup`.")
