"""The documents of a conversation: which of them its model may have, and keeping those current."""
