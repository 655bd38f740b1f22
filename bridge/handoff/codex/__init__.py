"""Codex's side of a hand-off: importing a thread, opening it, and reading the work done in it."""
