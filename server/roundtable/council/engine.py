"""Takes a run from step to step, as its protocol says.

Every step is decided from the record alone, so any process can go on from what was saved.
"""

import asyncio
from collections.abc import Sequence
from itertools import count

from roundtable.calls import Gateway
from roundtable.council.adopting import adopt
from roundtable.council.agenda import Agenda, Record
from roundtable.council.allowance import Allowance
from roundtable.council.announcing import announce_shortening, announce_what_seats_lack
from roundtable.council.assignment import Assignment
from roundtable.council.inquiring import choose_questions, gather_questions
from roundtable.council.judging import judge
from roundtable.council.lane import Lane, lay_out
from roundtable.council.metering import Meter, announce
from roundtable.council.organizer import Organizer
from roundtable.council.prompting import Prompts
from roundtable.council.purse import share_out, skip
from roundtable.council.speaking import Speaker
from roundtable.council.tool_use import Toolbox
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import ASIDES, TURNS, Done, Step, finished_steps
from roundtable_schemas.events import SourcesNumbered
from roundtable_schemas.runs import Gate

_ASIDES = {"questions": gather_questions, "selection": choose_questions, "judgement": judge}


async def advance(
    record: Record, agenda: Agenda, gateway: Gateway, laid_out: Prompts | None = None
) -> Gate | Done:
    """Run steps until the run waits or ends. A failed turn stays in the record for the protocol
    to weigh, and a failed result ends the run. `laid_out` saves making its prompts again."""
    run, protocol = record.run, PROTOCOLS[record.run.protocol]
    prompts = laid_out if laid_out else await lay_out(run, agenda, Prompts, run, agenda)
    if prompts.sources.numbers != run.source_numbers:
        record.emit(SourcesNumbered(numbers=prompts.sources.numbers))
    toolbox = Toolbox(record, agenda, prompts.budget, prompts.sources)
    steps = protocol.next(run)
    while not isinstance(steps, Gate | Done):
        if not steps or finished_steps(run) & {step.key for step in steps}:
            raise ValueError(f"{run.protocol} asked for no step, or a finished one.")
        prompts, allotted, speakers = await lay_out(
            run, agenda, _prepare, record, agenda, prompts, toolbox, steps
        )
        if not allotted:
            skip(record, prompts, steps)
        for notice in (notice for step, _ in allotted for notice in step.notices):
            announce(record, notice.code, notice.message)
        if speakers:
            announce_what_seats_lack(record, agenda, prompts)
            announce_shortening(record, prompts)
        for speaker in speakers:
            speaker.start()
        # A shared request waits until all its calls are made, so recalled ones are left out. So are
        # those under a cap, whose limits are set as each is made.
        calls = [
            each.first_call
            for each in speakers
            if each.first_call and not (record.attempt.has_called(each.key) or run.max_cost_usd)
        ]
        async with gateway.together(calls) as backends, asyncio.TaskGroup() as tasks:
            for speaker in speakers:
                tasks.create_task(speaker.speak(backends))
            for step, allowance in (each for each in allotted if each[0].output in ASIDES):
                meter = Meter(record, gateway.backend, step.key, allowance=allowance)
                tasks.create_task(_ASIDES[step.output](record, agenda, prompts, meter, step))
        for step, allowance in allotted:
            if step.adopts:
                adopt(record, step, step.adopts)
            elif step.output in ("conclusion", "brief"):
                organizer = Organizer(record, agenda, prompts, gateway, step, allowance)
                if failure := await organizer.write():
                    return Done(failure)
        if not isinstance(steps := protocol.next(run), Gate | Done):
            # What has been paid for is stored before more is spent.
            await record.save()
    return steps


def _prepare(
    record: Record, agenda: Agenda, prompts: Prompts, toolbox: Toolbox, steps: Sequence[Step]
) -> tuple[Prompts, list[tuple[Step, Allowance]], list[Speaker]]:
    """Builds the first call of each turn. It emits nothing, so it can run in a thread.

    No step is allotted anything if the run's cap has no room for them.
    """
    run, prompts, lane = record.run, prompts.renewed(), Lane()
    allotted = share_out(record, agenda, prompts, steps)
    # A turn that a crash cut short starts again under its own ID.
    begun = {turn.step: turn.id for turn in run.turns}
    numbers = count(agenda.first_turn + len(run.turns))
    speakers = []
    for step, allowance in (each for each in allotted if each[0].output in TURNS):
        turn_id, model = begun.get(step.key) or f"T{next(numbers)}", agenda.model_of(step, run)
        given = Assignment(record, prompts, toolbox, lane, step, model, turn_id, allowance)
        speakers.append(Speaker(given))
    return prompts, allotted, speakers
