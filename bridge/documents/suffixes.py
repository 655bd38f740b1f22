"""The endings that mark a document. Every prompt is searched for these, so this module imports nothing."""

AUDIO = (".wav", ".mp3", ".m4a", ".mp4")
OFFICE = (".docx", ".doc", ".pptx", ".ppt", ".xlsx", ".xlsm", ".xls", ".odt", ".odp", ".ods", ".rtf", ".epub")
CONTAINERS = (".msg", ".eml", ".zip")
SUFFIXES = (".pdf", *OFFICE, *CONTAINERS, *AUDIO)
