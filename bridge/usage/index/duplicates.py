"""Leaving one record of each request in the index, by the rule of `transcripts.copies`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain

from ...transcripts import copies
from . import packs
from .tables import Index

_AT_ONCE = 100_000  # keys held as Python objects, which take 60 bytes each
Renamed = dict[tuple[int, int], int]  # a request's key, under the key that format 1 gave it and its prompt's size


def remove(index: Index) -> None:
    """Check each pack that was added since the last time against all the others."""
    keys = {number: packs.keys_of(pack, packs.head_of(pack)) for number, pack in index.packs()}
    for new in _slices(keys, index.ledger.checked):
        if suspects := _suspects(keys, new):
            involved = [it for it in keys if it < new.stop and not suspects.isdisjoint(packs.numbers(keys[it]))]
            _settle(index, involved, suspects, keys)
    index.ledger = index.ledger._replace(checked=index.ledger.last_pack)


def rename(index: Index, renamed: Renamed) -> None:
    """Format 1 knew a relay's replies by their ids alone. Under their present keys they can be told from the new."""
    former = {key for key, _ in renamed}
    changed = []
    for number, pack in index.packs() if renamed else ():
        head = packs.head_of(pack)
        keys = packs.numbers(packs.keys_of(pack, head))
        if not head.reading and not former.isdisjoint(keys):
            sizes = (request.most_context for request in packs.one_by_one(pack))
            changed.append((number, [renamed.get(known, known[0]) for known in zip(keys, sizes)]))
    for number, new in changed:
        index.replace_pack(number, packs.changed(index.pack(number), new, [True] * len(new)))


def _slices(keys: Mapping[int, bytes], checked: int) -> list[range]:
    found, start, size = [], checked + 1, 0
    for pack, packed in keys.items():
        size += len(packed) // copies.KEY_BYTES if pack > checked else 0
        if size > _AT_ONCE:
            found.append(range(start, pack + 1))
            start, size = pack + 1, 0
    return [*found, range(start, max(keys, default=0) + 1)]


def _suspects(keys: Mapping[int, bytes], new: range) -> set[int]:
    """Every key of the new packs that occurs twice up to there, and perhaps some that do not."""
    seen: set[int] = set()
    suspects: set[int] = set()
    for pack in new:
        own = packs.numbers(keys.get(pack, b""))
        if_distinct = len(seen) + len(own)
        seen.update(own)
        if len(seen) < if_distinct:
            suspects.update(own)
    earlier = (packs.numbers(packed) for pack, packed in keys.items() if pack < new.start)
    return suspects | seen.intersection(chain.from_iterable(earlier))


def _settle(index: Index, involved: list[int], suspects: set[int], keys: dict[int, bytes]) -> None:
    heads = {pack: packs.head_of(index.pack(pack)) for pack in involved}
    oldest: dict[tuple[str, str, str], int] = {}  # a thread that was archived has two entries
    for number, entry in sorted(index.entries.items()):
        oldest.setdefault((entry.agent, entry.source, entry.thread or entry.path), number)

    new_keys: dict[int, list[bytes]] = defaultdict(list)
    for pack, head in heads.items():
        new_keys[head.transcript] += [keys[pack]] if head.reading else []

    @lru_cache(maxsize=1)
    def read_again(transcript: int) -> set[int]:
        return set(packs.numbers(b"".join(new_keys[transcript])))

    def precedence(pack: int) -> tuple[bool, int, int]:
        """The oldest thread comes first, and within a thread the latest reading, which may correct an earlier one."""
        head = heads[pack]
        entry = index.entries[head.transcript]
        return not entry.path, oldest[entry.agent, entry.source, entry.thread or entry.path], -head.reading

    def records(pack: int) -> copies.Records:
        head = heads[pack]
        columns, own = packs.columns_of(index.pack(pack), head), packs.numbers(keys[pack])
        ranked = zip(own, map(copies.rank, columns.output, columns.copy))
        if head.reading:
            return ranked
        # What an earlier release made of a transcript gives way to what this one reads there, even if that is less.
        again = read_again(head.transcript)
        return [(key, -1 if key in again else rank) for key, rank in ranked]

    involved.sort(key=precedence)
    for pack, wanted in zip(involved, copies.counted(lambda: map(records, involved), suspects)):
        if not any(wanted):
            index.replace_pack(pack, None)
            del keys[pack]
        elif not all(wanted):
            index.replace_pack(pack, rest := packs.changed(index.pack(pack), packs.numbers(keys[pack]), wanted))
            keys[pack] = packs.keys_of(rest, packs.head_of(rest))
