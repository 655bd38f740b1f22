"""genai-prices' own data, in the form of its update feed."""

from datetime import date, time
from decimal import Decimal


def genai_feed():
    from genai_prices.data import providers

    return [{key: value for key, value in _plain(provider).items() if key != "extractors"} for provider in providers]


def _plain(value):
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, (date, time)):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, Decimal):
        return float(value)
    if hasattr(value, "__dict__"):
        return {key.rstrip("_"): _plain(item) for key, item in vars(value).items() if item is not None}
    return value
