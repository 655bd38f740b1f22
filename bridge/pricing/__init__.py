"""Rates, token counts and what a workload costs."""
