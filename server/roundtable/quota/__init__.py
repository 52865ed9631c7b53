"""Allowances of hits, rate limits, and the addresses that guests are known by."""
