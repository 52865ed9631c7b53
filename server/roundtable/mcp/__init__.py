"""The council as tools for a coding assistant."""
