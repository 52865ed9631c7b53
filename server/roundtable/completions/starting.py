"""Finds a request its run: the one that it repeats, the next of its chat, or a new chat's first."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from roundtable.accounts.caller import Caller
from roundtable.completions.errors import ClientLeft, too_long
from roundtable.completions.history import as_note, blinded
from roundtable.completions.keys import Attempt, conversation_digest
from roundtable.completions.messages import Message
from roundtable.completions.parameters import Asked
from roundtable.completions.reply import read_footer, reply_of
from roundtable.errors import ChatBusy, DatabaseAway, InvalidRequest, NotFound, Refusal
from roundtable.quota.rates import COMPLETIONS, NEW_CHATS
from roundtable.services import Services
from roundtable.storage.columns import new_id, now
from roundtable.storage.requests import LEFT, OVERTAKEN, Requested, RequestKey, RequestStore
from roundtable_schemas import limits
from roundtable_schemas.chats import Chat
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError

KEY_LIFETIME = timedelta(hours=24)
RETRY_WINDOW = timedelta(minutes=15)
"""After a run's end. OpenAI's libraries wait ten minutes for a reply that was lost."""


class Starter:
    def __init__(
        self,
        services: Services,
        caller: Caller,
        asked: Asked,
        attempt: Attempt,
        site_url: str,
        has_left: Callable[[], bool],
    ) -> None:
        self._services = services
        self._store = RequestStore(services.database)
        self._caller = caller
        self._owner_id = caller.require_user("ask a council").id
        self._asked = asked
        self._attempt = attempt
        self._site_url = site_url
        self._has_left = has_left
        self._sender, self._body = attempt.sender(caller), asked.digest

    async def run_id(self) -> str:
        # A retry may arrive while the first request is still being admitted.
        async with self._services.request_locks.setdefault(
            self._sender + self._body, asyncio.Lock()
        ):
            try:
                self._services.rates.count(COMPLETIONS, self._caller.spender)
                return await self._run_id()
            except ClientLeft:
                raise
            except Refusal:
                await self._disown_earlier_runs()
                raise

    async def _run_id(self) -> str:
        # In this order: a repeat that keeps the chat from being continued is then found as one.
        continued = await self._chat_to_continue()
        if repeated := await self._repeated():
            return repeated
        if continued and (run_id := await self._start(*continued) or await self._repeated()):
            return run_id
        note = await self._note()
        # Two replicas that get one key at once make the same chat, and only one can start its run.
        for chat_id in [self._sender, new_id()] if self._attempt.key else [new_id()]:
            if run_id := await self._start_chat(chat_id, note) or await self._repeated():
                return run_id
        raise NotFound("chat")

    async def _repeated(self) -> str | None:
        """The run of an earlier request, if this one only repeats that."""
        if (earlier := await self._earlier_request()) is None:
            return None
        await self._store.mark_wanted(earlier.run_id)
        return earlier.run_id

    async def _earlier_request(self) -> Requested | None:
        if self._attempt.key:
            keyed = await self._store.recent(self._owner_id, now() - KEY_LIFETIME, self._sender)
            if keyed and keyed[0].key.body != self._body:
                error = FieldError(field="Idempotency-Key", message="was used for another request.")
                raise InvalidRequest(error, code="IDEMPOTENCY_KEY_REUSED")
            return keyed[0] if keyed else None
        if self._attempt.retries == 0 or not (same := await self._same_requests()):
            return None
        # Any client that hangs up and comes straight back is taken to be retrying.
        unseen = (each for each in same if each.key.state.startswith(LEFT))
        if left := [each for each in unseen if each.is_active or each.status == "completed"]:
            return left[0]
        return same[0] if self._attempt.retries and same[0].key.state != OVERTAKEN else None

    async def _same_requests(self) -> list[Requested]:
        since = now() - RETRY_WINDOW
        return await self._store.recent(self._owner_id, since, self._sender, self._body)

    async def _disown_earlier_runs(self) -> None:
        """A person who asks again, and is told to wait, must not get the old reply on a retry."""
        if self._attempt.retries == 0 and not self._attempt.key:
            with suppress(DatabaseAway):
                if same := await self._same_requests():
                    await self._store.mark_overtaken([each.run_id for each in same])

    async def _chat_to_continue(self) -> tuple[Chat, int] | None:
        """The chat that holds exactly the request's history, and the number of its next run."""
        *earlier, reply = self._asked.history or [self._asked.question]
        if reply.role != "assistant" or not (footer := read_footer(reply.text)[1]):
            return None
        try:
            chat = (await self._services.chats.find(self._caller, footer.chat_id)).chat
            last = await self._store.last_of(chat.id)
            if not last or last.is_active or last.number >= limits.MAX_RUNS_PER_CHAT:
                return None
            if chat.project or last.key.conversation != self._digest(earlier, chat):
                return None
            run = await self._services.runs.get(self._caller, last.run_id)
        except NotFound:
            return None
        written = await reply_of(run, (await self._offered()).models, self._site_url)
        return (chat, last.number + 1) if written.strip() == reply.text.strip() else None

    async def _note(self) -> str:
        history, question = self._asked.history, self._asked.question.text
        # Also before the masking, whose work this bounds.
        _require_length(question, *(each.text for each in history))
        if self._asked.mode == "auditable" and any(each.role == "assistant" for each in history):
            offered = await self._offered()
            seated = self._asked.new_run.models or offered.default_seats
            history = await asyncio.to_thread(blinded, history, question, offered.models, seated)
        _require_length(question, note := as_note(history))
        return note

    async def _start_chat(self, chat_id: str, note: str) -> str | None:
        self._services.rates.count(NEW_CHATS, self._caller.spender)
        await self._store.add_chat(chat_id, self._owner_id, self._asked.mode, note)
        run_id = None
        try:
            with suppress(NotFound):
                chat = (await self._services.chats.find(self._caller, chat_id)).chat
                if (chat.mode, chat.context_note) == (self._asked.mode, note):
                    run_id = await self._start(chat, 1)
        finally:
            if run_id is None:
                await self._store.drop_chat_if_empty(chat_id, self._owner_id)
        return run_id

    async def _start(self, chat: Chat, number: int) -> str | None:
        """None if the chat has gone, or has got another run meanwhile."""
        # The listing may take seconds, in which a client may give up and retry at another replica.
        await self._offered()
        if self._has_left():
            raise ClientLeft
        asked, runs = self._asked, self._services.runs
        conversation = self._digest([*asked.history, asked.question], chat)
        key = str(RequestKey(self._sender, self._body, conversation))
        try:
            return (await runs.start_as(self._caller, chat.id, asked.new_run, key, number)).id
        except (ChatBusy, NotFound):
            return None

    def _digest(self, messages: Sequence[Message], chat: Chat) -> str:
        return conversation_digest(self._asked.mode, messages, chat.context_note)

    async def _offered(self) -> ModelList:
        return await self._services.gateway.models(download=False)


def _require_length(*texts: str) -> None:
    if (chars := sum(map(len, texts))) > (most := limits.MAX_QUESTION_CHARS):
        raise too_long(f"may have at most {most:,} characters together, and these make {chars:,}.")
