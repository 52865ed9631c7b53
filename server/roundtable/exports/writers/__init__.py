"""One module for each format, with `write(document) -> bytes`."""
