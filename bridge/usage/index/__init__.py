"""The usage index: the token counts of every request that was ever read, which outlive the transcripts."""
