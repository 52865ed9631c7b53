from dataclasses import dataclass

from roundtable.council.agenda import Record
from roundtable.council.allowance import Allowance
from roundtable.council.forms import Form
from roundtable.council.lane import Lane
from roundtable.council.prompting import Prompts
from roundtable.council.tool_use import Toolbox
from roundtable.protocols.steps import Step
from roundtable_schemas.models import Model


@dataclass(frozen=True)
class Assignment:
    """One turn that a seat is to take, and what it works with."""

    record: Record
    prompts: Prompts
    toolbox: Toolbox
    lane: Lane
    step: Step
    model: Model
    turn_id: str
    allowance: Allowance
    form: Form | None = None
