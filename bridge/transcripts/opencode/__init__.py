"""OpenCode's databases and its older files."""
