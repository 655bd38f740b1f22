"""The checkout under test."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def copy_product(folder):
    """Copy the working tree, without what only its developers need."""
    skipped = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "tests", "benchmarks")
    return Path(shutil.copytree(ROOT, folder, ignore=skipped))
