import json

import pytest

from bridge.pricing import catalog as catalogs


@pytest.fixture
def catalog():
    return catalogs.Catalog()


@pytest.fixture
def override():
    """Writes the user's overrides file, and returns a catalog that has read it."""

    def write(models):
        catalogs.overrides_file().parent.mkdir(parents=True, exist_ok=True)
        catalogs.overrides_file().write_text(json.dumps({"version": 1, "models": models}))
        return catalogs.Catalog()

    return write
