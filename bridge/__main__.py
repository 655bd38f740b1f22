"""Runs one module's `main()` in a bare interpreter: `python -I -S __main__.py MODULE LIBRARIES ARG...`.

The package is `bridge` in a checkout and `leadline` in a wheel, so it is found by its folder.
LIBRARIES is a list of folders to import from, one a line, and may be empty.
"""

import os
import sys
from _frozen_importlib_external import SourceFileLoader, cache_from_source  # importlib's own, and already loaded

_get_code = SourceFileLoader.get_code


def get_code(loader: SourceFileLoader, name: str) -> object:
    """On a full disk, Python before 3.13 saves half of a .pyc, and then fails on it at every import, for good.

    The cure is here since a caller may catch the error, and take it for a missing library or a damaged document.
    """
    try:
        return _get_code(loader, name)
    except (EOFError, ValueError):
        try:  # noqa: SIM105 (the .pyc may be contextlib's own)
            os.unlink(cache_from_source(loader.path))
        except OSError:
            pass
        return loader.source_to_code(loader.get_data(loader.path), loader.path)


if __name__ == "__main__":
    SourceFileLoader.get_code = get_code  # type: ignore[assignment]
    parent, package = os.path.split(os.path.dirname(os.path.abspath(__file__)))
    _, module, libraries, *arguments = sys.argv
    sys.argv = [package, *arguments]
    sys.path += [*libraries.splitlines(), parent]
    sys.exit(__import__(f"{package}.{module}", fromlist=["main"]).main())
