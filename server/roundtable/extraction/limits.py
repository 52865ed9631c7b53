"""How much of a file is read, and at what cost. Past a limit a file is refused, never trimmed."""

MB = 2**20

MAX_FILE_BYTES = 20 * MB
MAX_PAGES = 500
MAX_TEXT_CHARACTERS = 4_000_000
"""About a million tokens, and more than `MAX_PAGES` of small print."""

MAX_UNPACKED_BYTES = 200 * MB
MAX_XML_BYTES = 50 * MB
"""Of a file's XML, which takes about ten times its size once parsed."""
MAX_XML_TAGS = 3_000_000
"""Time goes by tags, and a few kilobytes can unpack to millions of empty ones."""
MAX_ZIP_ENTRIES = 10_000

MAX_PIXELS = 64_000_000
MAX_JPEG_PIXELS = 210_000_000
"""Phones take 200-megapixel photos, and a JPEG can be decoded at an eighth of its size."""
MAX_IMAGE_SIDE = 2_000
MAX_IMAGE_BYTES = 1_500_000
"""Of the image that is sent: ten of them, as base64, fit the requests that providers accept."""

MAX_PICTURES = 20
"""Of one file's pages."""
MAX_PICTURE_SIDE = 1_500
MAX_PICTURE_BYTES = 500_000

MAX_SECONDS = 30
MAX_MEMORY_BYTES = 1024 * MB
MAX_AT_ONCE = 2
