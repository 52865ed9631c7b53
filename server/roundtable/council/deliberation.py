"""The course of a run: round zero, the critique rounds, the result.

Each step is decided from the record alone, so a run can be picked up from its finished turns.
"""

import asyncio

from roundtable.calls import Gateway
from roundtable.council.agenda import Agenda, Record, reading_order
from roundtable.council.lane import Lane
from roundtable.council.metering import announce
from roundtable.council.organizer import Organizer
from roundtable.council.prompting import MAX_IMAGES, Prompts
from roundtable.council.research import Research
from roundtable.council.speaking import Speaker, announce_no_tools, announce_shortening, lost_seat
from roundtable_schemas import limits
from roundtable_schemas.events import RunWaiting
from roundtable_schemas.runs import Run, Seat
from roundtable_schemas.turns import Failure, Turn

Halt = Failure | RunWaiting | None
"""Why a run has no result, or has none yet."""


async def deliberate(record: Record, agenda: Agenda, gateway: Gateway) -> Halt:
    """Hold the rounds that are left, then write the result."""
    run = record.run
    prompts = await asyncio.to_thread(Prompts, run, agenda)
    _announce_what_seats_lack(record, agenda, prompts)
    research = Research(record, agenda, prompts.budget)

    for round_ in range(run.rounds + 1):
        prompts, speakers = await asyncio.to_thread(
            _prepare_round, record, agenda, prompts, research, round_
        )
        announce_shortening(record, prompts)
        await _hold_round(record, gateway, speakers)
        # What has been paid for is stored before more is spent.
        await record.save()
        turns = [turn for turn in run.turns if turn.round == round_]
        if round_ == 0 and not has_quorum(run):
            return _no_quorum(turns)
        if run.pause and round_ == len(run.steering):
            return RunWaiting(after_round=round_)
        if round_ < run.rounds and (why := _reason_to_end(run, round_, turns)):
            announce(record, "ENDED_EARLY", why)
            break
    prompts = await asyncio.to_thread(prompts.renewed)
    return await Organizer(record, agenda, prompts, gateway).write()


async def conclude(record: Record, agenda: Agenda, gateway: Gateway) -> Failure | None:
    """Write the result from the turns that a stopped or failed run has."""
    run = record.run
    stopped = [turn for turn in run.turns if turn.status == "stopped"]
    held = min((turn.round for turn in stopped), default=run.turns[-1].round + 1) - 1
    ended_early = any(notice.code == "ENDED_EARLY" for notice in run.notices)
    if held < run.rounds and not ended_early:
        lost = "".join(f" {lost_seat(turn)}" for turn in stopped)
        message = (
            f"The debate was interrupted after {max(held, 0)} of {run.rounds} critique rounds."
        )
        announce(record, "DEBATE_UNFINISHED", message + lost)
    prompts = await asyncio.to_thread(Prompts, run, agenda)
    return await Organizer(record, agenda, prompts, gateway, retry=True).write()


def cost_in_hits(seats: int, rounds: int, *, checked: bool = False) -> int:
    return seats + seats * rounds + 1 + checked


def hits_to_come(run: Run, *, checked: bool) -> int:
    """From its start, or from its last pause."""
    seats = 0 if only_result_is_left(run) else len(_seated(run, len(run.steering)))
    return cost_in_hits(seats, run.rounds - len(run.steering), checked=checked)


def only_result_is_left(run: Run) -> bool:
    return any(each.to_result or each.after_round == run.rounds for each in run.steering)


def has_quorum(run: Run) -> bool:
    """Whether enough seats answered alone for a result to speak for a council."""
    answers = sum(turn.round == 0 and turn.status == "completed" for turn in run.turns)
    return answers >= limits.MIN_SEATS


def _announce_what_seats_lack(record: Record, agenda: Agenda, prompts: Prompts) -> None:
    run = record.run
    seated = [agenda.models[id_] for id_ in sorted({seat.model for seat in run.seats})]
    if not prompts.history_is_whole:
        message = "This chat is longer than the models can read. They saw only its latest part."
        announce(record, "HISTORY_TRIMMED", message)
    elif not prompts.earlier_turns_are_whole:
        message = "The models read only part of the turns of earlier runs that have no result."
        announce(record, "HISTORY_TRIMMED", message)
    if prompts.has_images and (blind := [model.id for model in seated if not model.images]):
        message = f"{', '.join(blind)} cannot see images, and answered without them."
        announce(record, "IMAGES_NOT_SEEN", message)
    if prompts.left_out_images:
        message = f"The seats were shown only the chat's latest {MAX_IMAGES} images."
        announce(record, "IMAGES_NOT_SEEN", message)
    if run.web_search and agenda.search is None:
        message = "This server has no key for search, so nobody searched."
        announce(record, "SEARCH_UNAVAILABLE", message)
    elif run.web_search:
        for model in (model for model in seated if not model.tools):
            announce_no_tools(record, model)


def _prepare_round(
    record: Record, agenda: Agenda, prompts: Prompts, research: Research, round_: int
) -> tuple[Prompts, list[Speaker]]:
    """The seats that are still to speak, with their calls. It emits nothing, so a thread can."""
    run = record.run
    finished = {turn.id for turn in run.turns if turn.status != "streaming"}
    prompts = prompts.renewed()
    first_number = agenda.first_turn + sum(turn.round < round_ for turn in run.turns)

    speakers, lane = [], Lane()
    for number, seat in enumerate(_seated(run, round_), first_number):
        model = agenda.models[seat.model]
        turn = Turn(
            id=f"T{number}",
            round=round_,
            seat=seat.label,
            model=model.id,
            provider=model.provider,
            peer_order=_peer_order(run, seat, round_),
        )
        if turn.id not in finished:
            speakers.append(Speaker(record, prompts, research, lane, model, turn))
    return prompts, speakers


async def _hold_round(record: Record, gateway: Gateway, speakers: list[Speaker]) -> None:
    if not speakers:
        return
    for speaker in speakers:
        speaker.start()
    # A shared request waits for all its calls, and one that is recalled would never come.
    calls = [each.call for each in speakers if not record.attempt.has_called(each.turn_id)]
    async with (
        gateway.together(calls) as complete,
        asyncio.TaskGroup() as tasks,
    ):
        for speaker in speakers:
            tasks.create_task(speaker.speak(complete))


def _reason_to_end(run: Run, round_: int, turns: list[Turn]) -> str | None:
    steering = run.steering[round_] if run.pause else None
    if steering and steering.to_result:
        return f"The result was asked for after {round_} of {run.rounds} critique rounds."
    # A note gives seats that had no more to say something new to answer.
    if (steering and steering.note) or any(turn.status == "completed" for turn in turns):
        return None
    refrained = all(turn.status == "refrained" for turn in turns)
    why = "Every seat refrained" if refrained else "No seat added anything"
    return f"{why} in critique round {round_}, so the remaining rounds were skipped."


def _seated(run: Run, round_: int) -> list[Seat]:
    """A seat that failed to answer alone stays out: all it could do now is echo the others."""
    lost = {turn.seat for turn in run.turns if turn.round == 0 and turn.status == "failed"}
    return [seat for seat in run.seats if round_ == 0 or seat.label not in lost]


def _peer_order(run: Run, seat: Seat, round_: int) -> list[str]:
    if run.mode != "auditable" or round_ == 0:
        return []
    spoke = {t.seat for t in run.turns if t.round == round_ - 1 and t.status == "completed"}
    order = reading_order(run, seat.label, round_ - 1)
    return [label for label in order if label in spoke and label != seat.label]


def _no_quorum(turns: list[Turn]) -> Failure:
    answers = sum(turn.status == "completed" for turn in turns)
    remedies = dict.fromkeys(turn.error.remedy for turn in turns if turn.error)
    return Failure(
        code="TOO_FEW_ANSWERS",
        message=f"{answers} of {len(turns)} seats answered, and a council needs at least two.",
        remedy=" ".join(remedies) or "Ask again, or choose other models.",
    )
