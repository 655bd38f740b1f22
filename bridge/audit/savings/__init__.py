"""Turns the replays of a user's history into advice: what to set, where, and what that would have saved."""
