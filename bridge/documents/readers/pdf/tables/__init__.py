"""Finds a page's tables from where its words and rules are, and checks that its printed rows survive."""
