"""Roles, templates and saved councils."""
