"""Conversations to Codex and back."""
