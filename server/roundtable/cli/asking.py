"""`roundtable ask`: one council in the terminal, saved to the owner's chats."""

import asyncio
import logging
import sys
from collections.abc import Mapping
from contextlib import aclosing

from pydantic import ValidationError

from roundtable.accounts.caller import Caller
from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.progress import RunProgress
from roundtable.cli.report import print_report
from roundtable.cli.terminal import SMALL_MODELS, say
from roundtable.errors import Refusal
from roundtable.runs.following import Snapshot
from roundtable.runs.reducer import apply
from roundtable.services import Services, open_services
from roundtable.settings import Settings
from roundtable.validation import invalid_request
from roundtable_schemas.chats import NewChat
from roundtable_schemas.runs import Mode, NewRun, Run


async def ask(settings: Settings, mode: Mode, body: Mapping[str, object], *, as_json: bool) -> bool:
    try:
        new = NewRun.model_validate(body)
    except ValidationError as error:
        raise invalid_request(error.errors()) from None

    logging.getLogger("roundtable.runs").setLevel(logging.WARNING)
    async with open_services(settings, takes_jobs=False) as services:
        offered = await wait_for_models(services.gateway)
        caller = await services.accounts.local_caller(OWNER_EMAIL)
        run = await _start(services, caller, mode, new)
        for problem in offered.problems:
            say(f"{problem.message} {problem.remedy}", "yellow")
        taking_part = {seat.model for seat in run.seats} | {offered.organizers[0]}
        try:
            await _watch(services, caller, run.id)
        except asyncio.CancelledError:
            # Ctrl-C: what has been paid for is kept, and printed.
            await services.runs.stop(caller, run.id)
            raise
        finally:
            run = await services.runs.get(caller, run.id)
            if as_json:
                # ASCII is safe in any console's encoding, and carries no control character.
                sys.stdout.write(run.model_dump_json(indent=2, ensure_ascii=True) + "\n")
            else:
                print_report(run)
            if any(model.small and model.id in taking_part for model in offered.models):
                say(SMALL_MODELS, "yellow")
    return run.status == "completed"


async def _start(services: Services, caller: Caller, mode: Mode, new: NewRun) -> Run:
    chat = await services.chats.create(caller, NewChat(mode=mode))
    try:
        return await services.runs.start(caller, chat.id, new)
    except Refusal:
        await services.chats.delete(caller, chat.id)
        raise


async def _watch(services: Services, caller: Caller, run_id: str) -> None:
    with RunProgress() as progress:
        async with aclosing(await services.runs.follow(caller, run_id)) as updates:
            async for batch in updates:
                for update in batch:
                    if isinstance(update, Snapshot):
                        run = Run.model_validate_json(update.data)
                    else:
                        apply(run, update.event)
                progress.show(run)
