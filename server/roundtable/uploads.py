"""Receives the one file of a multipart request."""

from typing import Any

from litestar import Request
from litestar.datastructures import UploadFile
from litestar.enums import RequestEncodingType
from litestar.exceptions import ClientException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from roundtable.errors import InvalidRequest, Refusal
from roundtable_schemas.problems import FieldError


async def received_file(request: Request[Any, Any, Any], too_large: Refusal) -> tuple[str, bytes]:
    """The name and content of `file`."""
    # Litestar would also parse a URL-encoded body, of millions of fields, and cache it.
    is_multipart = request.content_type[0] == RequestEncodingType.MULTI_PART
    try:
        files = (await request.form()).getall("file", []) if is_multipart else []
    except RequestEntityTooLarge:
        raise too_large from None
    except (ClientException, ValueError, LookupError):
        # The last two, from a text field that is not in the encoding that it names.
        files = []
    if len(files) != 1 or not isinstance(files[0], UploadFile):
        message = "must be one file, as multipart/form-data."
        raise InvalidRequest(FieldError(field="file", message=message))
    return files[0].filename, await files[0].read()
