from typing import Annotated

from litestar import Router, delete, get, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.context.service import Contexts, NextRun
from roundtable_schemas import limits
from roundtable_schemas.context import Context
from roundtable_schemas.runs import Mode


async def _next_run(
    model: Annotated[list[str] | None, QueryParameter(max_items=limits.MAX_SEATS)] = None,
    rounds: Annotated[
        int | None, QueryParameter(ge=limits.MIN_ROUNDS, le=limits.MAX_ROUNDS)
    ] = None,
    web_search: FromQuery[bool] = False,
    attachment_id: Annotated[
        list[str] | None, QueryParameter(max_items=limits.MAX_ATTACHMENTS_PER_RUN)
    ] = None,
) -> NextRun:
    return NextRun(model or (), rounds, web_search, attachment_id or ())


@get("/context", operation_id="get_new_context")
async def get_new_context(
    caller: NamedDependency[Caller],
    contexts: NamedDependency[Contexts],
    next_run: NamedDependency[NextRun],
    mode: FromQuery[Mode] = "regular",
) -> Context:
    """The meter for the first run of a chat that does not exist yet."""
    return await contexts.of_new_chat(caller, mode, next_run)


@get("/chats/{chat_id:str}/context", operation_id="get_context")
async def get_context(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    contexts: NamedDependency[Contexts],
    next_run: NamedDependency[NextRun],
) -> Context:
    """The meter for the chat's next run. Repeat `model` for each seat; left out, they stay."""
    return await contexts.of_chat(caller, chat_id, next_run)


@post("/chats/{chat_id:str}/compact", operation_id="compact_chat", status_code=200)
async def compact_chat(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    contexts: NamedDependency[Contexts],
    next_run: NamedDependency[NextRun],
) -> Context:
    """Fold the older runs into the chat's summary, and reply once that is done."""
    return await contexts.compact(caller, chat_id, next_run)


@delete("/chats/{chat_id:str}/compact", operation_id="stop_compaction")
async def stop_compaction(
    chat_id: FromPath[str], caller: NamedDependency[Caller], contexts: NamedDependency[Contexts]
) -> None:
    """Stop the compaction that is under way, if any. Nothing changes."""
    await contexts.stop_compacting(caller, chat_id)


routes = [
    Router(
        "/",
        route_handlers=[get_new_context, get_context, compact_chat, stop_compaction],
        dependencies={"next_run": Provide(_next_run)},
        tags=["context"],
    )
]
