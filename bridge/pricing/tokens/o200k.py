"""Exact counts in OpenAI's o200k_base encoding, by tiktoken with a shipped vocabulary, so nothing is downloaded."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...system import processes

if TYPE_CHECKING:
    from tiktoken import Encoding

VOCABULARY = Path(__file__).parents[1] / "data/o200k_base.gz"  # the split pattern, then the tokens by rank
SEPARATOR = b"\xc0\xc1"  # in no token
LONGEST_RUN = 200_000  # tiktoken panics on a million blanks in a row

_SHORT = 150_000
_PART = 1 << 17
# Where the pattern always splits: at the start of a line, after a word, and after a number.
_BOUNDARY = re.compile(r'\n(?=[^\s/])|[A-Za-z](?=[ ,."])|[0-9](?=[ ,.A-Za-z])')


def count(text: str) -> int:
    """Special-token strings count as the ordinary text that they are. Raises ValueError where tiktoken cannot count."""
    encoding = _for_short(text) if len(text) <= _SHORT and not _whole.cache_info().currsize else _whole()

    def count_part(part: str) -> int:
        if len(part) > LONGEST_RUN and re.search(rf"(?<!\s)\s{{{LONGEST_RUN}}}", part):
            raise ValueError(f"the text has over {LONGEST_RUN:,} blanks in a row")
        return len(encoding.encode_ordinary(part))

    if len(text) <= _PART:
        return count_part(text)
    with ThreadPoolExecutor(min(8, processes.cores())) as pool:
        return sum(pool.map(lambda span: count_part(text[span]), _spans(text)))


def _spans(text: str) -> Iterator[slice]:
    start = 0
    while boundary := _BOUNDARY.search(text, start + _PART):
        yield slice(start, start := boundary.end())
    yield slice(start, None)


@cache
def vocabulary() -> tuple[str, list[bytes]]:
    pattern, *tokens = gzip.decompress(VOCABULARY.read_bytes()).split(SEPARATOR)
    return pattern.decode(), tokens


@cache
def _whole() -> Encoding:
    tokens = vocabulary()[1]
    return _encoding(dict(zip(tokens, range(len(tokens)))))


def _for_short(text: str) -> Encoding:
    """Loading every token takes longer than counting a short text, which can only use tokens that occur in it."""
    data = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()  # as tiktoken mends it
    starts = {data[at : at + 4] for at in range(len(data))}
    starts |= {start[:length] for start in starts for length in (1, 2, 3)}
    return _encoding({token: rank for rank, token in enumerate(vocabulary()[1]) if rank < 256 or token[:4] in starts})


def _encoding(ranks: dict[bytes, int]) -> Encoding:
    from tiktoken import Encoding

    return Encoding("o200k_base", pat_str=vocabulary()[0], mergeable_ranks=ranks, special_tokens={})
