"""What a seat can cite that no seat wrote: a file, a web page, code or a calculation."""

from typing import Literal

from roundtable_schemas.base import Contract

SourceKind = Literal["file", "web", "code", "calculation"]


class SourcePassage(Contract):
    id: str
    """Such as `S2.14`."""
    locator: str
    """Where to look in the source, such as "page 3", "row 7" or a heading. It may be empty."""
    text: str
    """Plain text, as it stands in the source. A table's row comes after its header's line."""
    cells: list[tuple[str, str]] = []
    """For a table's row: each column's name and value."""
    warning: str = ""
    """Why its page may have been misread."""


class CitedSource(Contract):
    id: str
    """`S1`, `S2`, … count up through the chat."""
    kind: SourceKind
    title: str
    url: str | None = None
    """Always http or https."""
    published: str | None = None
    """As the search service gave it."""
    path: str | None = None
    """For a file of the project. Its passages' numbers are its lines'."""
    removed: bool = False
    """Whether these are lines that the diff removes, numbered as in the file before it."""
    sha256: str
    """Of a file as it was uploaded, or else of the text that was read."""
    passages: list[SourcePassage]
    """Those that something in the run cites, in order."""
    withheld: bool = False
    """Whether this is a private file in a share or a bundle. Then its passages have no text."""


class SourceNumbers(Contract):
    """The IDs that had been given out when a run began."""

    files: dict[str, str] = {}
    """The source's ID by the attachment's, for each file that the seats are shown."""
    code: dict[str, str] = {}
    """The same for the files of the diff, by a key that holds their SHA-256 and path."""
    last: int = 0
    """The highest number in the chat so far."""
    after_answers: bool = False
    """Whether the person has answered the seats' questions in an earlier run of the chat."""
    after_reading: bool = False
    """Whether the seats of this run or an earlier one had files to read with tools."""
