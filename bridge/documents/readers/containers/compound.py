"""The container of the older Office formats and of Outlook messages."""

from __future__ import annotations

from pathlib import Path

import olefile

from ..reading import CUT_SHORT, DamagedError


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


def stream(compound: olefile.OleFileIO, name: str) -> bytes:
    return compound.openstream(name).read() if compound.get_type(name) == olefile.STGTY_STREAM else b""


def storages(compound: olefile.OleFileIO, prefix: str) -> list[dict[str, bytes]]:
    """The streams of each storage whose path begins with `prefix`."""
    found: dict[str, dict[str, bytes]] = {}
    for path in compound.listdir():
        if len(path) == prefix.count("/") + 2 and "/".join(path).startswith(prefix):
            found.setdefault(path[-2], {})[path[-1]] = compound.openstream(path).read()
    return list(found.values())


def _claims_more_than_it_holds(compound: olefile.OleFileIO, source: Path) -> bool:
    sectors = -(-source.stat().st_size // compound.sectorsize) - 1
    streams = (entry for entry in compound.direntries if entry and entry.entry_type != olefile.STGTY_STORAGE)
    starts = (entry.isectStart for entry in streams if entry.size and not entry.is_minifat)
    return any(sectors <= sector <= olefile.MAXREGSECT for sector in (*compound.fat, *starts))
