"""Claude Code as a host: its conversations as steps, and the ways in which work returns to it."""
