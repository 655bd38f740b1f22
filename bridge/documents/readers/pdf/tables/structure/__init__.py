"""The columns, rows and cells of one table."""
