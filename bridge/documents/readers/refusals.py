"""The causes that several formats share."""

CUT_SHORT = "The file is cut short or damaged. Download or save it again."
BROKEN_PART = "A part of the file is missing or damaged. Download or save it again."
PASSWORD = "The file is protected by a password. Save a copy without one, and convert that."
RIGHTS = "The file is encrypted for certain readers only. Save an unprotected copy, and convert that."
