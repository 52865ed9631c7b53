from typing import Annotated

from litestar import Response, get
from litestar.di import NamedDependency
from litestar.params import FromPath, QueryParameter

from roundtable.accounts.caller import Caller
from roundtable.exports.naming import disposition
from roundtable.exports.service import MEDIA_TYPES, Exports
from roundtable_schemas.exports import ExportFormat


@get("/chats/{chat_id:str}/export", operation_id="export_chat", tags=["chats"])
async def export_chat(
    chat_id: FromPath[str],
    caller: NamedDependency[Caller],
    exports: NamedDependency[Exports],
    file_format: Annotated[ExportFormat, QueryParameter(name="format")] = "md",
) -> Response[bytes]:
    """The chat as a file. `json` has all of it; the other formats are made to be sent to others."""
    file = await exports.export(caller, chat_id, file_format)
    headers = {"Content-Disposition": disposition(file.title, file_format)}
    return Response(file.content, media_type=MEDIA_TYPES[file_format], headers=headers)


routes = [export_chat]
