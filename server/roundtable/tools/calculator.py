"""Lets a seat recompute a figure. The work is a source, so others can check it."""

from functools import lru_cache
from typing import Any

from roundtable.calls import ToolSpec
from roundtable.provenance.rules_2.figures import stated_in
from roundtable.settings import Settings
from roundtable.tools.arithmetic import MAX_EXPRESSIONS, BadExpression, work_out
from roundtable.tools.tool import BadArguments, Tool, Wording
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import ToolResult

LOOKED_AT_CHARS = 2_000
"""A longer question is taken to have figures."""


class Calculator(Tool):
    spec = ToolSpec(
        name="calculate",
        description=(
            "Exact decimal arithmetic. Use it for any total, difference or rate that your answer "
            "rests on, and to recompute one that a source or another seat gives. Send all the "
            f"steps in one call, up to {MAX_EXPRESSIONS}. Each line of the result is a passage "
            "that you can cite."
        ),
        parameters={
            "type": "object",
            "properties": {
                "expressions": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": (
                        'Such as ["price = 40", "overage = (700 - 500) * price * 12"]. Later ones '
                        "use earlier names. No units or thousands separators. There are + - * / ^ "
                        "%, min, max, sum, abs, round, floor, ceil and sqrt."
                    ),
                }
            },
            "required": ["expressions"],
            "additionalProperties": False,
        },
    )
    wording = Wording(noun="calculation", verb="calculate", doing="calculating", code="CALCULATION")
    max_query_chars = 4_000
    usage = (
        f'Call {spec.name} with {{"expressions": ["name = formula", …]}}, '
        f"of at most {max_query_chars:,} characters in all."
    )
    is_chosen = False
    fills_the_room = True

    def __init__(self, settings: Settings) -> None:
        self._can_search = settings.tavily_api_key is not None

    def is_wanted_by(self, run: Run) -> bool:
        """Only where there may be figures to work on, since a tool makes every call dearer."""
        if run.attachments or (run.web_search and self._can_search):
            return True
        return len(run.question) > LOOKED_AT_CHARS or _has_figures(run.question)

    def query(self, arguments: dict[str, Any]) -> str:
        return "; ".join(_expressions(arguments))

    async def run(self, arguments: dict[str, Any]) -> list[ToolResult]:
        try:
            lines = work_out(_expressions(arguments))
        except BadExpression as error:
            raise BadArguments(str(error)) from None
        work = ToolResult(kind="calculation", title="Calculation", url="", content="\n".join(lines))
        return [work]


def _expressions(arguments: dict[str, Any]) -> list[str]:
    written = arguments.get("expressions")
    listed = written.replace(";", "\n").splitlines() if isinstance(written, str) else written
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        return []
    return [" ".join(clean_text(each).split()) for each in listed if each.strip()]


@lru_cache(256)
def _has_figures(question: str) -> bool:
    """Cached, since a run's estimate, its admission, its job and the run after it all ask."""
    return len(stated_in(question)) > 1
