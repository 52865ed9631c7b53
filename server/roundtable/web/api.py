"""Every API route under one prefix, and the services that they are handed."""

from dataclasses import fields
from typing import Any

from litestar import Router
from litestar.config.compression import CompressionConfig
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import NamedDependency, Provide
from litestar.handlers import BaseRouteHandler
from litestar.middleware import DefineMiddleware
from litestar.middleware.compression import CompressionMiddleware
from litestar.plugins.pydantic import PydanticPlugin
from litestar.types import Receive, Scope, Send

from roundtable.accounts import routes as account_routes
from roundtable.accounts.caller import Caller
from roundtable.attachments import routes as attachment_routes
from roundtable.audits import routes as audit_routes
from roundtable.changes import routes as change_routes
from roundtable.chats import routes as chat_routes
from roundtable.context import routes as context_routes
from roundtable.decisions import routes as decision_routes
from roundtable.exports import routes as export_routes
from roundtable.presets import routes as preset_routes
from roundtable.projects import routes as project_routes
from roundtable.providers import routes as provider_routes
from roundtable.quota.rates import SIGN_INS
from roundtable.runs import routes as run_routes
from roundtable.services import Services
from roundtable.shares import routes as share_routes
from roundtable.usage import routes as usage_routes
from roundtable.web.export import export_account
from roundtable.web.offers import get_me, list_models
from roundtable.web.problems import AnyRequest

_QUICK_GZIP = CompressionConfig("gzip", gzip_compress_level=1, exclude="/events$")
"""The lowest level, because a long chat is megabytes, and compressing it blocks every run."""
STRICT_BODIES = PydanticPlugin(validate_strict=True)
"""For every app that mounts `api`. Litestar keeps a body's decoder on the body's class, so one
lax app would make the others in its process lax too."""


class _CompressedReads(CompressionMiddleware):
    """Only a GET. Setting a compressor up costs more than it saves on other replies."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET":
            await super().__call__(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def api() -> Router:
    return Router(
        "/api/v1",
        route_handlers=[
            list_models,
            get_me,
            *account_routes.routes,
            *chat_routes.routes,
            *run_routes.routes,
            *audit_routes.routes,
            *attachment_routes.routes,
            *project_routes.routes,
            *change_routes.routes,
            *context_routes.routes,
            *share_routes.routes,
            *preset_routes.routes,
            *decision_routes.routes,
            *export_routes.routes,
            *provider_routes.routes,
            *usage_routes.routes,
            export_account,
        ],
        guards=[identify],
        middleware=[DefineMiddleware(_CompressedReads, config=_QUICK_GZIP)],
        dependencies={
            "caller": Provide(_caller),
            "site_url": Provide(site_url),
            **{each.name: _service(each.name) for each in fields(Services)},
        },
    )


async def identify(connection: ASGIConnection[Any, Any, Any, Any], route: BaseRouteHandler) -> None:
    """A guard, so that a bad token is refused even by a route that never asks who is calling."""
    services: Services = connection.app.state.services
    headers, signs_in = connection.headers, route.opt.get(account_routes.SIGNS_IN)
    peer = connection.client.host if connection.client else ""
    address = services.addresses.client(peer, headers.getall("x-forwarded-for", []))
    authorization = None if signs_in else headers.get("authorization")
    connection.state.caller = caller = await services.accounts.identify(authorization, address)
    if signs_in:
        services.rates.count(SIGN_INS, caller.spender)


async def site_url(request: AnyRequest, state: State) -> str:
    """The web app's address. The Host header can stand in for it, having been checked."""
    services: Services = state.services
    return services.settings.public_url or f"http://{request.headers['host']}"


async def _caller(request: AnyRequest) -> Caller:
    caller: Caller = request.state.caller
    return caller


def _service(name: str) -> Provide:
    # It asks for `caller` only to be resolved after it: Litestar starts a task for each of the
    # dependencies that it can resolve at the same time.
    async def provide(state: State, caller: NamedDependency[Caller]) -> Any:
        return getattr(state.services, name)

    return Provide(provide)
