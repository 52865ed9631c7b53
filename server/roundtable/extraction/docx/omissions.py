"""What a word processor's file is read without, in the same words for every format."""

from roundtable.extraction.results import Unreadable

PICTURES = "The pictures in the document were left out."
COMMENTS = "The comments in the document were left out."
EMBEDDED = "Objects and files embedded in the document were left out."
TRACKED = "Tracked changes were read as if accepted, so deleted text was left out."
HIDDEN = "Hidden text was left out."
SYMBOLS = "Some characters from symbol fonts could not be read, and show as \ufffd."
EQUATIONS = "Equations were written on one line, and may have lost some of their structure."
UNSEEN = (
    "Some text has the colour of its background, so a reader may not see it. "
    "It was read like the rest."
)


def only_pictures() -> Unreadable:
    return Unreadable(
        "FILE_SCANNED", "This document holds pictures and no text. Attach them as images."
    )
