"""The samples of `office` and `marked` as LibreOffice saves them in the formats that no installed library writes.

They are kept, so that tests need no LibreOffice. After changing a sample: `python -m tests.documents.samples.saved`.
"""

import lzma
import subprocess
import tempfile
from pathlib import Path

from tests.documents.samples import marked, office

FOLDER = Path(__file__).with_name("libreoffice")
SOURCES = {
    "contract.docx": ("doc", "odt", "rtf"),
    "ledger.xlsx": ("xls", "ods"),
    "briefing.pptx": ("ppt", "odp"),
}
MARKED = {"protocol.docx": ("doc", "odt", "rtf"), "budget.xlsx": ("xls", "ods"), "process.pptx": ("ppt", "odp")}
MARKED |= {"redacted.pptx": ("ppt", "odp"), "statement.docx": ("doc", "odt", "rtf"), "payroll.xlsx": ("xls", "ods")}
NAMES = [
    f"{Path(source).stem}.{kind}" for source, kinds in SOURCES.items() for kind in (Path(source).suffix[1:], *kinds)
]


def sample(path):
    """Writes the sample that has the path's name, such as contract.docx or ledger.ods."""
    if path.name in SOURCES | MARKED:
        return getattr(office if path.name in SOURCES else marked, path.stem)(path)
    path.write_bytes(lzma.decompress((FOLDER / f"{path.name}.xz").read_bytes()))
    return path


def save_again():
    with tempfile.TemporaryDirectory() as scratch:
        for name, kinds in (SOURCES | MARKED).items():
            source = sample(Path(scratch, name))
            for kind in kinds:
                profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
                subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, name], cwd=scratch, check=True)
                saved = source.with_suffix(f".{kind}")
                (FOLDER / f"{saved.name}.xz").write_bytes(lzma.compress(saved.read_bytes()))


if __name__ == "__main__":
    save_again()
