"""Serves the built web app. Any path that is not a file is one of its pages."""

import mimetypes
from pathlib import Path
from typing import Any

from litestar import Response, route
from litestar.exceptions import NotFoundException
from litestar.params import FromPath
from litestar.response import File

from roundtable.errors import Unavailable

WEB_APP = Path(__file__).parents[1] / "_web"

NOT_BUILT = (
    "The web app is not built. In a clone, run `uv sync --reinstall-package roundtable-council`."
)

_NOINDEX = '<meta name="robots" content="noindex, nofollow">'

# Windows takes these from its registry, where .js is often text/plain.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@route(["/", "/{path:path}"], http_method=["GET", "HEAD"], include_in_schema=False)
async def page(path: FromPath[str] = "/") -> Response[Any]:
    name = path.strip("/")
    if name == "schema":
        name = "docs.html"
    elif not _is_built_file(name):
        if name.startswith(("api/", "assets/", "schema/", ".well-known/")):
            raise NotFoundException
        name = "index.html"
    file = WEB_APP / name
    if not file.is_file():
        raise Unavailable(NOT_BUILT, code="WEB_APP_MISSING")
    if path.startswith("/share/"):
        # In the markup too, for crawlers that run no script and for copies that lose the header.
        html = file.read_text("utf-8").replace("<head>", f"<head>{_NOINDEX}", 1)
        return Response(html, media_type="text/html")
    # Names under assets/ hold a hash of their content.
    cache = "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
    return File(
        file,
        content_disposition_type="inline",
        media_type=_MEDIA_TYPES.get(file.suffix) or mimetypes.guess_type(name)[0],
        headers={"Cache-Control": cache},
    )


def _is_built_file(name: str) -> bool:
    try:
        # In this order, because resolving costs a system call for each part of the name.
        file = WEB_APP / name
        return file.is_file() and file.resolve().is_relative_to(WEB_APP.resolve())
    except (OSError, ValueError):
        return False
