"""Coding agents as seats: the person's own programs, launched for each call."""
