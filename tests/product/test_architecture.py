import ast
import re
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


def row(package):
    return next((number for number, names in enumerate(ROWS) if package in names), len(ROWS))


def imports():
    """Each import of one of our modules, as the importing file and the imported name."""
    for path in (ROOT / "bridge").rglob("*.py"):
        file = path.relative_to(ROOT)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                module = resolve_name("." * node.level + (node.module or ""), ".".join(file.parent.parts))
                yield from ((file, f"{module}.{alias.name}") for alias in node.names)


def test_imports_run_one_way():
    crossing = [(file, name) for file, name in imports() if name.split(".")[1] != file.parts[1]]
    assert len(crossing) > 100
    wrong = [
        f"{file} imports {name}"
        for file, name in crossing
        if row(name.split(".")[1]) <= row(file.parts[1]) and row(name.split(".")[1]) < len(ROWS)
    ]
    assert wrong == []


def test_the_package_never_names_itself_since_the_wheel_renames_it():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "bridge").rglob("*.py")}
    assert [path for path, text in sources.items() if "from bridge" in text or "import bridge" in text] == []


def test_the_locks_hold_hashes_and_no_addresses():
    for lock in *ROOT.glob("bridge/runtime/*.lock"), *ROOT.glob("tests/*.lock"):
        text = lock.read_text()
        assert "://" not in text
        assert re.fullmatch(r"([\w.-]+==.*\n( +--hash=sha256:.*\n)+)+", text), lock
