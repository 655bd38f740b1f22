"""Finds secrets in text and masks them, for the hand-off, sync and the audit."""
