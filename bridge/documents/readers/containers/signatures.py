"""How files of each kind begin."""

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
PDF = b"%PDF-"
RTF = b"{\\rtf"
ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
