"""Writes the container of Outlook messages and of encrypted Office files, which no installed library can."""

import struct

END, FREE, TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
SMALL = 4096  # shorter streams share one stream, in sectors of 64 bytes


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.chains = size, b"", []

    def add(self, content):
        first, count = len(self.chains), -(-len(content) // self.size)
        self.data += content.ljust(count * self.size, b"\0")
        self.chains += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        return struct.pack(f"<{len(self.chains)}I", *self.chains).ljust(-(-len(self.chains) // 128) * 512, b"\xff")


def compound(tree):
    """`tree` maps names to bytes, or to further trees."""
    large, small, entries = Sectors(512), Sectors(64), []

    def add(name, content, sibling):
        number, child, start, size = len(entries), FREE, END, 0
        entries.append(b"")
        if isinstance(content, dict):
            for each in content.items():
                child = add(*each, child)
            if not number:
                start, size = large.add(small.data), len(small.data)
        else:
            start, size = (small if len(content) < SMALL else large).add(content), len(content)
        kind = 5 if not number else 1 if isinstance(content, dict) else 2
        label = name.encode("utf-16-le")
        entries[number] = struct.pack(
            "<64sHBBIII36xIQ", label, len(label) + 2, kind, 1, FREE, sibling, child, start, size
        )
        return number

    add("Root Entry", tree, FREE)
    directory, small_table = large.add(b"".join(entries)), large.add(small.table())
    tables = range(len(large.chains), len(large.chains) + len(large.chains) // 127 + 1)
    large.chains += [TABLE] * len(tables)
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I",
        0x3E,
        3,
        0xFFFE,
        9,
        6,
        len(tables),
        directory,
        0,
        SMALL,
        small_table,
        len(small.table()) // 512,
        END,
        0,
    )
    return (head + struct.pack(f"<{len(tables)}I", *tables)).ljust(512, b"\xff") + large.data + large.table()
