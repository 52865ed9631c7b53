"""Carries a change from its plan to a branch."""
