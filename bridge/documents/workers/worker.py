"""The process in which the engines run. It converts one job after another, until its parent hangs up or ends it."""

from __future__ import annotations

import faulthandler
import json
import os
from pathlib import Path

from ...system.errors import LeadlineError
from ..cache import entries
from ..model import Conversion, Job, failure, job_from_json, stamp
from ..options import PICTURES_ONLY
from .children import status_for

_GRACE_SECONDS = 10


def main() -> int:
    with open(0, "rb", closefd=False) as orders:
        for order in orders:
            job, engine, draft, seconds = json.loads(order)
            # The parent enforces the limits. This ends a hung engine whose parent was killed.
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=2)
            try:
                entries.write_manifest(Path(draft), _convert(job_from_json(job), engine, Path(draft)))
            except OSError as error:
                return status_for(error)
            faulthandler.cancel_dump_traceback_later()
    return 0


def _convert(job: Job, engine: str, draft: Path) -> Conversion:
    try:
        from .. import pipeline
        from . import drawing

        convert = drawing.draw if engine == PICTURES_ONLY else pipeline.convert
        conversion = convert(job.source, draft, job.options._replace(engine=engine))
        # iCloud and Dropbox change a file's stamp when they download it, so the content decides.
        if stamp(os.stat(job.source)) != job.stamp and entries.key_of(job.source, job.options) != job.key:
            return failure("It changed while it was being converted. Try again once it is saved.")
    except ImportError as error:
        return failure(f"A library does not load ({error}). Run `leadline setup --rebuild`.")
    except MemoryError:
        return failure("The machine ran out of memory while converting it. Split it, or close other programs.")
    except LeadlineError as error:
        return failure(str(error))
    except Exception as error:
        return failure(_unexpected(error))
    return conversion


def _unexpected(error: Exception) -> str:
    """A library's own message may quote the document, and notes go to the model as Leadline's words."""
    if os.environ.get("LEADLINE_DEBUG"):
        import traceback

        return traceback.format_exc()
    if isinstance(error, OSError) and error.errno:
        return f"Converting it failed ({os.strerror(error.errno)}). Check the file and the free space, then try again."
    return f"The converter failed on it ({type(error).__name__}). Save or export it again; LEADLINE_DEBUG=1 shows more."
