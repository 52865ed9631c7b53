"""Links to frozen snapshots of chats."""
