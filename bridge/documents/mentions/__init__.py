"""Which documents a prompt names."""
