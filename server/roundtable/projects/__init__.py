"""Folders that chats are about, and the snapshots of them that seats read."""
