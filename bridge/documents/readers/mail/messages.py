"""What an e-mail looks like in Markdown, whichever format it was saved in."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..collector import Collector
from ..markdown import markup

ENCRYPTED = "The message is encrypted. Open it in a mail program, and save or print it without encryption."
_NOT_WORDS = r"\b(https?|mailto|cid):\S+|\[(image:|picture)[^\]]*\]"
_STRUCTURE = ("\n| --- |", "[Picture ", "~~", "</del>", "</ins>", "</sup>", "</sub>", "[hidden: ", "☒", "☐")
_OWN_WORDS = 0.05  # the share of a version's words that the other may lack, and still stand for it


def head(subject: str, fields: Iterable[tuple[str, str]]) -> str:
    lines = [markup.item(f"**{name}:** {markup.one_line(value)}") for name, value in fields if value.strip()]
    return markup.join([markup.heading(1, subject), *lines])


def weigh(body: str, collector: Collector) -> None:
    collector.weigh(body)
    if "-----BEGIN PGP MESSAGE-----" in body:
        collector.lose("Some or all of the message is encrypted with PGP, and cannot be read.")


def best_of(versions: list[str]) -> str:
    """A message often has a plain and a formatted version, plainest first. Where they differ in substance, both."""
    versions = [version for version in versions if version.strip()]
    if len(versions) < 2:
        return "".join(versions)
    plain, rich = versions[0], versions[-1]
    if "[covered]" in rich:  # the plain version has the words that were blacked out
        return rich
    structured = any(mark in rich for mark in _STRUCTURE)
    if not structured and _covers(plain, rich):
        return plain
    if _covers(rich, plain):
        return rich
    return markup.join([rich, "**The plain-text version differs:**", plain])


def _covers(text: str, other: str) -> bool:
    mine, theirs = (set(re.findall(r"\w+", re.sub(_NOT_WORDS, "", each.lower()))) for each in (text, other))
    lacking = theirs - mine - set(re.findall(r"\w+", re.sub(r"~~|</?\w+[^<>]*>", "", text.lower())))
    return len(lacking) <= _OWN_WORDS * len(theirs) and not any(word.isdigit() and len(word) > 1 for word in lacking)
