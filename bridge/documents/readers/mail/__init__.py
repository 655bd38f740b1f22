"""E-mail, as .eml and as Outlook's .msg."""
