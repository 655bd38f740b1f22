"""Steps that the audit's tests script conversations with."""

from decimal import Decimal

from bridge.audit.attribution.sizing import FRAME

# Dollars for a token of the samples' Claude model.
WRITE, READ = Decimal("3.75e-6"), Decimal("0.30e-6")


def text(tokens, word="some"):
    """The samples' provider bills a token for four characters and nothing for a result's frame."""
    return (f"{word} words to read. " * (tokens + FRAME))[: 4 * (tokens + FRAME)]


def read(chat, name, tokens, **options):
    return chat.call("Read", {"file_path": name}, text(tokens, name), **options)


def idle(chat, requests):
    for _ in range(requests):
        chat.prompt("Go on, please.").reply()
    return chat
