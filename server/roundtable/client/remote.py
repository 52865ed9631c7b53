"""The client of a hosted instance, over its HTTP API."""

import asyncio
import logging
import re
import secrets
import shlex
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

import httpx2

from roundtable.client.protocol import File, Folder, Repository, ServerAway
from roundtable.client.replies import read, read_event, refusal_in
from roundtable.errors import NotFound, Refusal, SetupError
from roundtable.exports.naming import MemoFormat
from roundtable.reducer import apply
from roundtable.settings import is_loopback
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.base import clean_text
from roundtable_schemas.chats import Chat, ChatChanges, ChatPage, ChatQuery
from roundtable_schemas.decisions import Decision, DecisionList, NewDecision
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.exports import ExportFormat
from roundtable_schemas.models import ModelList
from roundtable_schemas.presets import Role, RoleList, Template, TemplateList
from roundtable_schemas.projects import ProjectList, Snapshot, SnapshotReport
from roundtable_schemas.runs import ACTIVE_STATUSES, GateAnswer, Mode, NewRun, Run
from roundtable_schemas.shares import Share

logger = logging.getLogger(__name__)

API = "/api/v1"
TIMEOUT = httpx2.Timeout(45, connect=10)
"""A quiet stream has missed three pings by then."""
UPLOAD_TIMEOUT = httpx2.Timeout(600, connect=10)
MEMO_TIMEOUT = httpx2.Timeout(60, connect=10)
"""The server gives up on a file after 50 seconds, and says why."""
RETRY_PAUSES: Sequence[float] = (0.5, 1.5)
RECONNECT_PAUSES: Sequence[float] = (0.5, 1, 2, 4, 8, 15, 30, 30, 30)
"""Two minutes, which outlasts a restart."""
SOUND_STREAM_SECONDS = 60
"""A stream that lasted longer than `TIMEOUT` had pings, though it may have had no event."""
MAX_EVENT_BYTES = 64 * 2**20
_NOT_FILTERS = {"q", "cursor", "limit", "waiting_first"}


class RemoteClient:
    def __init__(self, url: str, token: str | None) -> None:
        self._url = url.removesuffix(API)
        try:
            self._http = httpx2.AsyncClient(
                base_url=self._url + API,
                headers={"Authorization": f"Bearer {token}"} if token else {},
                timeout=TIMEOUT,
                follow_redirects=False,
            )
        except OSError as error:
            raise SetupError(f"SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}") from None
        except (ImportError, ValueError, httpx2.InvalidURL):
            # Its own message could hold the proxy's password.
            names = "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and NO_PROXY"
            raise SetupError(f"Check {names}: only an HTTP proxy can be used.") from None
        if is_in_the_clear(url):
            logger.warning("%s is plain HTTP: the network can read your token and your text.", url)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def models(self, *, download: bool = True) -> ModelList:
        params = {} if download else {"download": False}
        return read(ModelList, await self._call("GET", "/models", params=params))

    async def roles(self) -> list[Role]:
        return read(RoleList, await self._call("GET", "/roles")).items

    async def templates(self) -> list[Template]:
        return read(TemplateList, await self._call("GET", "/templates")).items

    async def repositories(self) -> list[Repository]:
        try:
            projects = read(ProjectList, await self._call("GET", "/projects")).items
        except Refusal as refusal:
            # A server of an earlier release has no such route.
            if refusal.code != "NOT_FOUND":
                raise
            return []
        return [Repository(each.id, each.name) for each in projects if each.can_change]

    async def create_chat(self, mode: Mode, project_id: str | None = None) -> Chat:
        body = {"mode": mode} | ({"project_id": project_id} if project_id else {})
        timeout = UPLOAD_TIMEOUT if project_id else TIMEOUT
        return read(Chat, await self._call("POST", "/chats", json=body, timeout=timeout, once=True))

    async def chat(self, chat_id: str) -> Chat:
        return read(Chat, await self._call("GET", _path("chat", chat_id)))

    async def chats(self, query: ChatQuery) -> ChatPage:
        params = query.model_dump(exclude_defaults=True)
        if params.keys() - _NOT_FILTERS and not query.cursor:
            # An earlier release would ignore the filters, and give every chat.
            await self._require("/chat-filters", "which cannot filter chats. Have it upgraded.")
        return read(ChatPage, await self._call("GET", "/chats", params=params))

    async def change_chat(self, chat_id: str, changes: ChatChanges) -> Chat:
        body = changes.model_dump(exclude_unset=True)
        return read(Chat, await self._call("PATCH", _path("chat", chat_id), json=body))

    async def delete_chat(self, chat_id: str) -> None:
        await self._call("DELETE", _path("chat", chat_id))

    async def share(self, chat_id: str, *, include_files: bool = False) -> Share:
        path, params = _path("chat", chat_id) + "/share", {"include_files": include_files}
        return read(Share, await self._call("PUT", path, params=params))

    async def revoke_share(self, chat_id: str) -> None:
        await self._call("DELETE", _path("chat", chat_id) + "/share")

    async def attach(self, chat_id: str, file: File) -> Attachment:
        path = _path("chat", chat_id) + "/attachments"
        files = {"file": (clean_text(file.name), file.content)}
        reply = await self._call("POST", path, files=files, timeout=UPLOAD_TIMEOUT, once=True)
        return read(Attachment, reply)

    async def remove_attachment(self, chat_id: str, attachment_id: str) -> None:
        await self._call("DELETE", _path("chat", chat_id) + _path("attachment", attachment_id))

    async def set_project(self, chat_id: str, folder: Folder) -> Snapshot:
        # It imports the storage's libraries, which no other call needs.
        from roundtable.projects.packing import pack

        # Asked first, so that no code is sent to a server that has no use for it.
        await self._require(
            "/projects",
            "which takes no projects. Have it upgraded, or attach the files or the diff as text.",
        )
        path = _path("chat", chat_id) + "/project"
        files = {"file": ("project.zip", await asyncio.to_thread(pack, folder.path, folder.diff))}
        reply = await self._call("PUT", path, files=files, timeout=UPLOAD_TIMEOUT, once=True)
        return read(Snapshot, reply)

    async def remove_project(self, chat_id: str) -> None:
        await self._call("DELETE", _path("chat", chat_id) + "/project")

    async def snapshot_report(self, chat_id: str, sha256: str) -> SnapshotReport:
        path = _path("chat", chat_id) + _path("snapshot", sha256)
        return read(SnapshotReport, await self._call("GET", path))

    async def estimate(self, new: NewEstimate) -> Estimate:
        body = new.model_dump(exclude_unset=True)
        return read(Estimate, await self._call("POST", "/estimate", json=body))

    async def start(self, chat_id: str, new: NewRun) -> Run:
        reply = await self._call(
            "POST",
            _path("chat", chat_id) + "/runs",
            # What was left out stays out, for the template to set.
            json=new.model_dump(exclude_unset=True),
            headers={"Idempotency-Key": secrets.token_hex(16)},
        )
        return read(Run, reply)

    async def run(self, run_id: str) -> Run:
        return read(Run, await self._call("GET", _path("run", run_id)))

    async def follow(self, run_id: str) -> AsyncGenerator[Run]:
        run = None
        async with aclosing(self._events(run_id)) as events:
            async for sent in events:
                if sent.event == "snapshot":
                    run = read(Run, sent.data)
                elif run and (event := read_event(sent.event, sent.data)):
                    apply(run, event)
                else:
                    continue
                yield run
                if run.status not in ACTIVE_STATUSES:
                    return

    async def answer(self, run_id: str, answer: GateAnswer) -> Run:
        body = answer.model_dump(exclude_unset=True)
        return read(Run, await self._call("POST", _path("run", run_id) + "/gate", json=body))

    async def recover(self, run_id: str) -> None:
        """A server takes up such runs by itself."""

    async def with_base_now(self, run: Run) -> Run:
        """The server looks only when it works on the run."""
        return run

    def resume_command(self, run: Run) -> str:
        return shlex.join(["roundtable", "change", "--resume", run.id, "--server", self._url])

    def page_of(self, run: Run) -> str | None:
        return f"{self.site_url()}/chat/{run.chat_id}"

    def site_url(self) -> str:
        return self._url.rstrip("/")

    async def stop(self, run_id: str) -> Run:
        return read(Run, await self._call("POST", _path("run", run_id) + "/stop"))

    async def memo(self, run_id: str, file_format: MemoFormat) -> bytes:
        path = _path("run", run_id) + "/memo"
        return await self._call("GET", path, params={"format": file_format}, timeout=MEMO_TIMEOUT)

    async def export(self, chat_id: str, file_format: ExportFormat) -> bytes:
        path = _path("chat", chat_id) + "/export"
        return await self._call("GET", path, params={"format": file_format}, timeout=MEMO_TIMEOUT)

    async def decide(self, run_id: str, new: NewDecision) -> Decision:
        path, body = _path("run", run_id) + "/decisions", new.model_dump(exclude_unset=True)
        return read(Decision, await self._call("POST", path, json=body, once=True))

    async def decisions(self, words: str, most: int) -> list[Decision]:
        reply = await self._call("GET", "/decisions", params={"q": words, "limit": most})
        return read(DecisionList, reply).items

    async def _require(self, path: str, otherwise: str) -> None:
        """Refuse a server that does not have the route yet."""
        try:
            await self._call("GET", path)
        except Refusal as refusal:
            if refusal.code != "NOT_FOUND":
                raise
            raise Refusal(f"This server is of an earlier release, {otherwise}") from None

    async def _call(self, method: str, path: str, *, once: bool = False, **options: Any) -> bytes:
        """`once` is for a request that would make a second object if it were repeated."""
        pauses = iter(() if once else RETRY_PAUSES)
        while True:
            try:
                response = await self._http.request(method, path, **options)
                if response.is_success:
                    return response.content
                if refusal := refusal_in(response):
                    raise refusal
                why = f"its proxy answered {response.status_code}"
            except httpx2.RequestError as error:
                why = _cause(error)
            if (pause := next(pauses, None)) is None:
                raise ServerAway(f"{self._url} cannot be reached: {why}.")
            await asyncio.sleep(pause)

    async def _events(self, run_id: str) -> AsyncGenerator[httpx2.ServerSentEvent]:
        """One endless stream, of as many connections as it takes."""
        path, last_id, pauses = _path("run", run_id) + "/events", "", iter(RECONNECT_PAUSES)
        while True:
            began, id_before, why = time.monotonic(), last_id, "the stream closed early"
            headers = {b"Last-Event-ID": last_id.encode()} if last_id else {}
            try:
                async with self._http.sse(
                    path, headers=headers, max_event_size=MAX_EVENT_BYTES
                ) as stream:
                    if stream.response.is_success:
                        async for sent in stream:
                            if sent.data:
                                last_id = sent.id
                                yield sent
                    else:
                        await stream.response.aread()
                        refusal = refusal_in(stream.response)
                        if refusal and refusal.status < 500:
                            raise refusal
                        why = f"it answered {stream.response.status_code}"
            except httpx2.RequestError as error:
                why = _cause(error)
            if last_id != id_before or time.monotonic() - began > SOUND_STREAM_SECONDS:
                pauses = iter(RECONNECT_PAUSES)
            if (pause := next(pauses, None)) is None:
                raise ServerAway(f"{self._url} was lost: {why}. The run may be going on there.")
            logger.info("Connecting again in %g s: %s.", pause, why)
            await asyncio.sleep(pause)


def is_in_the_clear(url: str) -> bool:
    address = httpx2.URL(url)
    return address.scheme == "http" and not is_loopback(address.host)


def _path(kind: str, id_: str) -> str:
    # An ID may be a model's invention, and `../tokens` must not become another route.
    if not re.fullmatch(r"[\w-]{1,200}", id_, re.ASCII):
        raise NotFound(kind)
    return f"/{kind}s/{id_}"


def _cause(error: httpx2.RequestError) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return "it did not answer in time"
    return str(error).rstrip(".") or "the connection broke"
