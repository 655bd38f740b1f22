import json

import pytest

from bridge.pricing import tables


@pytest.mark.parametrize("name", [tables.RATES, tables.LIMITS])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_row_read_alone_is_the_row_of_the_whole_file(name, ending):
    content = (tables.SHIPPED / f"{name}.json").read_bytes()
    rows = {key: row for key, row in json.loads(content).items() if key}
    table = tables.Table(content.replace(b"\r", b"").replace(b"\n", ending))
    assert {key: table.row(key) for key in rows} == table.rows() == rows
    assert [table.row(key) for key in ("", "}", 'gpt-5": ', "no-such-model")] == [{}] * 4
