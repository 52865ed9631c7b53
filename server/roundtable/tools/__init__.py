"""What a seat can use in the middle of its turn."""
