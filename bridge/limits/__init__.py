"""A subscription's usage limits, as Claude Code and Codex themselves report them."""
