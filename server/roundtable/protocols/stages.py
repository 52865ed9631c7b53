"""How far a run has come, for any protocol. Clients show this, and derive none of it."""

from functools import cache, lru_cache

from roundtable.protocols.asking import QUESTIONS, still_to_ask
from roundtable.protocols.change_progress import change_stages, progress_changes
from roundtable.protocols.debate import add_missing_keys
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import PRESENT, has_result
from roundtable_schemas.events import Event, StagesChanged
from roundtable_schemas.runs import ACTIVE_STATUSES, Gate, Run, Stage, StageState
from roundtable_schemas.turns import Turn


def fill_in(run: Run) -> None:
    """Add the keys, the gate and the stages that were not stored, or not read."""
    add_missing_keys(run)
    run.stages = run.stages or stages_of(run)


def stage_changes(run: Run) -> list[Event]:
    """The events that bring `run.stages`, and a change's progress, up to date."""
    changes: list[Event] = [*progress_changes(run, run.change)] if run.change else []
    stages = stages_of(run)
    return changes if stages == run.stages else [*changes, StagesChanged(stages=stages)]


def stages_of(run: Run) -> list[Stage]:
    if run.change:
        return change_stages(run, run.change)
    bounds = PROTOCOLS[run.protocol].bounds(run)
    reached, present = _reached(run, len(bounds.rounds)), PRESENT[run.status]
    ahead: StageState = "pending" if run.status in ACTIVE_STATUSES else "skipped"
    notices = {notice.code for notice in run.notices}

    stages = []
    if run.may_ask:
        stages.append(_named(QUESTIONS, QUESTIONS, present if reached < 0 else "done"))
    for number, each in enumerate(bounds.rounds):
        state = _outcome([turn for turn in run.turns if turn.round == number])
        if number > reached or (number == reached and present != "done"):
            state = ahead if number > reached else present
        stages.append(_of_round(number, each.name, each.title, each.caption, each.label, state))

    state = present if reached == len(bounds.rounds) else ahead
    if has_result(run) or (run.checker and run.status in ACTIVE_STATUSES):
        state = "incomplete" if "RESULT_CUT_OFF" in notices else "done"
        state = "failed" if "NO_CLAIM_ACCEPTED" in notices else state
    if bounds.result:
        stages.append(_named("result", bounds.result, state))

    # A check can fail before it starts, when its model is not on offer.
    if "CHECK_FAILED" in notices:
        stages.append(_named("check", "check", "failed"))
    elif run.checker and run.brief and present == "done" and "CHECK_INCOMPLETE" in notices:
        any_verdict = any(
            item.support != "unchecked" for item in (*run.brief.items, *run.brief.corrections)
        )
        stages.append(_named("check", "check", "incomplete" if any_verdict else "failed"))
    elif run.checker:
        stages.append(_named("check", "check", present))
    return stages


# Runs share these, which are never changed. Building them was most of the cost of an event.
@lru_cache(1_024)
def _of_round(
    number: int, name: str, title: str, caption: str, label: str, state: StageState
) -> Stage:
    names = {"name": name, "title": title, "caption": caption, "label": label}
    return Stage(key=f"round-{number}", round=number, state=state, **names)


@cache
def _named(key: str, noun: str, state: StageState) -> Stage:
    name = noun.title()
    return Stage(key=key, name=name, title=name, caption=f"The {noun}", label=name, state=state)


def _reached(run: Run, rounds: int) -> int:
    """A round's number, -1 for the questions, or `rounds` for the result.

    A pause belongs to the stage that follows it.
    """
    if run.organizer or has_result(run) or any(each.to_result for each in run.steering):
        return rounds
    if not run.turns:
        return -1 if still_to_ask(run) else 0
    last = max(turn.round for turn in run.turns)
    if run.status == "stopped" and all(turn.status != "stopped" for turn in run.turns):
        at_gate = isinstance(PROTOCOLS[run.protocol].next(run), Gate)
    else:
        at_gate = run.status == "waiting"
    return last + (at_gate or any(each.after_round == last for each in run.steering))


def _outcome(turns: list[Turn]) -> StageState:
    if not turns:
        return "skipped"
    if any(turn.status == "stopped" for turn in turns):
        return "stopped"
    if not any(map(_took_part, turns)):
        return "failed"
    return "done" if all(_took_part(turn) and not turn.cut_off for turn in turns) else "incomplete"


def _took_part(turn: Turn) -> bool:
    """A seat may have nothing to add to a debate, but it owes an answer of its own."""
    return turn.status == "completed" or (turn.status == "refrained" and turn.round > 0)
