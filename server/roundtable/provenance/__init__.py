"""Passages, and the checks that tie a brief to them. Pure functions: no I/O."""
