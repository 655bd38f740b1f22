"""The child processes in which documents are converted, under limits of time and memory."""
