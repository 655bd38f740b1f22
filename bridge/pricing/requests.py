"""From a recorded request to its price."""

from __future__ import annotations

from ..transcripts.conversation import Request
from .catalog import Catalog
from .rates import STANDARD, Rates


def rates_of(request: Request, catalog: Catalog) -> Rates | None:
    """The rates of its date, tier and mode, or None if its model has no known price."""
    model = catalog.find(request.model, request.provider)
    return model.rates(request.time, request.context, request.mode or STANDARD, request.region) if model else None
