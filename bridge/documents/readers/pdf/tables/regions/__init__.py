"""Where on a page its tables are."""
