"""The earlier runs of a chat, as models read them."""

import re
from collections.abc import Sequence

from roundtable.calls import estimate_tokens
from roundtable.council.masking import Mask
from roundtable.council.transcript import block
from roundtable_schemas.runs import Run

# Labels are shuffled for each run and IDs belong to theirs, so old ones could only mislead.
_OLD_LABELS = re.compile(r"\b([Ss]eats?) [A-E]\b(?:(?:,? and |,? or |, | & )[A-E]\b)*")
_OLD_IDS = re.compile(r"(?P<open> ?[\[(])?\bT\d+(?:\.\d+)?\b(?(open)[^\])]{0,80}[\])])")
_CUT = "\n[…]\n"


def history(earlier: Sequence[Run], budget_tokens: int, mask: Mask) -> tuple[list[str], bool]:
    """The newest exchanges that fit the budget, oldest first, and whether that is all there is."""
    kept: list[str] = []
    whole = True
    for run in reversed(earlier):
        question, result = run.question, mask(_result(run))
        size = estimate_tokens(question + result)
        if size > budget_tokens:
            whole = False
            if kept:
                break
            # A follow-up is meaningless without the exchange before it, so that one is shortened.
            question, result = (_fitted(text, budget_tokens // 2) for text in (question, result))
        kept.append(f"{block('earlier_question', question)}\n{block('earlier_result', result)}")
        budget_tokens -= size
    return kept[::-1], whole


def shortened(text: str, chars: int) -> str:
    """Keep both ends: people put the question before what they paste, or after it."""
    if len(text) <= chars:
        return text
    return text[: chars // 2] + _CUT + text[len(text) - chars // 2 :]


def _fitted(text: str, tokens: int) -> str:
    return shortened(text, len(text) * tokens // max(1, estimate_tokens(text)))


def _result(run: Run) -> str:
    if run.conclusion:
        return run.conclusion
    if run.brief and run.brief.items:
        own_ids = {turn.id for turn in run.turns}
        return "\n".join(
            f"- {item.section.replace('_', ' ')}: {_unlabelled(item.text, own_ids)}"
            for item in run.brief.items
        )
    return "(The council reached no result.)"


def _unlabelled(claim: str, turn_ids: set[str]) -> str:
    def without_id(match: re.Match[str]) -> str:
        # "T1" may also be a phone line or a scan, which a run without that turn did not cite.
        if turn_ids.isdisjoint(re.findall(r"T\d+", match[0])):
            return match[0]
        return "" if match["open"] else "a turn"

    claim = _OLD_LABELS.sub(lambda m: "some seats" if m[1].endswith("s") else "one seat", claim)
    return _OLD_IDS.sub(without_id, claim)
