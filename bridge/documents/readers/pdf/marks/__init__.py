"""What is drawn through, over or beside the text and changes its meaning."""
