"""The lead proposes, the others critique once, and the lead gives its final answer."""

from collections.abc import Sequence

from roundtable.protocols.led import Led, later_output
from roundtable.protocols.steps import Round
from roundtable_schemas.runs import Notice, Run
from roundtable_schemas.turns import Turn


class Consult(Led):
    procedure = "consult"
    others_task, leads_task = "consult", "final"

    def later_rounds(self, run: Run, lead: list[str], others: list[str]) -> list[Round]:
        critiques = "Critiques", "Critiques", "The critiques", "Critiques"
        final = "Final answer", "Final answer", "The final answer", "Final"
        return [
            Round(*critiques, others, later_output(run, 1)),
            Round(*final, lead, later_output(run, 2), rewrites=True),
        ]

    def is_over(self, turns: Sequence[Turn]) -> bool:
        return all(turn.status != "completed" for turn in turns)

    def outcome(self, run: Run) -> list[Notice]:
        # A lead that failed has a notice of its own.
        if any(turn.round == 2 and turn.status in ("completed", "failed") for turn in run.turns):
            return []
        critiques = {turn.status for turn in run.turns if turn.round == 1}
        message = (
            "No seat had a critique, so the lead's proposal stands."
            if critiques == {"refrained"}
            else "The lead gave no final answer, so its proposal stands."
        )
        return [Notice(code="PROPOSAL_STANDS", message=message)]
