"""Finished conversions, keyed on the document's content and on the code that converted it.

An entry is a folder, KEY. It is built as KEY.<random>.draft by whoever holds KEY.lock, given a manifest with a
checksum of each of its files, and renamed into place.
"""

from __future__ import annotations

import json
import os
import zlib
from _blake2 import blake2b  # hashlib's own, without the 3 ms that it takes to load OpenSSL
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path

from ...runtime import environment
from ...system import code_checksum, files, paths
from ...system.errors import LeadlineError
from ..model import Conversion, Document, Job, Options, conversion_as_json, conversion_from_json, file_names

FORMAT = 1
MANIFEST = "entry.json"
KEY_LENGTH = 24
_stand_in: list[Path] = []  # for the cache, while a sandbox keeps this process from writing there


def root() -> Path:
    return _stand_in[0] if _stand_in else paths.cache() / "documents"


@contextmanager
def temporary_if_read_only() -> Iterator[None]:
    """A host's sandbox may let its model write only to the project and the temporary folder."""
    import tempfile

    try:
        tempfile.TemporaryFile(dir=files.private_folder(root())).close()
    except OSError as error:
        try:
            _stand_in.append(Path(tempfile.mkdtemp(prefix="leadline-")))
        except OSError:
            raise LeadlineError(
                f"Nothing can be written to {root()} or the temporary folder ({error.strerror}). In a sandbox, "
                "ask the user to name the document in a prompt, or to let this command run outside the sandbox."
            ) from None
    try:
        yield
    finally:
        _stand_in.clear()


def key_of(source: Path, options: Options) -> str:
    digest = blake2b(ascii((converter_version(), source.suffix.lower(), tuple(options))).encode())
    for block in _blocks(source):
        digest.update(block)
    return digest.hexdigest()[:KEY_LENGTH]


@cache
def converter_version() -> int:
    version = code_checksum.of(
        "documents", "pricing/tokens/ratios.py", "runtime/requirements.lock", "runtime/ocr.requirements.lock"
    )
    if environment.came_with_libraries():  # its libraries are not locked, and any upgrade touches their folder
        version += paths.PACKAGE.parent.stat().st_mtime_ns
    return version


def find(job: Job) -> Document | None:
    """The job's entry, if all of it is as its manifest says. A damaged one is removed."""
    folder = root() / job.key
    if not os.path.lexists(folder):
        return None
    conversion = read_manifest(folder)
    if conversion is None or not file_names(conversion):
        remove(folder)
        return None
    with suppress(OSError):
        os.utime(folder)  # pruning goes by the last use
    return Document(job.source, conversion, folder, cached=True)


def lock(key: str) -> AbstractContextManager[int]:
    """The right to convert a document. It raises `files.LockHeldError` while another process has it."""
    return files.locked(root() / f"{key}.lock", wait=0)


def is_locked(key: str) -> bool:
    try:
        with lock(key):
            return False
    except files.LockHeldError:
        return True


@contextmanager
def draft(key: str) -> Iterator[Path]:
    """An empty folder, which is removed afterwards unless it was published."""
    folder = files.private_folder(_draft_name(key))
    try:
        yield folder
    finally:
        if folder.exists():
            remove(folder)


def write_manifest(folder: Path, conversion: Conversion) -> None:
    checksums = {name: _checksum(folder / name) for name in file_names(conversion)}
    fields = conversion_as_json(conversion)
    files.write_record(
        folder / MANIFEST, FORMAT, {"conversion": fields, "checksums": checksums, "check": _check(fields)}
    )


def read_manifest(folder: Path) -> Conversion | None:
    """What a folder holds, or None if any of it is missing, empty or changed."""
    try:
        record = files.read_record(folder / MANIFEST, FORMAT) or {}
        conversion = conversion_from_json(record["conversion"])
        intact = record["check"] == _check(record["conversion"]) and all(
            (folder / name).stat().st_size and _checksum(folder / name) == record["checksums"][name]
            for name in file_names(conversion)
        )
    except (LeadlineError, OSError, LookupError, TypeError, ValueError, AttributeError):
        return None
    return conversion if intact else None


def publish(key: str, folder: Path) -> Path:
    """Rename a draft to its entry. The caller must hold the key's lock."""
    entry = root() / key
    try:
        folder.rename(entry)
    except OSError:
        if not read_manifest(entry):  # or else an equal one got there first
            raise
    return entry


def remove(folder: Path) -> int:
    """Rename first, so that no reader finds half of an entry. Returns the bytes freed."""
    with suppress(OSError):
        return files.remove(folder.rename(_draft_name(folder.name[:KEY_LENGTH])))
    return 0


def _draft_name(key: str) -> Path:
    return root() / f"{key}.{os.urandom(4).hex()}.draft"


def _check(fields: object) -> int:
    return zlib.crc32(json.dumps(fields).encode())


def _checksum(path: Path) -> int:
    checksum = 0
    for block in _blocks(path):
        checksum = zlib.crc32(block, checksum)
    return checksum


def _blocks(path: Path) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 18):
            yield block
