"""The limits of `/v1`, beside those of any run."""

MAX_MESSAGES = 2_000
MAX_VALUES = 50_000
"""In all of a body's objects and lists. Clients send long conversations, and tools' schemas."""
