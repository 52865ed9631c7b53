"""OpenAI's routes, at `/v1`. They are no part of our own OpenAPI document."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Any

from litestar import HttpMethod, Response, Router, get, post, route
from litestar.background_tasks import BackgroundTask
from litestar.connection import ASGIConnection
from litestar.exceptions import NotFoundException
from litestar.handlers import BaseRouteHandler
from litestar.params import FromPath
from litestar.response import Stream

from roundtable.completions.bounds import MAX_VALUES
from roundtable.completions.errors import ClientLeft, error_of, without_result
from roundtable.completions.keys import Attempt
from roundtable.completions.models import council_named, councils, described
from roundtable.completions.parameters import read_request
from roundtable.completions.reply import chat_url, reply_of
from roundtable.completions.shapes import Completion, frame
from roundtable.completions.starting import Starter
from roundtable.completions.waiting import Wait
from roundtable.errors import LoginRequired
from roundtable.protocols.steps import has_result
from roundtable.runs.routes import UNBUFFERED
from roundtable.services import Services
from roundtable.web.api import identify, site_url
from roundtable.web.bodies import BODY_VALUES
from roundtable.web.problems import AnyRequest, explained
from roundtable_schemas.runs import Run


def completions() -> Router:
    signed_in = Router("/", route_handlers=[list_models, get_model, complete], guards=[_sign_in])
    return Router("/v1", route_handlers=[signed_in, unknown], include_in_schema=False)


async def _sign_in(connection: ASGIConnection[Any, Any, Any, Any], route: BaseRouteHandler) -> None:
    await identify(connection, route)
    if connection.state.caller.user is None:
        raise LoginRequired(
            "Send an API token as the key, in `Authorization: Bearer …`. "
            "Make one in the web app, or with `roundtable token`."
        )


@get("/models")
async def list_models(request: AnyRequest) -> dict[str, Any]:
    return {"object": "list", "data": [*map(described, councils(_services(request).roster))]}


@get("/models/{model:path}")
async def get_model(request: AnyRequest, model: FromPath[str]) -> dict[str, Any]:
    council_named(name := model.removeprefix("/"), _services(request).roster)
    return described(name)


@post("/chat/completions", status_code=200, opt={BODY_VALUES: MAX_VALUES})
async def complete(request: AnyRequest) -> Response[Any]:
    services, caller = _services(request), request.state.caller
    attempt, url = Attempt.of(request.headers), await site_url(request, request.app.state)
    asked = await asyncio.to_thread(read_request, await request.json(), services.roster)
    with _hang_up(request) as gone:
        run_id = await Starter(services, caller, asked, attempt, url, gone.done).run_id()
    run = await services.runs.get(caller, run_id)
    completion = Completion(asked.model, run, url, asked.include_usage)
    wait = Wait(services, caller, run_id, attempt.grace_seconds)
    if asked.stream:
        # Litestar cancels the chunks when the client hangs up, and then still runs this task.
        chunks, closing = _chunks(request, wait, completion), BackgroundTask(wait.close)
        return Stream(
            chunks, media_type="text/event-stream", headers=UNBUFFERED, background=closing
        )
    try:
        await _until_over(request, wait)
        return Response(completion.whole(*await _result(services, wait, url)))
    finally:
        await wait.close()


@route(["/", "/{path:path}"], http_method=[*HttpMethod])
async def unknown(path: FromPath[str] = "/") -> None:
    """Otherwise the web app would answer, with a page."""
    raise NotFoundException


async def _chunks(request: AnyRequest, wait: Wait, completion: Completion) -> AsyncGenerator[bytes]:
    """The text comes whole at the end: an organizer that fails has its words taken back."""
    yield completion.opening()
    async for lines in wait.progress():
        yield completion.progress(lines)
    try:
        yield completion.closing(*await _result(_services(request), wait, completion.site_url))
    except Exception as error:
        yield frame(error_of(explained(request, error)[0]))


@contextmanager
def _hang_up(request: AnyRequest) -> Iterator[asyncio.Future[Any]]:
    """The body has been read, so the next message is that the client has gone."""
    gone = asyncio.ensure_future(request.receive())
    try:
        yield gone
    finally:
        gone.cancel()


async def _until_over(request: AnyRequest, wait: Wait) -> None:
    with _hang_up(request) as gone:
        over = asyncio.create_task(wait.over())
        try:
            await asyncio.wait([gone, over], return_when=asyncio.FIRST_COMPLETED)
            if not over.done():
                raise ClientLeft
        finally:
            over.cancel()


async def _result(services: Services, wait: Wait, url: str) -> tuple[Run, str]:
    if not has_result(run := wait.ended()):
        raise without_result(run, chat_url(url, run))
    return run, await reply_of(run, (await services.gateway.models(download=False)).models, url)


def _services(request: AnyRequest) -> Services:
    services: Services = request.app.state.services
    return services
