"""Takes a run from step to step, as its protocol says.

Every step is decided from the record alone, so any process can go on from what was saved.
"""

import asyncio
from collections.abc import Sequence
from itertools import count

from roundtable.calls import Gateway
from roundtable.council.agenda import Agenda, Record
from roundtable.council.announcing import announce_shortening, announce_what_seats_lack
from roundtable.council.lane import Lane, lay_out
from roundtable.council.metering import announce
from roundtable.council.organizer import Organizer
from roundtable.council.prompting import Prompts
from roundtable.council.speaking import Speaker
from roundtable.council.tool_use import Toolbox
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import ORGANIZER, Done, Step, finished_steps
from roundtable_schemas.events import SourcesNumbered
from roundtable_schemas.runs import Gate


async def advance(record: Record, agenda: Agenda, gateway: Gateway) -> Gate | Done:
    """Run steps until the run waits or ends. A failed turn stays in the record for the protocol
    to weigh, and a failed result ends the run."""
    run, protocol = record.run, PROTOCOLS[record.run.protocol]
    prompts = await lay_out(run, agenda, Prompts, run, agenda)
    if prompts.sources.numbers != run.source_numbers:
        record.emit(SourcesNumbered(numbers=prompts.sources.numbers))
    toolbox = Toolbox(record, agenda, prompts.budget, prompts.sources)
    steps = protocol.next(run)
    while not isinstance(steps, Gate | Done):
        if not steps or finished_steps(run) & {step.key for step in steps}:
            raise ValueError(f"{run.protocol} asked for no step, or a finished one.")
        prompts, speakers = await lay_out(
            run, agenda, _prepare, record, agenda, prompts, toolbox, steps
        )
        for notice in (notice for step in steps for notice in step.notices):
            announce(record, notice.code, notice.message)
        if speakers:
            announce_what_seats_lack(record, agenda, prompts)
            announce_shortening(record, prompts)
        for speaker in speakers:
            speaker.start()
        # A shared request waits until all its calls are made, so recalled ones are left out.
        calls = [each.call for each in speakers if not record.attempt.has_called(each.key)]
        async with gateway.together(calls) as backends, asyncio.TaskGroup() as tasks:
            for speaker in speakers:
                tasks.create_task(speaker.speak(backends))
        for step in (step for step in steps if step.actor == ORGANIZER):
            if failure := await Organizer(record, agenda, prompts, gateway, step).write():
                return Done(failure)
        if not isinstance(steps := protocol.next(run), Gate | Done):
            # What has been paid for is stored before more is spent.
            await record.save()
    return steps


def _prepare(
    record: Record, agenda: Agenda, prompts: Prompts, toolbox: Toolbox, steps: Sequence[Step]
) -> tuple[Prompts, list[Speaker]]:
    """Builds the first call of each turn. It emits nothing, so it can run in a thread."""
    run, prompts, lane = record.run, prompts.renewed(), Lane()
    # A turn that a crash cut short starts again under its own ID.
    begun = {turn.step: turn.id for turn in run.turns}
    numbers = count(agenda.first_turn + len(run.turns))
    models = {seat.label: agenda.models[seat.model] for seat in run.seats}
    speakers = []
    for step in (step for step in steps if step.actor != ORGANIZER):
        turn_id = begun.get(step.key) or f"T{next(numbers)}"
        speakers.append(Speaker(record, prompts, toolbox, lane, step, models[step.actor], turn_id))
    return prompts, speakers
