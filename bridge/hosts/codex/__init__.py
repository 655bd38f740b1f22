"""Codex: its program, its app-server and its state."""
