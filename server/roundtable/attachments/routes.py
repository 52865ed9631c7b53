from functools import partial
from typing import Any

from litestar import Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath

from roundtable.accounts.caller import Caller
from roundtable.attachments.service import Attachments, refused_file
from roundtable.extraction.limits import MAX_FILE_BYTES, MB
from roundtable.uploads import received_file
from roundtable_schemas.attachments import AttachmentText

_ONE = "/chats/{chat_id:str}/attachments/{attachment_id:str}"


@post(
    "/chats/{chat_id:str}/attachments",
    operation_id="upload_attachment",
    tags=["attachments"],
    request_max_body_size=MAX_FILE_BYTES + MB,
)
async def upload_attachment(
    chat_id: FromPath[str],
    request: Request[Any, Any, Any],
    caller: NamedDependency[Caller],
    attachments: NamedDependency[Attachments],
) -> AttachmentText:
    """Read the multipart `file`. Name the reply's `id` in a run's `attachment_ids`."""
    why = f"This file is larger than {MAX_FILE_BYTES // MB} MB. Attach a smaller part."
    receive = partial(received_file, request, refused_file("FILE_TOO_LARGE", why))
    return await attachments.add(caller, chat_id, receive)


@get(_ONE, operation_id="get_attachment", tags=["attachments"])
async def get_attachment(
    chat_id: FromPath[str],
    attachment_id: FromPath[str],
    caller: NamedDependency[Caller],
    attachments: NamedDependency[Attachments],
) -> AttachmentText:
    """A file with the text that the seats get."""
    return await attachments.get(caller, chat_id, attachment_id)


@get(f"{_ONE}/image", operation_id="get_attached_image", tags=["attachments"], media_type="image/*")
async def get_attached_image(
    chat_id: FromPath[str],
    attachment_id: FromPath[str],
    caller: NamedDependency[Caller],
    attachments: NamedDependency[Attachments],
) -> Response[bytes]:
    """The PNG or JPEG that the seats get."""
    image = await attachments.image(caller, chat_id, attachment_id)
    return Response(image.data, media_type=image.media_type)


@get(
    f"{_ONE}/pictures/{{number:int}}",
    operation_id="get_attached_picture",
    tags=["attachments"],
    media_type="image/*",
)
async def get_attached_picture(
    chat_id: FromPath[str],
    attachment_id: FromPath[str],
    number: FromPath[int],
    caller: NamedDependency[Caller],
    attachments: NamedDependency[Attachments],
) -> Response[bytes]:
    """One of a document's `pictures`, counted from 1, as the seats get it."""
    image = await attachments.picture(caller, chat_id, attachment_id, number)
    return Response(image.data, media_type=image.media_type)


@delete(_ONE, operation_id="remove_attachment", tags=["attachments"])
async def remove_attachment(
    chat_id: FromPath[str],
    attachment_id: FromPath[str],
    caller: NamedDependency[Caller],
    attachments: NamedDependency[Attachments],
) -> None:
    """Remove a file that no run has used."""
    await attachments.remove(caller, chat_id, attachment_id)


routes = [
    upload_attachment,
    get_attachment,
    get_attached_image,
    get_attached_picture,
    remove_attachment,
]
