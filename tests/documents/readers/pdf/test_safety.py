import pytest

from bridge.documents.readers.pdf import safety
from tests.documents.samples import pdf

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(
    ("content", "cause"),
    [(pdf.locked(), "password"), (pdf.truncated(), "truncated"), (b"", "empty"), (b"<html>Sign in</html>", "PDF")],
    ids=["locked", "truncated", "empty", "a web page"],
)
def test_a_locked_or_broken_file_is_objected_to(tmp_path, content, cause):
    (source := tmp_path / "a.pdf").write_bytes(content)
    assert cause in safety.objection(source)
    assert not safety.looks_sound(source)


@pytest.mark.parametrize("content", [pdf.memo(), pdf.scan()], ids=["memo", "scan"])
def test_a_sound_file_passes(tmp_path, content):
    (source := tmp_path / "größe #1.pdf").write_bytes(content)
    assert (safety.objection(source), safety.looks_sound(source)) == (None, True)
