"""The Markdown that all readers share, so that a table or a number looks the same in every format."""
