"""A PDF's reading."""

from __future__ import annotations

from pathlib import Path

from ...conversion import Wishes
from .. import general
from ..reading import Reading


def read(source: Path, wishes: Wishes) -> Reading:
    return general.read(source, "pdf")
