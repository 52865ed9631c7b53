"""A chat as a file to keep or send."""
