"""What Claude Code's Read tool may open. Hooks run outside the permission system, so its rules are applied here.

Where the host's reading of a rule is in doubt, a restriction is read widely and a grant narrowly.
"""
