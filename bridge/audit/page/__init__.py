"""The report as one page that needs no network, drawn with plotly.js from the `plotly` package."""

from __future__ import annotations

import base64
import hashlib
import json
from importlib import metadata
from pathlib import Path
from string import Template

from ...system import files
from ...system.errors import LeadlineError
from ..report import Report
from . import content

_HERE = Path(__file__).parent
_SIGNATURE, _HEAD = "<title>Leadline audit</title>", 1000  # every page of ours has this within so many bytes


def check_target(path: Path) -> None:
    """Refuse to replace anything but an earlier page, or an empty file."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not (head := file.read(_HEAD)) or _SIGNATURE.encode() in head:
                return
    raise LeadlineError(f"{path} exists and is not a page that Leadline wrote. Give another name, or delete it.")


def write(report: Report, path: Path) -> None:
    library, licence = _plotly()
    script = (_HERE / "page.js").read_text(encoding="utf-8")
    page = Template((_HERE / "page.html").read_text(encoding="utf-8")).substitute(
        allowed_scripts=" ".join(map(_fingerprint, (library, script))),
        signature=_SIGNATURE,
        style=(_HERE / "page.css").read_text(encoding="utf-8"),
        # With no "<" in it, a transcript's text cannot end the element that holds it.
        data=json.dumps({**content.of(report), "licence": licence}, separators=(",", ":")).replace("<", "\\u003c"),
        library=library,
        script=script,
    )
    files.write(path, page)


def _plotly() -> tuple[str, str]:
    """Its script and its licence. The Python side of the package is not needed."""
    try:
        package = metadata.distribution("plotly")
        script = Path(str(package.locate_file("plotly/package_data/plotly.min.js"))).read_text(encoding="utf-8")
    except (metadata.PackageNotFoundError, FileNotFoundError):
        raise LeadlineError("The chart library, plotly, is missing. Run `leadline setup`, then try again.") from None
    return script, package.read_text("licenses/LICENSE.txt") or "MIT licence"


def _fingerprint(script: str) -> str:
    """The page's security policy runs these two scripts and nothing else."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
