"""How much HTML is read. Past a limit a file is refused."""

from roundtable.extraction.limits import MB

MAX_TAGS = 300_000
"""Opening ones, in a page or in all the chapters of a book."""
MAX_DEPTH = 5_000
"""Of elements within elements. Tables, lists and quotes reach Python's own limit sooner."""
MAX_STYLE_CHARACTERS = 3 * MB
MAX_STYLE_RULES = 2_000
"""Of those that can change how a page's text is read. Each takes a pass over the page."""
MAX_STYLE_MATCHES = 3_000_000
"""Of a rule with an element."""
