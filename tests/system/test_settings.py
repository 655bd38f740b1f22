import pytest

from bridge.system import files, settings
from bridge.system.errors import UsageError

ROOM = settings.Setting("cache_mb", 5, settings.whole_number(1, 10_000), "")


def test_a_flag_goes_before_a_variable_before_the_file_before_the_default(monkeypatch):
    assert ROOM.resolve() == (5, "default")
    files.write(settings.config_file(), '{"version": 1, "cache_mb": 6}')
    assert ROOM.resolve() == (6, str(settings.config_file()))
    monkeypatch.setenv("LEADLINE_CACHE_MB", "7")
    assert ROOM.resolve() == (7, "LEADLINE_CACHE_MB")
    assert ROOM.resolve("8") == (8, "--cache-mb")


def test_settings_are_read_as_people_type_them():
    files.write(settings.config_file(), '\ufeff{\r\n "Cache-MB": " 1,000 ", "AUDIO": true}\r\n')
    assert (ROOM.value(), settings.Setting("audio", False, settings.switch, "").value()) == (1000, True)


@pytest.mark.parametrize("given", ["0", "-1", "1.5", "lots", "10001"])
def test_a_wrong_value_is_named_with_its_source_and_what_is_expected(monkeypatch, given):
    monkeypatch.setenv("LEADLINE_CACHE_MB", given)
    with pytest.raises(UsageError, match=r"from LEADLINE_CACHE_MB\). Set it to a whole number from 1 to 10,000"):
        ROOM.value()
