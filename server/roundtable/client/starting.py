"""Puts a question to a council in one step: the chat, files, project and run, or none of them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import TypeVar

import anyio

from roundtable.client.chats import find_chat
from roundtable.client.protocol import Client, File, Folder
from roundtable.errors import InvalidRequest, Refusal, bad_field
from roundtable.gateway.offer import SMALL_MODELS
from roundtable.validation import validated
from roundtable_schemas.chats import Chat
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.projects import Diff, SnapshotReport
from roundtable_schemas.runs import Mode, NewRun, Run

DEFAULT_MODE: Mode = "auditable"
DIRECT = "direct"
CHANGE = "change"
UNDO_SECONDS = 5

New = TypeVar("New", bound=NewRun)
Describe = Callable[[SnapshotReport], None]


class NoChanges(InvalidRequest):
    """The diff is empty, so a council would be paid to review nothing."""

    code = "NO_CHANGES"


@dataclass(frozen=True)
class Request:
    new: NewRun
    files: Sequence[File]
    mode: Mode | None
    chat_id: str | None
    """The chat to continue."""
    folder: Folder | None = None
    needs_findings: bool = False
    """Whether a run that can have none is refused."""
    repository_id: str | None = None
    """The project of a change. Any other request is refused that protocol."""

    def __post_init__(self) -> None:
        if self.new.about_turn is None:
            return
        if self.chat_id is None:
            raise bad_field("about_turn", "needs the chat that the turn is in.")
        if self.new.protocol != DIRECT:
            raise bad_field("about_turn", f"asks one seat, so the protocol can only be {DIRECT}.")
        if self.new.models or self.new.roles:
            raise bad_field("about_turn", "has that turn's seat answer, so name no model or role.")


def new_run(**fields: object) -> NewRun:
    """A field that is None is left out, for the template or the default to set.

    An older server would also refuse a field that it does not know, whatever its value.
    """
    return _validated(NewRun, fields)


def new_estimate(**fields: object) -> NewEstimate:
    """Like `new_run`, but it needs no question."""
    return _validated(NewEstimate, fields)


async def estimate(client: Client, request: Request, describe: Describe | None = None) -> Estimate:
    """Files and a project are counted by uploading them. What was made for that is removed."""
    if not (request.chat_id or request.files or request.folder or request.repository_id):
        _require_no_change(request)
        return await _estimate(client, request.new, mode=request.mode or DEFAULT_MODE)
    async with AsyncExitStack() as undo:
        chat, new = await _prepare(client, request, undo)
        # A snapshot that was replaced cannot be put back, so a chat's own stands in for the folder.
        if request.folder and not chat.project:
            await _set_project(client, chat, request.folder, undo, describe)
        return await _estimate(client, new, chat_id=chat.id)


async def start(
    client: Client,
    request: Request,
    announce: Callable[[Estimate], None] | None = None,
    describe: Describe | None = None,
) -> Run:
    """Before the run begins, `describe` gets the folder's snapshot, and `announce` any estimate.

    If this is cancelled too late to prevent the run, the run is stopped and kept.
    """
    async with AsyncExitStack() as on_failure:
        chat, new = await _prepare(client, request, on_failure)
        if request.folder:
            if chat.project:
                # This refuses a bad request before it can cost the chat its snapshot.
                await _estimate(client, new, chat_id=chat.id)
            await _set_project(client, chat, request.folder, on_failure, describe)
        if announce:
            # An older server gives none. What is wrong with the request, the start says too.
            with suppress(Refusal):
                announce(await _estimate(client, new, chat_id=chat.id))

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


def is_settled(offered: ModelList) -> bool:
    """Whether waiting would bring no more models."""
    return offered.status != "preparing" and all(d.stage == "ready" for d in offered.downloads)


def warnings(run: Run, offered: ModelList) -> list[str]:
    """What whoever started the run should know of its set-up."""
    has_organizer = not run.stages or any(stage.key == "result" for stage in run.stages)
    taking_part = {*(seat.model for seat in run.seats), *offered.organizers[:has_organizer]}
    return [
        *(f"{problem.message} {problem.remedy}" for problem in offered.problems),
        *(f"{file.name}: {warning}" for file in run.attachments for warning in file.warnings),
        *[SMALL_MODELS] * any(model.small and model.id in taking_part for model in offered.models),
    ]


def _validated(shape: type[New], fields: dict[str, object]) -> New:
    given = {name: value for name, value in fields.items() if value is not None}
    if "about_turn" in given:
        given.setdefault("protocol", DIRECT)
    return validated(shape, given)


async def _prepare(client: Client, request: Request, undo: AsyncExitStack) -> tuple[Chat, NewRun]:
    """The chat, and the request with its seats and files. `undo` removes what this has made."""
    _require_no_change(request)
    if request.chat_id is None:
        chat = await client.create_chat(request.mode or DEFAULT_MODE, request.repository_id)
        undo.push_async_callback(_remove, client.delete_chat, chat.id)
    else:
        chat = await _chat_to_continue(client, request.chat_id, request.mode)
    if request.needs_findings:
        await _require_review(client, request, chat)
    new = _with_last_seats(request.new, chat)
    for file in request.files:
        id_ = (await client.attach(chat.id, file)).id
        new = new.model_copy(update={"attachment_ids": [*new.attachment_ids, id_]})
        if request.chat_id:
            undo.push_async_callback(_remove, client.remove_attachment, chat.id, id_)
    return chat, new


async def _set_project(
    client: Client, chat: Chat, folder: Folder, undo: AsyncExitStack, describe: Describe | None
) -> None:
    snapshot = await client.set_project(chat.id, folder)
    if not chat.project:
        undo.push_async_callback(_remove, client.remove_project, chat.id)
    if describe:
        describe(await client.snapshot_report(chat.id, snapshot.sha256))
    if snapshot.diff:
        _require_changes(snapshot.diff)


def _require_no_change(request: Request) -> None:
    if request.repository_id is None and request.new.protocol == CHANGE:
        raise bad_field(
            "protocol",
            f"{CHANGE} needs a person's approvals, and has a command of its own: "
            "`roundtable change GOAL --project DIR`. An assistant brings a patch with the tool "
            "propose_patch, which is there if a git repository is on offer.",
        )


async def _require_review(client: Client, request: Request, chat: Chat) -> None:
    new, protocol = request.new, request.new.protocol
    if new.template and "protocol" not in new.model_fields_set:
        set_by = (each.protocol for each in await client.templates() if each.id == new.template)
        protocol = next(set_by, protocol)
    if chat.mode == "regular":
        raise bad_field("chat", "is regular, and only an auditable one has findings.")
    if protocol == DIRECT:
        raise bad_field("protocol", f"is {DIRECT}, and one seat's answer has no findings.")
    if not (request.folder or chat.project):
        raise bad_field("project", "is needed for findings, and that chat is about none.")


def _require_changes(diff: Diff) -> None:
    if diff.files:
        return
    if diff.left_out:
        raise Refusal(
            f"There is no review: all that has changed since {diff.base} is left out of the "
            "snapshot, so no seat could read it."
        )
    message = f"nothing has changed since {diff.base}. Leave it out to ask about the whole project."
    raise NoChanges(FieldError(field="diff", message=message))


async def _estimate(client: Client, new: NewRun, **where: str) -> Estimate:
    try:
        return await client.estimate(new_estimate(**new.model_dump(exclude_unset=True), **where))
    except Refusal as refusal:
        # The chat has just been found or made, so it is the route that is missing.
        if refusal.code not in ("NOT_FOUND", "METHOD_NOT_ALLOWED"):
            raise
        raise Refusal("This server is of an earlier release, which gives no estimates.") from None


async def _chat_to_continue(client: Client, chat_id: str, mode: Mode | None) -> Chat:
    chat = await find_chat(client, chat_id)
    if mode not in (None, chat.mode):
        message = f"that chat is {chat.mode}, and stays so. Leave the mode out, or the chat."
        raise bad_field("mode", message)
    return chat


def _with_last_seats(new: NewRun, chat: Chat) -> NewRun:
    """A seat that was asked alone is no council, so only another such question goes to it."""
    runs = [run for run in chat.runs if run.protocol != DIRECT or new.protocol == DIRECT]
    if new.models or new.roles or new.template or new.about_turn or not runs:
        return new
    # Seats are in label order, and the first of `models` leads.
    places = {label: place for place, label in enumerate(runs[-1].leads)}
    seats = sorted(runs[-1].seats, key=lambda seat: places.get(seat.label, len(places)))
    roles = [seat.role.id if seat.role else None for seat in seats]
    return new.model_copy(update={"models": [seat.model for seat in seats], "roles": roles})


async def _remove(remove: Callable[..., Awaitable[None]], *ids: str) -> None:
    # Its own failure must not hide the one that it follows.
    with anyio.move_on_after(UNDO_SECONDS, shield=True), suppress(Refusal):
        await remove(*ids)
