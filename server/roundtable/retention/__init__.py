"""Removes old traces and chats, if the operator asks for that."""
