"""What a run would take, before it is started."""

from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, Contract
from roundtable_schemas.context import Context
from roundtable_schemas.runs import Id, Mode, NewRun


class NewEstimate(NewRun):
    question: Annotated[str, Field(max_length=limits.MAX_QUESTION_CHARS), CLEANED] = ""
    chat_id: Id | None = None
    """The chat in which it would be asked. Its history and files then count."""
    mode: Mode | None = None
    """For a new chat, where it is `regular` if left out."""


class CostRange(Contract):
    """In US dollars, at list prices."""

    low: float
    """With short replies, and the earliest end that the protocol allows."""
    likely: float
    """With every round, and replies of a usual length."""
    high: float
    """With every round and tool use, and each reply and its reasoning at their limits."""


class Estimate(Contract):
    hits: int
    """The most that the run can take."""
    cost_usd: CostRange | None
    """Null if a model has no known price. No figure is above the request's `max_cost_usd`."""
    unpriced: list[str]
    """The models of the run that have no known price."""
    least_cap_usd: float | None
    """The lowest `max_cost_usd` with which the run would be started."""
    context: Context
    """How full the window would be, with the question."""
