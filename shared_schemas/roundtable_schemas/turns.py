"""One seat's contribution to one round."""

from typing import Literal

from roundtable_schemas.base import Contract
from roundtable_schemas.sources import SourceKind

TurnStatus = Literal["streaming", "completed", "refrained", "failed", "stopped"]
Stance = Literal["agree", "challenge", "extend"]


class Failure(Contract):
    """Why a call or a run failed. It never holds a key."""

    code: str
    message: str
    remedy: str


class Adjustment(Contract):
    """One way in which a model was asked otherwise than planned, so that it would answer."""

    feature: str
    """What was dropped or changed, such as `schema`, `tools` or `cap`. More may be added."""
    message: str


class Slice(Contract):
    start: int
    end: int


class Passage(Contract):
    """A citable slice of a turn's `text`. Offsets count code points, not UTF-16 units."""

    id: str
    start: int
    end: int
    sources: list[str] = []
    """The passages of sources that it cites."""
    heading: Slice | None = None
    """The heading that it stands under."""
    header: Slice | None = None
    """For a table's row: the table's header."""


class Point(Contract):
    stance: Stance
    target: str
    """The passage that this point answers."""
    text: str
    passage_id: str
    """The passage that holds this point in its own turn."""


class DroppedPoint(Contract):
    """A point that was left out of a critique. Nobody reads or cites it."""

    text: str
    target: str | None
    reason: Literal["MALFORMED", "UNKNOWN_PASSAGE"]


class Critique(Contract):
    refrain: bool = False
    points: list[Point] = []
    position: str = ""
    """The seat's answer as it now stands: the turn's passages after those of its points.

    It is one passage, but for a lead's final answer or revision, which is a whole text.
    """
    moved_by: list[str] = []
    """The passages that changed this seat's mind."""
    dropped: list[DroppedPoint] = []


class Source(Contract):
    """What a tool returned. Nobody has checked its text."""

    id: str = ""
    """The ID by which it is cited, such as `S3`. Empty in a run from before sources had IDs."""
    kind: SourceKind = "web"
    title: str
    url: str
    """Always http or https in `sources`, and empty in `local_sources`."""
    published: str | None = None
    path: str | None = None
    """Of the file that was read or searched, as the tools name it."""
    content: str
    lines: list[int] = []
    """With a `path`: the number in that file of each line of `content`."""
    cut_off: bool = False
    """Whether there was more than the seat had room to read."""


ToolResult = Source
"""The name that the server's code uses. `Source` was released before files were sources too."""


class Search(Contract):
    """One use of a tool."""

    tool: str = "internet_search"
    """Or `read_page`, `calculate`, `list_files`, `read_file` or `search_files`. More may be added.

    `inline_files` holds what was chosen for a seat that has no tools, and `agent` is a coding
    agent's use of a tool of its own, which has no results.
    """
    query: str
    """The search's words, the page's address, the expressions, or what was read."""
    status: Literal["searching", "completed", "failed"] = "searching"
    sources: list[Source] = []
    """The results from the web."""
    local_sources: list[Source] = []
    """The results that have no address, such as a calculation."""
    withheld: bool = False
    """In a share or a bundle: whether its query and results are left out, being private."""
    error: str | None = None


class Turn(Contract):
    id: str
    step: str = ""
    """The key of the step that it carries out."""
    round: int
    seat: str
    model: str
    """The model that was asked."""
    provider: str
    answered_by: str | None = None
    """The model that answered, as the provider reported it."""
    status: TurnStatus = "streaming"
    text: str = ""
    """Markdown. A failed or stopped turn keeps what had arrived."""
    reasoning: str = ""
    """The model's thinking. No other model reads it, and it cannot be cited."""
    cut_off: bool = False
    """Whether the reply ran into its length limit."""
    adjustments: list[Adjustment] = []
    critique: Critique | None = None
    objects: bool | None = None
    """In a review of `resolve`: whether the seat objects to the proposal, or else accepts it."""
    error: Failure | None = None
    passages: list[Passage] = []
    peer_order: list[str] = []
    """The order in which this seat was shown the other seats, in an Auditable critique."""
    searches: list[Search] = []
    unsourced_links: list[str] = []
    """In a run with search: the addresses in `text` that none of its searches had returned."""
    sources: list[str] = []
    """The passages of sources that it cites. Their text is in the run's `sources`."""
    unknown_sources: list[str] = []
    """The IDs in `text`, as written, that name nothing which this seat was shown."""
