"""Parsed source files, in shapes that every language shares."""
