"""What a council is given, and where it writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from roundtable.calls import Exchange, File
from roundtable.council.attempt import Attempt
from roundtable.council.exchanges import Exchanges
from roundtable.council.numbering import Numbering
from roundtable.protocols.steps import ORGANIZER, Step
from roundtable.provenance.pieces import Piece
from roundtable.tokens import estimate_tokens
from roundtable.tools.readable import ReadableFiles
from roundtable.tools.tool import Tool, Wording
from roundtable_schemas.events import Event
from roundtable_schemas.models import Model
from roundtable_schemas.runs import CallRecord, Notice, Run
from roundtable_schemas.sources import SourceNumbers


@dataclass(frozen=True, kw_only=True)
class Agenda:
    models: Mapping[str, Model]
    """By ID. It has every seat's model."""
    organizers: Sequence[Model]
    """The organizer, then its fallbacks."""
    checkers: Mapping[str, Model | None] = field(default_factory=dict)
    """By the organizer whose briefs they check. None for one that is named but not on offer."""
    max_output_tokens: int
    max_reasoning_tokens: int = 0
    """What a model may spend on reasoning in one call, beside its answer."""
    count: Callable[[str], int] = estimate_tokens
    tools: Sequence[Tool] = ()
    """Those that the run wants, and this server can run."""
    missing_tools: Sequence[Notice] = ()
    """Why it does not get the others that it wants."""
    max_tool_uses: int = 0
    """In one turn."""
    max_file_reads: int = 0
    """In one turn of a run that has `readable` files: the uses of all tools together."""

    context_note: str = ""
    summary: str = ""
    """Of the runs before `earlier`."""
    folded_files: Sequence[str] = ()
    """The names of those runs' files."""
    earlier: Sequence[Run] = ()
    """The chat's runs between the summary and this one, oldest first.

    The last with turns, the last debate and `asked_about` are whole. Others may be only an
    `outline`.
    """
    exchanges: Exchanges = field(default_factory=Exchanges)
    """The earlier runs as prompt text. It is kept from one question of a chat to the next."""
    asked_about: Run | None = None
    """The run that has the turn named in `about_turn`. The summary may stand for it."""
    earlier_calls: Sequence[CallRecord] = ()
    """The last run's calls, which tell how providers count this chat's tokens."""
    files: Sequence[File] = ()
    """The files of `earlier`, then this run's, but for the oversized."""
    readable: ReadableFiles = field(default_factory=ReadableFiles)
    """The project, the oversized files, and those of the runs that the summary stands for."""
    logs: Sequence[tuple[str, str]] = ()
    """The title and the text of each log of a change's checks that the seat is shown."""
    pieces: dict[str, list[Piece]] = field(default_factory=dict)
    """Each file as it was cut, by its ID. The copies of an agenda share them."""
    first_turn: int = 1
    numbered_before: SourceNumbers = field(default_factory=SourceNumbers)
    """The IDs that earlier runs gave to sources."""
    numbering: Numbering | None = None
    """Where the run's steps have agendas of their own."""

    @property
    def chosen_tool(self) -> Tool | None:
        """The first that the person turned on. Notices speak of it."""
        return next((tool for tool in self.tools if tool.is_chosen), None)

    @property
    def has_file_tools(self) -> bool:
        return any(tool.reads_files for tool in self.tools)

    @property
    def uses_per_turn(self) -> int:
        return max(self.max_tool_uses, self.max_file_reads * self.has_file_tools)

    def model_of(self, step: Step, run: Run) -> Model:
        if step.actor == ORGANIZER:
            return self.organizers[0]
        return next(self.models[seat.model] for seat in run.seats if seat.label == step.actor)

    def wording_of(self, tool_name: str) -> Wording:
        return next((t.wording for t in self.tools if t.spec.name == tool_name), Wording())

    def reasoning_tokens(self, model: Model) -> int:
        # A small model runs on the user's CPU, and is told not to reason.
        return 0 if model.small else self.max_reasoning_tokens


class Record(Protocol):
    """The run's event log. `run` reflects every event as soon as it is emitted."""

    @property
    def run(self) -> Run: ...

    @property
    def attempt(self) -> Attempt: ...

    @property
    def for_operator(self) -> bool:
        """Whether the run's owner is an operator, who can follow a remedy that names a setting."""

    @property
    def delta_seconds(self) -> float:
        """How long streamed text is gathered before it is emitted."""

    def emit(self, event: Event) -> None: ...

    def keep(self, exchange: Exchange) -> None:
        """Store the call that the next `call.finished` is about."""

    async def save(self) -> None:
        """Return once everything emitted so far is stored."""
