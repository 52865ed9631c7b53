"""Runs other people's programs: confined, and so that none outlives us."""
