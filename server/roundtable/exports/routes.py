import asyncio
from collections.abc import Coroutine
from typing import Annotated, Any

from litestar import Request, Response, get
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, FromQuery, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.errors import Refusal
from roundtable.exports import patches, sarif
from roundtable.exports.naming import MemoFormat, disposition
from roundtable.exports.service import MEDIA_TYPES, Exports, File
from roundtable_schemas.exports import ExportFormat


@get("/chats/{chat_id:str}/export", operation_id="export_chat", tags=["chats"])
async def export_chat(
    request: Request[Any, Any, Any],
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    exports: NamedDependency[Exports],
    file_format: Annotated[ExportFormat, QueryParameter(name="format")] = "md",
) -> Response[bytes]:
    """The chat as a file. `json` has all of it; the other formats are made to be sent to others."""
    return await _download(request, exports.export(caller, chat_id, file_format), file_format)


@get("/runs/{run_id:str}/memo", operation_id="export_memo", tags=["runs"])
async def export_memo(
    request: Request[Any, Any, Any],
    run_id: FromPath[str],
    caller: NamedDependency[Caller],
    exports: NamedDependency[Exports],
    file_format: Annotated[MemoFormat, QueryParameter(name="format")] = "pdf",
) -> Response[bytes]:
    """The run's brief on at most two pages, for someone who will not read the debate.

    For a change, it is the report, which has as many pages as its evidence and its diff need.
    """
    return await _download(request, exports.memo(caller, run_id, file_format), file_format)


_LOG = ResponseSpec(
    dict[str, Any], generate_examples=False, description="The log.", media_type=sarif.MEDIA_TYPE
)


@get("/runs/{run_id:str}/sarif", operation_id="export_sarif", tags=["runs"], responses={200: _LOG})
async def export_sarif(
    run_id: FromPath[str], caller: NamedDependency[Caller], exports: NamedDependency[Exports]
) -> Response[bytes]:
    """The run's findings as SARIF 2.1.0. The log of a failed or unfinished run says that it is."""
    file = await exports.sarif(caller, run_id)
    headers = {"Content-Disposition": disposition(file.title, "sarif")}
    return Response(file.content, media_type=sarif.MEDIA_TYPE, headers=headers)


_PATCH = ResponseSpec(
    str, generate_examples=False, description="The patch.", media_type=patches.MEDIA_TYPE
)


@get(
    "/runs/{run_id:str}/patch", operation_id="export_patch", tags=["runs"], responses={200: _PATCH}
)
async def export_patch(
    run_id: FromPath[str],
    caller: NamedDependency[Caller],
    exports: NamedDependency[Exports],
    revision: FromQuery[str | None] = None,
) -> Response[bytes]:
    """A change's final revision, or one such as `R2`, for `git apply` on the base commit."""
    file = await exports.patch(caller, run_id, revision)
    headers = {"Content-Disposition": disposition(file.title, "patch")}
    return Response(file.content, media_type=patches.MEDIA_TYPE, headers=headers)


async def _download(
    request: Request[Any, Any, Any], write: Coroutine[Any, Any, File], file_format: ExportFormat
) -> Response[bytes]:
    # Litestar lets a handler run on, and a file that nobody waits for would hold its slot.
    writing = asyncio.create_task(write)
    leaving = asyncio.create_task(_disconnect(request))
    try:
        await asyncio.wait([writing, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        abandoned = writing.cancel()
    if abandoned:
        raise Refusal("The client left before its file was written.")
    file = writing.result()
    headers = {"Content-Disposition": disposition(file.title, file_format)}
    return Response(file.content, media_type=MEDIA_TYPES[file_format], headers=headers)


async def _disconnect(request: Request[Any, Any, Any]) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


routes = [export_chat, export_memo, export_sarif, export_patch]
