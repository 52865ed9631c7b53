"""Puts a question to a council in one step: the chat, the files and the run, or none of them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import anyio
from pydantic import ValidationError

from roundtable.client.protocol import Client, File
from roundtable.errors import InvalidRequest, Refusal
from roundtable.validation import invalid_request
from roundtable_schemas.chats import Chat
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Mode, NewRun, Run

DEFAULT_MODE: Mode = "auditable"
UNDO_SECONDS = 5
SMALL_MODELS = "Small local models show how the product works. They are no basis for decisions."


@dataclass(frozen=True)
class Request:
    new: NewRun
    files: Sequence[File]
    mode: Mode | None
    chat_id: str | None
    """The chat to continue."""


def new_run(**fields: object) -> NewRun:
    """A field that is None is left out, for the template or the default to set."""
    try:
        return NewRun.model_validate({k: v for k, v in fields.items() if v is not None})
    except ValidationError as error:
        raise invalid_request(error.errors()) from None


async def start(client: Client, request: Request) -> Run:
    """If it is cancelled too late to prevent the run, the run is stopped and kept."""
    async with AsyncExitStack() as on_failure:
        if request.chat_id is None:
            chat = await client.create_chat(request.mode or DEFAULT_MODE)
            on_failure.push_async_callback(_undo, client.delete_chat, chat.id)
        else:
            chat = await _chat_to_continue(client, request.chat_id, request.mode)
        new = _with_last_seats(request.new, chat)
        for file in request.files:
            id_ = (await client.attach(chat.id, file)).id
            new = new.model_copy(update={"attachment_ids": [*new.attachment_ids, id_]})
            if request.chat_id:
                on_failure.push_async_callback(_undo, client.remove_attachment, chat.id, id_)

        starting = asyncio.ensure_future(client.start(chat.id, new))
        try:
            run = await asyncio.shield(starting)
        except asyncio.CancelledError:
            # The request cannot be called back, and its run must not go on unseen.
            with anyio.CancelScope(shield=True), suppress(Refusal):
                run = await starting
                on_failure.pop_all()
                await client.stop(run.id)
            raise
        on_failure.pop_all()
        return run


def warnings(run: Run, offered: ModelList) -> list[str]:
    """What whoever started the run should know of its set-up."""
    taking_part = {*(seat.model for seat in run.seats), *offered.organizers[:1]}
    return [
        *(f"{problem.message} {problem.remedy}" for problem in offered.problems),
        *(f"{file.name}: {warning}" for file in run.attachments for warning in file.warnings),
        *[SMALL_MODELS] * any(model.small and model.id in taking_part for model in offered.models),
    ]


async def _chat_to_continue(client: Client, chat_id: str, mode: Mode | None) -> Chat:
    try:
        chat = await client.chat(chat_id)
    except Refusal as refusal:
        if refusal.code != "NOT_FOUND":
            raise
        raise InvalidRequest(FieldError(field="chat", message=refusal.detail)) from None
    if mode not in (None, chat.mode):
        message = f"that chat is {chat.mode}, and stays so. Leave the mode out, or the chat."
        raise InvalidRequest(FieldError(field="mode", message=message))
    return chat


def _with_last_seats(new: NewRun, chat: Chat) -> NewRun:
    if new.models or new.roles or new.template or not chat.runs:
        return new
    seats = chat.runs[-1].seats
    roles = [seat.role.id if seat.role else None for seat in seats]
    return new.model_copy(update={"models": [seat.model for seat in seats], "roles": roles})


async def _undo(remove: Callable[..., Awaitable[None]], *ids: str) -> None:
    # Its own failure must not hide the one that it follows.
    with anyio.move_on_after(UNDO_SECONDS, shield=True), suppress(Refusal):
        await remove(*ids)
