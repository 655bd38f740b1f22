"""Reads a sample back, for tests to compare with what was written."""

from bridge.transcripts import readers
from bridge.transcripts.conversation import Cut, Details, Item, Request

from .chat import Usage


def transcript_of(chat):
    chat.save()
    (found,) = [t for t in readers.find() if t.path == str(chat.path) and t.session in ("", chat.id)]
    return found


def read(chat):
    """Its events and details. The cheap reading must give the same requests."""
    transcript, details = transcript_of(chat), Details()
    events = list(readers.events(transcript, details))
    assert list(readers.requests(transcript, Details())) == [e for e in events if isinstance(e, Request)]
    return events, details


def requests(chat):
    return [event for event in read(chat)[0] if isinstance(event, Request)]


def items(chat, kind):
    return [event for event in read(chat)[0] if isinstance(event, Item) and event.kind == kind]


def usage(request):
    return Usage(*(getattr(request, field) for field in Usage._fields))


def prompts(chat):
    """For each request that is a step, the texts in its context. A call goes by its tool."""
    texts, context, found = [], [], []
    for event in read(chat)[0]:
        if isinstance(event, Cut):
            context = list(event.kept)
        elif isinstance(event, Item):
            context.append(len(texts))
            texts.append(event.tool if event.kind == "call" else event.text)
        elif not event.aside:
            found.append([texts[number] for number in context])
    return found
