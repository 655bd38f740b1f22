"""What features raise. A message says what happened, to which file, and what to do next."""

import os


class LeadlineError(Exception):
    """The work could not be done."""

    status = 1


class UsageError(LeadlineError):
    """The call was wrong: a bad flag, setting or input field."""

    status = 2


class NewerFormatError(LeadlineError):
    """A later release wrote the file, so this one must neither read nor replace it."""


def explain(error: BaseException) -> str:
    """Any exception as a message for the user."""
    if isinstance(error, LeadlineError):
        return str(error)
    if isinstance(error, FileNotFoundError) and not error.filename and _current_folder_is_gone():
        return "The current folder has been deleted. Change to one that exists, then try again."
    if isinstance(error, OSError) and error.strerror:
        where = f": {error.filename}" if error.filename else ""
        return f"{error.strerror}{where}. Check the path, its permissions and the free space, then try again."
    return (
        f"Unexpected {type(error).__name__}: {error}. "
        "Run `leadline doctor`; with LEADLINE_DEBUG=1 the command shows the traceback for a bug report."
    )


def _current_folder_is_gone() -> bool:
    try:
        return not os.getcwd()
    except FileNotFoundError:
        return True
