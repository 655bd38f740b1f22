"""`leadline lsp` in a real headless Neovim, set up as docs/scan.md says."""

import json
import re
from pathlib import Path

import pytest

from tests.rig import ROOT, needs

pytestmark = pytest.mark.libraries

MODELS = {"gpt-9": {"rates": {"input": "1", "output": "10"}, "max_output": 8000}}
CALL = 'create("😀é😀", model="gpt-9"'


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_neovim_shows_hints_hovers_and_diagnostics_in_the_right_places(home, encoding):
    prices, setup, code = home.root / "leadline/config/prices.json", home.root / "setup.lua", home.project / "a #1.py"
    prices.parent.mkdir(parents=True)
    prices.write_text(json.dumps({"version": 1, "models": MODELS}))
    setup.write_text(re.search("```lua\n(.*?)```", (ROOT / "docs/scan.md").read_text("utf-8"), re.DOTALL)[1])
    code.write_bytes(f"# \f\u2028\r\n{CALL}, max_tokens=9000)\r\n".encode())
    script, launcher = Path(__file__).with_name("editor.lua"), ROOT / "scripts/leadline"

    result = home.run(
        needs("nvim"), "--clean", "--headless", "-l", *map(str, (script, launcher, setup, code, encoding))
    )

    seen = result.json()
    assert seen["encoding"] == encoding
    assert seen["hints"] == [[1, len(CALL.encode()), "cap 9,000, over the limit"]]
    assert seen["diagnostics"] == [['"gpt-9"', "cap_above_limit", "ERROR"]]
    assert seen["hover_beside"] == ""
    for fact in "input $1.00, output $10.00", "output 8,000", "prices from your overrides", "List prices from":
        assert fact in seen["hover"]
    assert seen["hints_after"] == [[1, len(CALL.encode()), "cap 1,000, up to $0.01"]]
