from functools import partial
from typing import Annotated, Any

from litestar import Request, delete, get, post, put
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.projects.limits import (
    MAX_FILE_BYTES,
    MAX_PATH_CHARS,
    MAX_ZIP_BYTES,
    MB,
    ZipTooLarge,
)
from roundtable.projects.service import Projects
from roundtable.uploads import received_file
from roundtable_schemas.chats import Chat, NewChat
from roundtable_schemas.projects import Excerpt, NewSnapshot, ProjectList, Snapshot, SnapshotReport

_PROJECT = "/chats/{chat_id:str}/project"
_SNAPSHOT = "/chats/{chat_id:str}/snapshots/{sha256:str}"


@get("/projects", operation_id="list_projects", tags=["projects"])
async def list_projects(
    caller: NamedDependency[Caller], projects: NamedDependency[Projects]
) -> ProjectList:
    """The folders that the server was started with. Only operators get any."""
    return projects.offered(caller)


@post("/chats", operation_id="create_chat", tags=["chats"])
async def create_chat(
    data: JSONBody[NewChat], caller: NamedDependency[Caller], projects: NamedDependency[Projects]
) -> Chat:
    """Start a chat. Its mode never changes. Auditable needs a login."""
    return await projects.create_chat(caller, data)


@post(_PROJECT, operation_id="choose_project", tags=["projects"])
async def choose_project(
    chat_id: FromPath[str],
    data: JSONBody[NewSnapshot],
    caller: NamedDependency[Caller],
    projects: NamedDependency[Projects],
) -> Snapshot:
    """For operators: make the chat about an offered folder, which each run reads again."""
    return await projects.take_offered(caller, chat_id, data)


@put(
    _PROJECT,
    operation_id="upload_project",
    tags=["projects"],
    request_max_body_size=MAX_ZIP_BYTES + MB,
)
async def upload_project(
    chat_id: FromPath[str],
    request: Request[Any, Any, Any],
    caller: NamedDependency[Caller],
    projects: NamedDependency[Projects],
) -> Snapshot:
    """Make the chat about the project in the multipart `file`, a ZIP."""
    return await projects.upload(caller, chat_id, partial(received_file, request, ZipTooLarge()))


@delete(_PROJECT, operation_id="remove_project", tags=["projects"])
async def remove_project(
    chat_id: FromPath[str], caller: NamedDependency[Caller], projects: NamedDependency[Projects]
) -> None:
    """Later questions are about no project. Earlier runs keep their snapshots."""
    await projects.remove(caller, chat_id)


@get(_SNAPSHOT, operation_id="get_snapshot", tags=["projects"])
async def get_snapshot(
    chat_id: FromPath[str],
    sha256: FromPath[str],
    caller: NamedDependency[Caller],
    projects: NamedDependency[Projects],
) -> SnapshotReport:
    """A snapshot, with what was left out of it or masked, and why."""
    return await projects.report(caller, chat_id, sha256)


@get(f"{_SNAPSHOT}/lines", operation_id="get_lines", tags=["projects"])
async def get_lines(
    chat_id: FromPath[str],
    sha256: FromPath[str],
    caller: NamedDependency[Caller],
    projects: NamedDependency[Projects],
    path: Annotated[str, QueryParameter(max_length=MAX_PATH_CHARS)],
    start: Annotated[int, QueryParameter(ge=1, le=MAX_FILE_BYTES)] = 1,
    end: Annotated[int | None, QueryParameter(ge=1)] = None,
) -> Excerpt:
    """Lines of one of the snapshot's files, from `start` to `end`, and at most 500."""
    return await projects.excerpt(caller, chat_id, sha256, path, start, end)


routes = [
    list_projects,
    create_chat,
    choose_project,
    upload_project,
    remove_project,
    get_snapshot,
    get_lines,
]
