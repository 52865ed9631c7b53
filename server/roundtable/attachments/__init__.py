"""Files that are uploaded to a chat, and go with its questions."""
