"""One reader for each format. They run in the private environment, in a child process."""
