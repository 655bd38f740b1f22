"""A conversation as the other agent gets it: plain steps, masked and within a budget."""
