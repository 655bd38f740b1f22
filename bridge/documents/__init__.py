"""Documents to graded Markdown."""
