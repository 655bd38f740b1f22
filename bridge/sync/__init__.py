"""Gives Codex the instructions and skills that Claude Code has, and checks that Codex sees them."""
