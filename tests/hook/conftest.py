import json

import pytest

from tests.rig import copy_product


@pytest.fixture(scope="session")
def product(tmp_path_factory):
    return copy_product(tmp_path_factory.mktemp("product") / "plugin")


@pytest.fixture
def ask(home, product):
    """One turn of the real host, with nothing allowed beyond its defaults. Gives all that the model was sent."""

    def turn(text, *flags, calls=()):
        home.anthropic.script(*calls)
        host = ("claude", "-p", "--permission-mode=manual", f"--plugin-dir={product}")
        done = home.run(*host, *flags, stdin=text)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.dumps(home.anthropic.requests[-1]["messages"], ensure_ascii=False)

    return turn
