"""The Litestar application."""

from litestar import Litestar
from litestar.config.compression import CompressionConfig
from litestar.datastructures import State

from roundtable.audits.routes import audit_key
from roundtable.services import Services
from roundtable.web import operations
from roundtable.web.api import STRICT_BODIES, api
from roundtable.web.bodies import MAX_FORM_PARTS, LimitedRequest
from roundtable.web.completions import completions
from roundtable.web.guards import add_headers, cors, only_own_hosts
from roundtable.web.openapi import openapi_json
from roundtable.web.pages import page
from roundtable.web.problems import to_problem
from roundtable_schemas import limits


def create_app(services: Services) -> Litestar:
    return Litestar(
        [api(), completions(), *operations.routes, audit_key, openapi_json, page],
        state=State({"services": services}),
        guards=[only_own_hosts(services.settings)],
        cors_config=cors(services.settings),
        before_send=[add_headers],
        exception_handlers={Exception: to_problem},
        request_class=LimitedRequest,
        request_max_body_size=limits.MAX_BODY_BYTES,
        multipart_form_part_limit=MAX_FORM_PARTS,
        plugins=[STRICT_BODIES],
        compression_config=CompressionConfig("gzip", gzip_compress_level=6, exclude="^/(api|v1)/"),
        # Litestar's own docs pages load from a CDN; `web.openapi` and the web app replace them.
        openapi_config=None,
        logging_config=None,
    )
