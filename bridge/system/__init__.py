"""Files, paths, processes, settings and terminal text. Nothing here knows of a feature."""
