"""A setting's value: from its flag, else its LEADLINE_* variable, else the config file, else its default."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from . import files, paths
from .errors import UsageError

FORMAT = 1
T = TypeVar("T")


class Setting(Generic[T]):
    """Each feature declares its own in `options.SETTINGS`. `parse` raises ValueError with what it expects."""

    def __init__(self, name: str, default: T, parse: Callable[[str], T], meaning: str) -> None:
        self.name, self.default, self.parse, self.meaning = name, default, parse, meaning
        self.variable = f"LEADLINE_{name.upper()}"
        self.flag = "--" + name.replace("_", "-")

    def value(self, flag: str | None = None) -> T:
        return self.resolve(flag)[0]

    def resolve(self, flag: str | None = None) -> tuple[T, str]:
        """The value, and where it came from."""
        if flag is not None:
            given, source = flag, self.flag
        elif os.environ.get(self.variable):
            given, source = os.environ[self.variable], self.variable
        elif (entry := stored().get(self.name)) is not None:
            given = "\n".join(map(str, entry)) if isinstance(entry, list) else str(entry)
            source = str(config_file())
        else:
            return self.default, "default"
        try:
            return self.parse(given.strip()), source
        except ValueError as error:
            raise UsageError(f"{self.name} is {given!r} (from {source}). Set it to {error}.") from None


def config_file() -> Path:
    return paths.config() / "settings.json"


def stored() -> dict[str, object]:
    record = files.read_record(config_file(), FORMAT) or {}
    return {key.lower().replace("-", "_"): value for key, value in record.items() if key != "version"}


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return text.lower()

    return parse


def switch(text: str) -> bool:
    on, off = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
    if text.lower() not in on + off:
        raise ValueError("on or off")
    return text.lower() in on


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "").removesuffix(".0")
        if not (digits.isdecimal() and least <= int(digits) <= most):
            raise ValueError(f"a whole number from {least:,} to {most:,}")
        return int(digits)

    return parse


def spelled(value: object) -> str:
    """A value as the user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        value = ", ".join(map(str, value))
    return "not set" if value in (None, "") else str(value)
