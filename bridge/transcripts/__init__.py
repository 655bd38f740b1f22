"""One reader for each agent's conversations."""
