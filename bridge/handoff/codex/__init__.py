"""Codex as a host: its program, its app-server, its importer and its state."""
