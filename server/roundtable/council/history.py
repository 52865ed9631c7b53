"""The earlier runs of a chat, as models read them."""

import re
from collections.abc import Sequence

from roundtable.council.masking import Mask
from roundtable.council.transcript import block
from roundtable.tokens import estimate_tokens
from roundtable_schemas.runs import Run

# Labels are shuffled for each run and IDs belong to theirs, so old ones could only mislead.
_OLD_LABELS = re.compile(r"\b([Ss]eats?) [A-E]\b(?:(?:,? and |,? or |, | & )[A-E]\b)*")
_OLD_IDS = re.compile(r"(?P<open> ?[\[(])?\bT\d+(?:\.\d+)?\b(?(open)[^\])]{0,80}[\])])")
_CUT = " […] "


def history(
    summary: str, earlier: Sequence[Run], mask: Mask, most_tokens: int | None
) -> tuple[list[str], bool]:
    """The summary and the exchanges since, and whether that is all there is.

    With `most_tokens`, only the newest that fit.
    """
    parts = [block("earlier_summary", mask(summary))] if summary else []
    parts += [exchange(run, mask) for run in earlier]
    if most_tokens is None:
        return parts, True
    kept: list[str] = []
    for part in reversed(parts):
        if (size := estimate_tokens(part)) > most_tokens:
            # A follow-up is meaningless without the exchange before it, so that one is shortened.
            return kept or [shortened(part, len(part) * most_tokens // size)], False
        kept.insert(0, part)
        most_tokens -= size
    return kept, True


def exchange(run: Run, mask: Mask) -> str:
    names = ", ".join(attachment.name for attachment in run.attachments)
    question = f"{run.question}\n(Attached: {names})" if names else run.question
    for note in (steering.note for steering in run.steering if steering.note):
        question += f"\n(Added during the debate: {mask(unlabelled(note, _turn_ids(run)))})"
    return f"{block('earlier_question', question)}\n{block('earlier_result', mask(_result(run)))}"


def shortened(text: str, chars: int) -> str:
    """Keep both ends: people put the question before what they paste, or after it."""
    if len(text) <= chars:
        return text
    return text[: chars // 2] + _CUT + text[len(text) - chars // 2 :]


def _result(run: Run) -> str:
    if run.conclusion:
        return run.conclusion
    if run.brief and run.brief.items:
        own_ids = _turn_ids(run)
        return "\n".join(
            f"- {item.section.replace('_', ' ')}: {unlabelled(item.text, own_ids)}"
            for item in run.brief.items
        )
    return "(The council reached no result.)"


def _turn_ids(run: Run) -> set[str]:
    return {turn.id for turn in run.turns}


def unlabelled(claim: str, turn_ids: set[str]) -> str:
    def without_id(match: re.Match[str]) -> str:
        # "T1" may also be a phone line or a scan, which a run without that turn did not cite.
        if turn_ids.isdisjoint(re.findall(r"T\d+", match[0])):
            return match[0]
        return "" if match["open"] else "a turn"

    claim = _OLD_LABELS.sub(lambda m: "some seats" if m[1].endswith("s") else "one seat", claim)
    return _OLD_IDS.sub(without_id, claim)
