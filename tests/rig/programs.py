"""Other programs that a test drives."""

import os
import shutil
import sys


def needs(*names):
    """The path of the first of these programs on PATH. Without one the test is skipped, or fails in Linux CI."""
    import pytest  # the rest of the rig also runs without it

    for path in filter(None, map(shutil.which, names)):
        return path
    missing = f"{names[0]} is not installed"
    return pytest.fail(missing) if os.environ.get("CI") and sys.platform == "linux" else pytest.skip(missing)
