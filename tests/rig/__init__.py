"""Runs Leadline, and the real Claude Code and Codex, in a scratch home against scripted model servers."""

from .home import REGISTRY, Home, Result
from .models import FakeAnthropic, FakeOpenAI, Tool, tokens
from .product import ROOT, copy_product
from .programs import needs
from .terminal import Terminal

__all__ = [
    "REGISTRY",
    "ROOT",
    "FakeAnthropic",
    "FakeOpenAI",
    "Home",
    "Result",
    "Terminal",
    "Tool",
    "copy_product",
    "needs",
    "tokens",
]
