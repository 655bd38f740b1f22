import ast
import re
import subprocess
import sys
from fnmatch import fnmatch
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tests.rig import ROOT

# A package imports only from rows below its own.
ROWS = [
    {"hook"},
    {"cli"},
    {"documents", "handoff", "sync", "audit", "scan"},
    {"limits"},
    {"usage"},
    {"pricing"},
    {"transcripts"},
    {"hosts"},
    {"runtime", "masking"},
    {"system"},
]
# The modules that need the private environment. All others use the standard library alone, and run on Python 3.9.
SECOND_LAYER = [
    "audit.*",
    "documents.detection",
    "documents.grading",
    "documents.pipeline",
    "documents.readers.*",
    "documents.workers.worker",
    "scan.*",
    "transcripts.*.reader",
    "transcripts.codex.billing",
    "transcripts.decoding",
    "transcripts.opencode.*",
    "transcripts.pi.*",
    "transcripts.readers",
    "usage.history",
    "usage.index.reading",
    "usage.views",
]


def row(package):
    return next((number for number, names in enumerate(ROWS) if package in names), len(ROWS))


MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "bridge").rglob("*.py")
}


def imported_by(module):
    """The modules of ours that it imports, at its top or in a function."""
    path = MODULES[module]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = resolve_name("." * node.level + (node.module or ""), ".".join(path.relative_to(ROOT).parent.parts))
            yield from (name if (name := f"{source}.{alias.name}") in MODULES else source for alias in node.names)


def package_of(module):
    return [*module.split("."), ""][1]


def test_imports_run_one_way():
    pairs = [(one, other) for one in MODULES for other in imported_by(one) if package_of(one) != package_of(other)]
    assert len(pairs) > 100
    assert [(one, other) for one, other in pairs if row(package_of(other)) <= row(package_of(one))] == []


def test_no_imports_run_in_a_circle():
    order = TopologicalSorter({module: set(imported_by(module)) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_all_but_the_listed_modules_load_with_the_standard_library_alone():
    first_layer = [module for module in MODULES if not any(fnmatch(module, f"bridge.{it}") for it in SECOND_LAYER)]
    others_systems = {"macos": "darwin", "windows": "win32"}
    here = [module for module in first_layer if others_systems.get(module.split(".")[-1], sys.platform) == sys.platform]
    program = """
import importlib, sys
for module in sys.argv[1:]:
    try:
        importlib.import_module(module)
    except ImportError as error:
        print(module, error)
"""
    done = subprocess.run([sys.executable, "-S", "-c", program, *here], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr, len(here) > 100) == ("", "", True)


def test_the_package_never_names_itself_since_the_wheel_renames_it():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "bridge").rglob("*.py")}
    assert [path for path, text in sources.items() if "from bridge" in text or "import bridge" in text] == []


def test_the_locks_hold_hashes_and_no_addresses():
    for lock in *ROOT.glob("bridge/runtime/*.lock"), *ROOT.glob("tests/*.lock"):
        text = lock.read_text()
        assert "://" not in text
        assert re.fullmatch(r"([\w.-]+==.*\n( +--hash=sha256:.*\n)+)+", text), lock
