"""Makes a bundle's brief again from its turns and the models' raw output."""

from collections.abc import Sequence

from roundtable.provenance.rules_1.assembly import Output, completed, validated, verdicts_on
from roundtable.provenance.rules_1.briefs import Brief, Verdict
from roundtable.provenance.rules_1.inputs import Call, Turn


def replay(
    question: str, turns: Sequence[Turn], calls: Sequence[Call]
) -> tuple[Brief, list[Verdict]]:
    # A fallback organizer or a retry makes another "result" call. The last one wrote the brief.
    starts = [index for index, call in enumerate(calls) if call.purpose == "result"]
    attempt = calls[starts[-1] :] if starts else []
    brief = validated(question, turns, _outputs(attempt, "result", "repair"))
    verdicts = verdicts_on(brief, _outputs(attempt, "check"))
    return completed(brief, turns, verdicts), verdicts


def _outputs(calls: Sequence[Call], *purposes: str) -> list[Output]:
    return [
        Output(call.output, call.cut_off)
        for call in calls
        if call.purpose in purposes and call.output is not None and call.error is None
    ]
