"""Every API route under one prefix, and the services that they are handed."""

from typing import Any

from litestar import Router
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import Provide
from litestar.handlers import BaseRouteHandler

from roundtable.accounts import routes as account_routes
from roundtable.accounts.service import Caller
from roundtable.chats import routes as chat_routes
from roundtable.gateway import routes as gateway_routes
from roundtable.runs import routes as run_routes
from roundtable.services import Services
from roundtable.web.problems import AnyRequest


def api() -> Router:
    return Router(
        "/api/v1",
        route_handlers=[
            *gateway_routes.routes,
            *account_routes.routes,
            *chat_routes.routes,
            *run_routes.routes,
        ],
        guards=[_identify],
        dependencies={
            "caller": Provide(_caller),
            **{name: _service(name) for name in ("gateway", "accounts", "chats", "runs")},
        },
    )


async def _identify(
    connection: ASGIConnection[Any, Any, Any, Any], route: BaseRouteHandler
) -> None:
    """A guard, so that a bad token is refused even by a route that never asks who is calling."""
    if not route.opt.get("signs_in"):
        services: Services = connection.app.state.services
        authorization = connection.headers.get("authorization")
        connection.state.caller = await services.accounts.identify(authorization)


async def _caller(request: AnyRequest) -> Caller:
    caller: Caller = request.state.caller
    return caller


def _service(name: str) -> Provide:
    async def provide(state: State) -> Any:
        return getattr(state.services, name)

    return Provide(provide)
