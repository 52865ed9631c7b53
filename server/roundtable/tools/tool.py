"""The interface of a tool."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from roundtable.calls import ToolSpec
from roundtable_schemas.runs import Notice, Run
from roundtable_schemas.turns import ToolResult


class ToolFailed(Exception):
    """People and models read the message, so it must not quote a service or a key."""


class BadArguments(Exception):
    """The seat's mistake, and no failure of the tool. The message tells it what to send."""


@dataclass(frozen=True)
class Wording:
    """How prompts and notices speak of a tool."""

    noun: str = "tool call"
    verb: str = "use tools"
    doing: str = "using tools"
    feature: str = "tools"
    tag: str = "tool_results"
    code: str = "TOOL"


class Tool(ABC):
    spec: ToolSpec
    wording = Wording()
    usage = "Call a tool that you were offered, with the arguments that it describes."
    """What a model is told after a malformed call."""
    max_query_chars = 2_000
    ignores_case = False
    """Whether two queries that differ only in case have the same results."""
    is_chosen = True
    """Whether the person turns it on. If not, nobody is told of a seat that cannot use it."""
    address_argument: str | None = None
    """The argument that must be an address which a search or the person supplied."""
    reads_files = False
    """Such tools have a turn's larger share of uses, and each use is carried out afresh."""
    fills_the_room = False
    """Whether its result may take what is free of the window, and not only a tool's allowance."""
    longest_tokens = 0
    """For such a tool: about how long a result can be. The highest price is reckoned with it."""
    unavailable: Notice | None = None
    """Why this server cannot run it, if so."""

    @abstractmethod
    def is_wanted_by(self, run: Run) -> bool: ...

    @abstractmethod
    async def run(self, arguments: dict[str, Any]) -> Sequence[ToolResult]:
        """Raises `ToolFailed` or `BadArguments`."""

    def query(self, arguments: dict[str, Any]) -> str:
        """The arguments as the thread shows them, or empty if they are malformed."""
        return json.dumps(arguments, ensure_ascii=False, sort_keys=True)

    async def aclose(self) -> None:  # noqa: B027
        """For a tool that holds connections."""
