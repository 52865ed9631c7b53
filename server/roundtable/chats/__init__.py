"""Chats: saved for an account, or in memory for a guest."""
