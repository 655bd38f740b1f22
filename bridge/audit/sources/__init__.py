"""Names the file, command or tool that a piece of context came from."""
