import sys

import pytest

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 10), reason="for a machine that has only Python 3.9")


def test_it_says_what_to_install_when_no_newer_python_can_be_fetched(either_workshop):
    status, output = either_workshop.run("setup")
    assert (status, "The libraries need Python 3.10 or later, and this is 3.9" in output) == (1, True), output
    assert "install Python 3.13 from python.org or with your package manager, then run `leadline setup`" in output
