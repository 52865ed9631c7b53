"""Folds an event into a run. The browser has the same reducer, in TypeScript."""

from typing import assert_never

from roundtable.provenance.signing import result_hash
from roundtable_schemas import events
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource


def apply(run: Run, event: events.Event) -> None:
    """Change `run` in place. Turns are replaced, never edited, since events hold them too."""
    match event:
        # Deltas come first, because nearly all events are deltas and each case is tried in turn.
        case events.TurnDelta() | events.TurnReasoning():
            field = "text" if isinstance(event, events.TurnDelta) else "reasoning"
            turn = run.turns[index := _index(run, event.turn_id)]
            run.turns[index] = turn.model_copy(update={field: getattr(turn, field) + event.text})
        case events.ResultDelta():
            run.conclusion_draft += event.text
        case events.RunQueued():
            run.status, run.queue_position = "queued", event.position
        case events.RunStarted() | events.RunResumed():
            run.queue_position, run.retries = None, run.retries + run.retryable
            run.status, run.error, run.finished_at, run.retryable = "running", None, None, False
        case events.RunWaiting():
            run.status, run.gate = "waiting", event.gate
        case events.RunContinued():
            run.status, run.gate = "running", None
            run.steering.append(event.steering)
        case events.StagesChanged():
            run.stages = event.stages
        case events.SourcesNumbered():
            run.source_numbers = event.numbers
        case events.SourcesCited():
            run.sources = _merged([*run.sources, *event.sources])
        case events.TurnStarted() | events.TurnFinished():
            index = _index(run, event.turn_id)
            run.turns[index : index + 1] = [event.turn]
        case events.TurnSearch():
            turn = run.turns[index := _index(run, event.turn_id)]
            searches = [
                *turn.searches[: event.index],
                event.search,
                *turn.searches[event.index + 1 :],
            ]
            run.turns[index] = turn.model_copy(update={"searches": searches})
        case events.InquiryFinished():
            run.inquiries.append(event.inquiry)
        case events.RoundJudged():
            run.judgements.append(event.judgement)
        case events.StepsSkipped():
            run.skipped += event.keys
        case events.CallFinished():
            run.calls.append(event.call)
            run.usage = event.usage
        case events.NoticeAdded():
            run.notices.append(event.notice)
        case events.ResultStarted():
            run.organizer, run.checker, run.conclusion_draft = event.organizer, None, ""
        case events.CheckStarted():
            run.checker = event.checker
        case events.ResultFinished():
            run.conclusion, run.brief, run.conclusion_draft = event.conclusion, event.brief, ""
            run.result_turn, run.open_objections = event.result_turn, event.open_objections
            # The first release saved none.
            run.result_sha256 = event.result_sha256 or result_hash(event.brief or event.conclusion)
        case events.RunFinished():
            run.status, run.finished_at, run.error = event.status, event.finished_at, event.error
            run.queue_position = run.gate = None
            run.retryable, run.conclusion_draft = event.retryable, event.conclusion_draft
        case _:
            run.change = run.change and run.change.model_copy(update=_updates(run.change, event))


def _updates(change: Change, event: events.ChangeEvent) -> dict[str, object]:
    """A change is replaced, never edited, since copies of a run share it."""
    match event:
        case events.PlanProposed():
            return {"plans": [*change.plans, event.plan]}
        case events.LocksChanged():
            others = (each for each in change.locks if each.task_id != event.locks.task_id)
            return {"locks": [*others, event.locks]}
        case events.RevisionMade():
            return {"revisions": [*change.revisions, event.revision]}
        case events.CheckFinished():
            return {"checks": [*change.checks, event.check]}
        case events.ReviewFinished():
            return {"reviews": [*change.reviews, event.review]}
        case events.BaseMoved():
            return {"base_moved_to": event.base_moved_to}
        case events.CommitChanged():
            return {"commit": event.commit}
        case events.ProgressChanged():
            return {"progress": event.progress}
        case _:
            assert_never(event)


def applied(run: Run, event: events.Event) -> Run:
    """Like `apply`, on a copy."""
    copied = run.model_copy(update={name: [*each] for name, each in run if isinstance(each, list)})
    apply(copied, event)
    return copied


def _merged(sources: list[CitedSource]) -> list[CitedSource]:
    by_id: dict[str, CitedSource] = {}
    for source in sources:
        if known := by_id.get(source.id):
            passages = {each.id: each for each in (*known.passages, *source.passages)}
            in_order = [passages[id_] for id_ in sorted(passages, key=_in_id_order)]
            source = known.model_copy(update={"passages": in_order})
        by_id[source.id] = source
    return [by_id[id_] for id_ in sorted(by_id, key=_in_id_order)]


def _in_id_order(id_: str) -> tuple[int, str]:
    return len(id_), id_


def _index(run: Run, turn_id: str) -> int:
    """Where the turn is, or the end if it is new: turns first start in ID order."""
    return next((i for i, turn in enumerate(run.turns) if turn.id == turn_id), len(run.turns))
