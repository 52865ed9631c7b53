"""How a run's council was held: its protocol, its rounds, who led, and who had seen what."""

from roundtable.exports import wording
from roundtable.protocols.rounds import is_the_leads, took_part
from roundtable.protocols.tasks import PLAN
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

_PROTOCOLS = {
    "consult": "Consult. The lead proposes, the others critique once, and the lead answers.",
    "resolve": "Resolve. The lead proposes and revises, and the others object or accept.",
    "direct": "Direct. One seat answers, and no other checks it.",
    "change": "Change. Checks and reviews judge each revision, and the person has the last word.",
}


def protocol(run: Run) -> str:
    """Empty for a debate that runs all its rounds, which needs no explaining."""
    if run.protocol == "debate" and run.until_settled:
        return "Debate, until a judge finds that the positions no longer differ."
    return _PROTOCOLS.get(run.protocol, "")


def round_title(run: Run, round_: int) -> str:
    titles = (stage.title for stage in run.stages if stage.round == round_)
    return next(titles, f"Round {round_}")


def is_led(run: Run, turn: Turn) -> bool:
    """Whether the seat spoke as the lead."""
    if run.change:
        return turn.round == PLAN
    return len(run.leads) > 1 and is_the_leads(turn.round)


def leads(run: Run) -> str:
    """The lead, and then each seat that took over. Empty where nobody leads."""
    if len(run.leads) < 2 or (run.change and run.change.patch_sha256):
        return ""
    led = dict.fromkeys([run.leads[0], *(each.seat for each in run.turns if is_led(run, each))])
    return ", then ".join(wording.who(run, label) for label in led)


def who_saw_what(run: Run) -> str:
    """What keeps a tally from reading as independent agreement. Empty in a debate."""
    versions = [each for each in run.turns if is_led(run, each) and each.status == "completed"]
    if not versions:
        return ""
    first, last = versions[0], versions[-1]
    said = (
        f"Only seat {first.seat} answered alone. "
        "The others saw its proposal first, so their agreement is not independent."
    )
    reviews = filter(took_part, run.turns)
    if last is first or any(each.round > last.round for each in reviews):
        return said
    return f"{said} They never saw the lead's last text: for them, “the end” is before it."
