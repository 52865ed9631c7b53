"""`roundtable.ask` and `roundtable.ask_async`."""

import asyncio
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from roundtable.client import connecting
from roundtable.client.files import read_path
from roundtable.client.protocol import Client, File, Folder
from roundtable.client.starting import Request, is_settled, new_run, warnings
from roundtable.errors import RunFailed, bad_field
from roundtable.library import background
from roundtable.library.connections import connected
from roundtable.library.result import Result
from roundtable_schemas import limits
from roundtable_schemas.models import ModelList
from roundtable_schemas.runs import Mode, Run

POLL_SECONDS = 0.2

StrPath = str | os.PathLike[str]
T = TypeVar("T")


def ask(
    question: str,
    *,
    mode: Mode | None = None,
    models: Sequence[str] | None = None,
    roles: Sequence[str | None] | None = None,
    template: str | None = None,
    protocol: str | None = None,
    rounds: int | None = None,
    until_settled: bool = False,
    files: Sequence[StrPath | File] | None = None,
    project: StrPath | None = None,
    diff: str | None = None,
    web_search: bool = False,
    max_cost_usd: float | None = None,
    chat: Result | str | None = None,
    about_turn: str | None = None,
    server: str | None = None,
    token: str | None = None,
) -> Result:
    """Put a question to a council, and wait for its result. Ctrl-C stops the run.

    Args:
        mode: "auditable", the default, gives a brief with checked quotes; "regular" a conclusion.
        models: One ID for each seat. The first leads. `roundtable models` lists them.
        roles: A role's ID, or None, for each seat.
        template: Sets up the council, as "code-review" does.
        protocol: "debate", the default, "consult", "resolve" or "direct".
        rounds: A debate's critique rounds, or the most reviews of "resolve".
        until_settled: End a debate once the seats no longer differ.
        files: Paths to attach, or `File(name, content)`.
        project: A folder that the seats may read.
        diff: With `project`, the branch, tag or commit to compare it with.
        web_search: Let the seats search the web.
        max_cost_usd: A hard cap. The run skips what would pass it.
        chat: The chat to continue: an earlier result, an ID or an address.
        about_turn: With `chat`, ask only the seat of that turn, such as "T3".
        server: A hosted instance. The default is ROUNDTABLE_SERVER, and "" is this process.
        token: An API token of that server. The default is ROUNDTABLE_TOKEN.

    Raises:
        roundtable.errors.RunFailed: The run began and gave no result. It is the error's `run`.
        roundtable.errors.Refusal: The question was not taken.
        roundtable.errors.SetupError: A setting is wrong.
    """
    asking = ask_async(
        question,
        mode=mode,
        models=models,
        roles=roles,
        template=template,
        protocol=protocol,
        rounds=rounds,
        until_settled=until_settled,
        files=files,
        project=project,
        diff=diff,
        web_search=web_search,
        max_cost_usd=max_cost_usd,
        chat=chat,
        about_turn=about_turn,
        server=server,
        token=token,
    )
    return background.run(asking)


async def ask_async(
    question: str,
    *,
    mode: Mode | None = None,
    models: Sequence[str] | None = None,
    roles: Sequence[str | None] | None = None,
    template: str | None = None,
    protocol: str | None = None,
    rounds: int | None = None,
    until_settled: bool = False,
    files: Sequence[StrPath | File] | None = None,
    project: StrPath | None = None,
    diff: str | None = None,
    web_search: bool = False,
    max_cost_usd: float | None = None,
    chat: Result | str | None = None,
    about_turn: str | None = None,
    server: str | None = None,
    token: str | None = None,
) -> Result:
    """Like `ask`, for asyncio. Cancelling it stops the run."""
    new = new_run(
        question=question,
        models=_listed(models),
        roles=_listed(roles),
        template=template,
        protocol=protocol,
        rounds=rounds,
        until_settled=until_settled or None,
        web_search=web_search or None,
        max_cost_usd=max_cost_usd,
        about_turn=about_turn,
    )
    if mode not in (None, "auditable", "regular"):
        raise bad_field("mode", "must be 'auditable' or 'regular'.")
    chat_id = chat.chat_id if isinstance(chat, Result) else chat
    request = Request(new, (), mode, chat_id, _folder(project, diff))
    return await background.run_async(
        _hold(request, files or (), *_server_and_token(server, token))
    )


async def _hold(
    request: Request, files: Sequence[StrPath | File], server: str | None, token: str | None
) -> Result:
    request = replace(request, files=await asyncio.to_thread(_read, files))
    async with connected(server, token, request.folder.path if request.folder else None) as shared:
        offered = await _once_ready(shared.client)
        run = await shared.hold(request)
        url = f"{shared.client.site_url()}/chat/{run.chat_id}"
    if run.status != "completed":
        raise _failure(run)
    return Result(run, url, warnings(run, offered))


async def _once_ready(client: Client) -> ModelList:
    while True:
        offered = await client.models()
        if is_settled(offered):
            return offered
        await asyncio.sleep(POLL_SECONDS)


def _failure(run: Run) -> RunFailed:
    if run.error:
        return RunFailed(f"{run.error.message} {run.error.remedy}", run, code=run.error.code)
    return RunFailed("The run was stopped before it had a result.", run, code="RUN_STOPPED")


def _listed(values: Sequence[T] | None) -> object:
    """A string is left for the schema to refuse, where `list` would make a seat of each letter."""
    return list(values) if isinstance(values, Sequence) and not isinstance(values, str) else values


def _read(files: Sequence[StrPath | File]) -> list[File]:
    if isinstance(files, str | os.PathLike | File):
        raise bad_field("files", "must be a list, also for one file.")
    if len(listed := list(files)) > (most := limits.MAX_ATTACHMENTS_PER_RUN):
        raise bad_field("files", f"a question takes at most {most} files.")
    for each in listed:
        if isinstance(each, File) and not (each.name and isinstance(each.content, bytes)):
            raise bad_field("files", "a File needs a name, and bytes such as text.encode().")
    return [each if isinstance(each, File) else read_path(each, "files") for each in listed]


def _folder(project: StrPath | None, diff: str | None) -> Folder | None:
    if project is None:
        if diff is not None:
            raise bad_field("diff", "needs a project.")
        return None
    if not (project and Path(project).is_dir()):
        raise bad_field("project", f"there is no folder “{project}”.")
    if diff is not None and not diff.strip():
        raise bad_field("diff", "is empty. It needs a branch, tag or commit, such as main.")
    return Folder(Path(project).absolute(), diff)


def _server_and_token(server: str | None, token: str | None) -> tuple[str | None, str | None]:
    server = _given("server", server, connecting.SERVER_VARIABLE, connecting.checked_server)
    if server:
        return server, _given("token", token, connecting.TOKEN_VARIABLE, connecting.checked_token)
    if token:
        raise bad_field("token", "needs a server.")
    return None, None


def _given(name: str, value: str | None, variable: str, check: Callable[[str], str]) -> str | None:
    if value is None:
        name, value = variable, os.environ.get(variable)
    try:
        return check(value) if value else None
    except ValueError as error:
        raise bad_field(name, f"{error}.") from None
