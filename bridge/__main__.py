"""Runs one module's `main()` in a bare interpreter: `python -I -S __main__.py MODULE LIBRARIES ARG...`.

The package is `bridge` in a checkout and `leadline` in a wheel, so it is found by its folder.
LIBRARIES is a list of folders to import from, in the form of PATH, and may be empty.
"""

import os
import sys

if __name__ == "__main__":
    parent, package = os.path.split(os.path.dirname(os.path.abspath(__file__)))
    _, module, libraries, *arguments = sys.argv
    sys.argv = [package, *arguments]
    sys.path += [*filter(None, libraries.split(os.pathsep)), parent]
    sys.exit(__import__(f"{package}.{module}", fromlist=["main"]).main())
