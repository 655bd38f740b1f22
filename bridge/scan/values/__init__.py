"""What a name or an expression stands for."""
