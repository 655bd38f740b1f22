"""Runs one module's `main()` in a bare interpreter: `python -I -S __main__.py MODULE LIBRARIES ARG...`.

The package is `bridge` in a checkout and `leadline` in a wheel, so it is found by its folder.
LIBRARIES is a list of folders to import from, one a line, and may be empty.
"""

import os
import sys
from importlib import machinery


class HealingLoader(machinery.SourceFileLoader):
    """On a full disk, Python before 3.13 saves half of a .pyc, and then fails on it at every import, for good.

    The cure is in a loader since a caller may catch the error, and take it for a missing library or a damaged document.
    """

    def get_code(self, fullname: str):  # type: ignore[no-untyped-def]
        try:
            return super().get_code(fullname)
        except (EOFError, ValueError):
            from contextlib import suppress
            from importlib.util import cache_from_source

            with suppress(OSError):
                os.unlink(cache_from_source(self.path))
            return self.source_to_code(self.get_data(self.path), self.path)


if __name__ == "__main__":
    compiled = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
    sys.path_hooks.insert(0, machinery.FileFinder.path_hook(compiled, (HealingLoader, machinery.SOURCE_SUFFIXES)))
    parent, package = os.path.split(os.path.dirname(os.path.abspath(__file__)))
    _, module, libraries, *arguments = sys.argv
    sys.argv = [package, *arguments]
    sys.path += [*libraries.splitlines(), parent]
    sys.exit(__import__(f"{package}.{module}", fromlist=["main"]).main())
