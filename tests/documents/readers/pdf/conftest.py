import pytest

from bridge.documents.model import Options


@pytest.fixture
def read(tmp_path):
    """Converts the bytes of a PDF, and returns the conversion and its Markdown."""
    from bridge.documents.pipeline import convert

    def run(content, **options):
        source = tmp_path / "sample.pdf"
        source.write_bytes(content)
        conversion = convert(source, tmp_path, Options(**options))
        return conversion, (tmp_path / conversion.markdown).read_text("utf-8") if conversion.markdown else ""

    return run
