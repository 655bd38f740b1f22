import ctypes
import subprocess
import sys

import pytest

from tests.documents.samples import pdf
from tests.rig import ROOT

pytestmark = pytest.mark.libraries


def shape(kind):
    """What the calling convention knows of a type."""
    if kind is None or kind in (ctypes.c_float, ctypes.c_double):
        return kind
    return ctypes.sizeof(kind)


def test_each_function_is_declared_as_pypdfium2_declares_it():
    import pypdfium2_raw

    from bridge.documents.readers.pdf.library import SIGNATURES, pdfium

    def declared(library, name):
        function = getattr(library, name)
        return [shape(kind) for kind in (function.restype, *function.argtypes)]

    assert {name: declared(pdfium, name) for name in SIGNATURES} == {
        name: declared(pypdfium2_raw, name) for name in SIGNATURES
    }


def test_an_ordinary_pdf_loads_none_of_the_slow_libraries(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf.mixed())
    program = (
        "import sys; from bridge.documents.pipeline import Path, Options, convert; folder = Path(sys.argv[1]);"
        "print(convert(folder / 'a.pdf', folder, Options()).verdict.value, *sys.modules)"
    )
    verdict, *loaded = subprocess.check_output([sys.executable, "-c", program, tmp_path], cwd=ROOT, text=True).split()
    assert verdict == "partial"
    assert not {"markitdown", "pdfminer", "PIL", "numpy", "pypdfium2_raw", "dataclasses", "logging"} & set(loaded)
