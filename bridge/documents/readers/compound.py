"""The container of the older Office formats and of Outlook messages."""

from __future__ import annotations

from pathlib import Path

import olefile

from .reading import DamagedError

CUT_SHORT = "The file is cut short or damaged. Download or save it again."


def open_compound(source: Path) -> olefile.OleFileIO:
    try:
        compound = olefile.OleFileIO(str(source))
    except (OSError, ValueError, IndexError) as error:
        if getattr(error, "errno", None):
            raise
        raise DamagedError(CUT_SHORT) from error
    # Readers pad what is missing, so look for sectors that are in use and lie past the end.
    if not compound.root.kids or _claims_more_than_it_holds(compound, source):
        compound.close()
        raise DamagedError(CUT_SHORT)
    return compound


def _claims_more_than_it_holds(compound: olefile.OleFileIO, source: Path) -> bool:
    sectors = -(-source.stat().st_size // compound.sectorsize) - 1
    starts = (entry.isectStart for entry in compound.direntries if entry and entry.size and not entry.is_minifat)
    return any(sectors <= sector <= olefile.MAXREGSECT for sector in (*compound.fat, *starts))
