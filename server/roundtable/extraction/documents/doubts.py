"""Warnings about what anydoc reads wrongly, where a mended copy cannot prevent it."""

from itertools import pairwise

_REMEDY = "Save the file as DOCX to have them read."

FORMS = f"The values of check boxes and other form controls were left out. {_REMEDY}"
EQUATIONS = f"Equations in fields were left out. {_REMEDY}"
NESTED = f"Tables inside tables lost their rows and columns. {_REMEDY}"
SIGNS = f"Some signs from symbol fonts were left out, or show as a question mark. {_REMEDY}"
UNCOUNTED = (
    "Numbered paragraphs that are empty or in a table lost their numbers, so the numbers after "
    f"them may be too low. {_REMEDY}"
)
RESTARTED = (
    "Some lists start again or jump to another number, but were numbered straight on, so the "
    "numbers of items and headings may be wrong. Save the file as DOCX to keep them."
)
INDENTED_ROWS = (
    "Some rows of a table start after its first column, and their first cells were moved into "
    "that column. Save the file as DOCX to keep them in place."
)
FAST_SAVED = (
    "This file was fast-saved, so some raised, hidden or deleted words may pass for plain text. "
    "Save it as DOCX to be sure."
)

_SLACK_TWIPS = 20


def skips_a_column(rows: list[list[int]]) -> bool:
    """Each row is given by the edges of its cells. An empty one stands between two tables."""
    neighbours = (sorted(pair) for pair in pairwise(rows) if min(map(len, pair)) > 1)
    return any(inner[0] + _SLACK_TWIPS > outer[1] for outer, inner in neighbours)
