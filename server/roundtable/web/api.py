"""Every API route under one prefix, and the services that they are handed."""

from typing import Any

from litestar import Router
from litestar.datastructures import State
from litestar.di import Provide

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
        dependencies={
            "caller": Provide(_caller),
            **{name: _service(name) for name in ("gateway", "accounts", "chats", "runs")},
        },
    )


async def _caller(request: AnyRequest, state: State) -> Caller:
    services: Services = state.services
    return await services.accounts.identify(request.headers.get("authorization"))


def _service(name: str) -> Provide:
    async def provide(state: State) -> Any:
        return getattr(state.services, name)

    return Provide(provide)
