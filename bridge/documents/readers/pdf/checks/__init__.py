"""Whether the Markdown carries the page."""
