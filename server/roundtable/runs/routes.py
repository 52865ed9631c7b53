import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from typing import Annotated

from litestar import get, post
from litestar.datastructures import State
from litestar.di import NamedDependency
from litestar.params import FromPath, HeaderParameter, JSONBody
from litestar.response import Stream

from roundtable.accounts.caller import Caller
from roundtable.accounts.service import Accounts
from roundtable.errors import DatabaseAway
from roundtable.runs.service import Runs
from roundtable.worker.following import Snapshot, Update
from roundtable_schemas import limits
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.runs import GateAnswer, NewRun, NewSteering, Run

RECHECK_LOGIN_SECONDS = 2

UNBUFFERED = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


@post("/chats/{chat_id:str}/runs", operation_id="start_run", tags=["runs"], status_code=202)
async def start_run(
    chat_id: FromPath[str],
    data: JSONBody[NewRun],
    caller: NamedDependency[Caller],
    runs: NamedDependency[Runs],
    idempotency_key: Annotated[
        str, HeaderParameter(name="Idempotency-Key", max_length=limits.MAX_IDEMPOTENCY_KEY_CHARS)
    ] = "",
) -> Run:
    """Put a question to a council. A repeat with the same `Idempotency-Key` gets the same run."""
    return await runs.start(caller, chat_id, data, idempotency_key or None)


@post("/estimate", operation_id="estimate_run", tags=["runs"], status_code=200)
async def estimate_run(
    data: JSONBody[NewEstimate], caller: NamedDependency[Caller], runs: NamedDependency[Runs]
) -> Estimate:
    """What a run would take. No model is called, and nothing is stored."""
    return await runs.estimate(caller, data)


@get("/runs/{run_id:str}", operation_id="get_run", tags=["runs"])
async def get_run(
    run_id: FromPath[str], caller: NamedDependency[Caller], runs: NamedDependency[Runs]
) -> Run:
    """A run as it stands now."""
    return await runs.get(caller, run_id)


@post("/runs/{run_id:str}/stop", operation_id="stop_run", tags=["runs"], status_code=200)
async def stop_run(
    run_id: FromPath[str], caller: NamedDependency[Caller], runs: NamedDependency[Runs]
) -> Run:
    """Close the run's calls and keep what has arrived. A run that has ended stays as it is."""
    return await runs.stop(caller, run_id)


@post("/runs/{run_id:str}/continue", operation_id="continue_run", tags=["runs"], status_code=202)
async def continue_run(
    run_id: FromPath[str],
    data: JSONBody[NewSteering],
    caller: NamedDependency[Caller],
    runs: NamedDependency[Runs],
) -> Run:
    """Have a `waiting` run go on to its next round or to its result, with or without a note."""
    return await runs.answer(caller, run_id, data)


@post("/runs/{run_id:str}/gate", operation_id="answer_gate", tags=["runs"], status_code=202)
async def answer_gate(
    run_id: FromPath[str],
    data: JSONBody[GateAnswer],
    caller: NamedDependency[Caller],
    runs: NamedDependency[Runs],
) -> Run:
    """Answer the `gate` at which a run waits. A key or a hash that is not the gate's is a 409."""
    return await runs.answer(caller, run_id, data)


@post("/runs/{run_id:str}/retry", operation_id="retry_run", tags=["runs"], status_code=202)
async def retry_run(
    run_id: FromPath[str], caller: NamedDependency[Caller], runs: NamedDependency[Runs]
) -> Run:
    """Have the organizer write the result of a `retryable` run, for one hit."""
    return await runs.retry(caller, run_id)


@get("/runs/{run_id:str}/events", operation_id="follow_run", tags=["runs"])
async def follow_run(
    run_id: FromPath[str],
    caller: NamedDependency[Caller],
    runs: NamedDependency[Runs],
    state: State,
    last_event_id: Annotated[str, HeaderParameter(name="Last-Event-ID")] = "",
) -> Stream:
    """Server-sent events from just after `Last-Event-ID`, or else from a `snapshot` of the run."""
    accounts: Accounts = state.services.accounts
    updates = await runs.follow(caller, run_id, last_event_id)
    frames = _frames(updates, lambda: accounts.logins.is_revoked(caller))
    # Not Litestar's ServerSentEvent, which writes each event by itself, at several times the cost.
    return Stream(frames, media_type="text/event-stream", headers=UNBUFFERED)


async def _frames(
    batches: AsyncGenerator[Sequence[Update]], is_revoked: Callable[[], Awaitable[bool]]
) -> AsyncGenerator[bytes]:
    checked_at = time.monotonic()
    async with aclosing(batches):
        async for batch in batches:
            if time.monotonic() - checked_at >= RECHECK_LOGIN_SECONDS:
                # A reader that leaves must not cut the query short.
                with suppress(DatabaseAway):
                    if await asyncio.shield(is_revoked()):
                        return
                checked_at = time.monotonic()
            yield ("".join(map(_frame, batch)) or ": ping\r\n\r\n").encode()


def _frame(update: Update) -> str:
    name = "snapshot" if isinstance(update, Snapshot) else update.event.type
    # Valid in JSON as they are, but many clients' line readers split at them.
    data = update.data.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    data = data.replace("\x85", "\\u0085")
    return f"id: {update.id}\r\nevent: {name}\r\ndata: {data}\r\n\r\n"


routes = [
    start_run,
    estimate_run,
    get_run,
    stop_run,
    continue_run,
    answer_gate,
    retry_run,
    follow_run,
]
