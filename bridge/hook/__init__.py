"""Claude Code's events in, replies out."""
