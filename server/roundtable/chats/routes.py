from collections.abc import AsyncIterator
from typing import Annotated, Any, get_args

from litestar import MediaType, Response, delete, get, patch, post
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from pydantic_core import to_json

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats
from roundtable.validation import validated
from roundtable_schemas import limits
from roundtable_schemas.chats import (
    Chat,
    ChatChanges,
    ChatFilters,
    ChatPage,
    ChatQuery,
    ChatState,
    DecisionFilter,
    RunPage,
)
from roundtable_schemas.runs import Mode, Run

# Litestar keeps the name `state` for itself, and its errors would call the parameter by the name
# that it has here. So `ChatQuery` checks this one.
_STATE = QueryParameter(name="state", schema_extra={"type": "string", "enum": get_args(ChatState)})
_Latest = Annotated[
    int | None,
    QueryParameter(ge=1, le=limits.MAX_PAGE_SIZE, description="Give only this many last runs."),
]


@get("/chats", operation_id="list_chats", tags=["chats"])
async def list_chats(
    caller: NamedDependency[Caller],
    chats: NamedDependency[Chats],
    q: Annotated[str, QueryParameter(max_length=200)] = "",
    tag: Annotated[list[str] | None, QueryParameter(max_items=limits.MAX_TAGS_PER_CHAT)] = None,
    mode: FromQuery[Mode | None] = None,
    protocol: FromQuery[str | None] = None,
    project: FromQuery[str | None] = None,
    chat_state: Annotated[Any, _STATE] = None,
    decision: FromQuery[DecisionFilter | None] = None,
    waiting_first: FromQuery[bool] = False,
    cursor: Annotated[str, QueryParameter(max_length=200)] = "",
    limit: Annotated[int, QueryParameter(ge=1, le=limits.MAX_PAGE_SIZE)] = 50,
) -> ChatPage:
    """The caller's saved chats that meet all that is given. `tag` may be repeated.

    `q` keeps those with all its words in their title, questions, turns, conclusions and briefs.
    """
    fields = {
        "q": q,
        "tag": tag or [],
        "mode": mode,
        "protocol": protocol,
        "project": project,
        "state": chat_state,
        "decision": decision,
        "waiting_first": waiting_first,
        "cursor": cursor,
        "limit": limit,
    }
    return await chats.page(caller, validated(ChatQuery, fields))


@get("/chat-filters", operation_id="get_chat_filters", tags=["chats"])
async def get_chat_filters(
    caller: NamedDependency[Caller], chats: NamedDependency[Chats]
) -> ChatFilters:
    """The tags, protocols and projects of the caller's chats, and how many chats wait."""
    return await chats.filters(caller)


@get("/chats/{chat_id:str}", operation_id="get_chat", tags=["chats"])
async def get_chat(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    chats: NamedDependency[Chats],
    latest: _Latest = None,
) -> Response[Chat]:
    """A chat with all its runs, or with the `latest` of them."""
    return await _written(*await chats.open(caller, chat_id, latest))


@get("/chats/{chat_id:str}/runs", operation_id="list_runs", tags=["chats"])
async def list_runs(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    chats: NamedDependency[Chats],
    before: FromQuery[str | None] = None,
    limit: Annotated[int, QueryParameter(ge=1, le=limits.MAX_PAGE_SIZE)] = 10,
) -> Response[RunPage]:
    """The runs just `before` the one with this ID, or else the chat's last."""
    return await _written(*await chats.runs_before(caller, chat_id, before, limit))


@patch("/chats/{chat_id:str}", operation_id="change_chat", tags=["chats"])
async def change_chat(
    chat_id: FromPath[str],
    data: JSONBody[ChatChanges],
    caller: NamedDependency[Caller],
    chats: NamedDependency[Chats],
    latest: _Latest = None,
) -> Response[Chat]:
    """Rename or tag a chat, or change the context note for its later runs."""
    await chats.change(caller, chat_id, data)
    return await _written(*await chats.open(caller, chat_id, latest))


@delete("/chats/{chat_id:str}", operation_id="delete_chat", tags=["chats"])
async def delete_chat(
    chat_id: FromPath[str], caller: NamedDependency[Caller], chats: NamedDependency[Chats]
) -> None:
    """Delete a chat with its runs, and stop the one under way."""
    await chats.delete(caller, chat_id)


@post("/chats/{chat_id:str}/claim", operation_id="claim_chat", tags=["chats"], status_code=200)
async def claim_chat(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    chats: NamedDependency[Chats],
    latest: _Latest = None,
) -> Response[Chat]:
    """Save a guest chat to the caller's account, under the same ID. A run under way goes on."""
    await chats.save(caller, chat_id)
    return await _written(*await chats.open(caller, chat_id, latest))


async def _written(rest: Chat | RunPage, runs: AsyncIterator[Run]) -> Response[Any]:
    """Each run is written as it is read, so that a long chat is no long task for the event loop."""
    field = "runs" if isinstance(rest, Chat) else "items"
    head = to_json(rest, exclude={field}).removesuffix(b"}")
    written = b",".join([to_json(run) async for run in runs])
    return Response(b'%b,"%b":[%b]}' % (head, field.encode(), written), media_type=MediaType.JSON)


routes = [list_chats, get_chat_filters, get_chat, list_runs, change_chat, delete_chat, claim_chat]
