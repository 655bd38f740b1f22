"""Leadline beside its peers, on generated inputs. Run with scripts/bench."""
