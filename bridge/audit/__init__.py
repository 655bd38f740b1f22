"""Where the tokens and dollars went."""
