"""Opens a page in headless Chromium, with a scratch profile and its own use of the network turned off."""

import os
import subprocess
import tempfile

from tests.rig import needs

_FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
_FLAGS += " --disable-component-update --disable-sync --enable-logging=stderr"


def chromium(page, *flags):
    """What it printed, and the messages in the page's console."""
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with tempfile.TemporaryDirectory() as profile:
        program = needs("chromium", "chromium-browser", "google-chrome")
        argv = [program, *_FLAGS.split(), *as_root, f"--user-data-dir={profile}", *flags, page.as_uri()]
        env = {"PATH": os.environ["PATH"], "HOME": profile}
        done = subprocess.run(argv, env=env, capture_output=True, encoding="utf-8", errors="replace", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout, [line for line in done.stderr.splitlines() if "CONSOLE" in line]
