"""Who may do what with a chat, and which store it is in."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from weakref import WeakValueDictionary

from roundtable.accounts.caller import Caller
from roundtable.chats.tags import normal_tags
from roundtable.errors import InvalidRequest, NotFound, Unavailable
from roundtable.logs import note_run
from roundtable.quota.rates import NEW_CHATS, Rates
from roundtable.quota.service import Quotas
from roundtable.storage.chats import ChatStore
from roundtable.storage.columns import is_id
from roundtable.storage.saving import move_chat
from roundtable.storage.stores import Stores
from roundtable.worker.live import LiveRuns
from roundtable_schemas import limits
from roundtable_schemas.base import clean_text
from roundtable_schemas.chats import (
    Chat,
    ChatChanges,
    ChatFilters,
    ChatPage,
    ChatQuery,
    NewChat,
    RunPage,
)
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Run

GUEST_CHAT_LIFETIME = timedelta(hours=24)
MAX_GUEST_CHATS = 5_000
MAX_GUEST_BYTES = 200_000_000


@dataclass(frozen=True)
class OwnedChat:
    """A chat that the caller may use, without its runs."""

    chat: Chat
    stores: Stores


class Chats:
    def __init__(
        self,
        saved: Stores,
        guests: Stores,
        live: LiveRuns,
        quotas: Quotas,
        rates: Rates,
        on_deleted: Callable[[str], None],
    ) -> None:
        self._saved = saved
        self._guests = guests
        self._live = live
        self._quotas = quotas
        self._rates = rates
        self._on_deleted = on_deleted
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(self, caller: Caller, new: NewChat) -> Chat:
        self._quotas.require_access(caller)
        self._rates.count(NEW_CHATS, caller.spender)
        if new.mode == "auditable":
            caller.require_user("use Auditable mode")
        note = new.context_note or ""
        require_length("context_note", len(note), saved=caller.user is not None)
        if caller.user:
            return await self._saved.chats.add(caller.user.id, new.mode, note)
        await self.make_room_for_guest(new_chats=1)
        return await self._guests.chats.add(None, new.mode, note)

    async def save(self, caller: Caller, chat_id: str) -> None:
        """Save a guest chat to the caller's account. A run under way goes on."""
        caller.require_user("save a chat")
        async with self.changing(caller, chat_id, save=True):
            pass

    @asynccontextmanager
    async def changing(
        self, caller: Caller, chat_id: str, *, save: bool = False
    ) -> AsyncIterator[OwnedChat]:
        """Find a chat and keep it in its store. With `save`, a user saves a guest chat first."""
        async with self._locks.setdefault(chat_id, asyncio.Lock()):
            owned = await self.find(caller, chat_id)
            if save and caller.user and not owned.chat.saved:
                databases = self._guests.database, self._saved.database
                await move_chat(chat_id, caller.user.id, *databases, self._redirect_jobs)
                owned = await self.find(caller, chat_id)
            yield owned

    async def ids(self, caller: Caller) -> Sequence[str]:
        return await self._saved.chats.ids(caller.require_user("keep a list of chats").id)

    async def page(self, caller: Caller, query: ChatQuery) -> ChatPage:
        user = caller.require_user("keep a list of chats")
        cleaned = {"q": clean_text(query.q).strip(), "tag": normal_tags("tag", query.tag)}
        return await self._saved.chats.page(user.id, query.model_copy(update=cleaned))

    async def filters(self, caller: Caller) -> ChatFilters:
        return await self._saved.chats.filters(caller.require_user("keep a list of chats").id)

    async def get(self, caller: Caller, chat_id: str) -> Chat:
        chat, runs = await self.open(caller, chat_id, latest=None)
        return chat.model_copy(update={"runs": [run async for run in runs]})

    async def open(
        self, caller: Caller, chat_id: str, latest: int | None
    ) -> tuple[Chat, AsyncIterator[Run]]:
        """The chat without its runs, and apart from it all of them or that many of the `latest`."""
        owned = await self.find(caller, chat_id)
        last = await owned.stores.history.count(chat_id)
        earlier = max(0, last - latest) if latest else 0
        parts = {
            "earlier_runs": earlier,
            "compaction": await owned.stores.compactions.latest(chat_id),
            "decisions": await owned.stores.decisions.of_chat(chat_id),
        }
        return owned.chat.model_copy(update=parts), self._runs(caller, owned, earlier, last)

    async def runs_before(
        self, caller: Caller, chat_id: str, run_id: str | None, limit: int
    ) -> tuple[RunPage, AsyncIterator[Run]]:
        """The page without its runs, and the runs. With no `run_id`, the chat's last."""
        owned = await self.find(caller, chat_id)
        if run_id is None:
            last = await owned.stores.history.count(chat_id)
        elif is_id(run_id) and (number := await owned.stores.history.number(chat_id, run_id)):
            last = number - 1
        else:
            error = FieldError(field="before", message="must be the ID of a run of this chat.")
            raise InvalidRequest(error, code="UNKNOWN_RUN")
        earlier = max(0, last - limit)
        return RunPage(items=[], earlier_runs=earlier), self._runs(caller, owned, earlier, last)

    async def change(self, caller: Caller, chat_id: str, changes: ChatChanges) -> None:
        """Only a saved chat has tags, so a user who tags a guest chat saves it."""
        if changes.tags:
            caller.require_user("tag a chat")
            changes = changes.model_copy(update={"tags": normal_tags("tags", changes.tags)})
        async with self.changing(caller, chat_id, save=bool(changes.tags)) as owned:
            require_length("context_note", len(changes.context_note or ""), saved=owned.chat.saved)
            await owned.stores.chats.change(chat_id, changes)

    async def delete(self, caller: Caller, chat_id: str) -> None:
        """A run under way finds its row gone at its next save, and closes its calls."""
        async with self.changing(caller, chat_id) as owned:
            await owned.stores.chats.delete(chat_id)
        self._on_deleted(chat_id)
        if caller.user:
            await self._saved.snapshots.sweep(caller.user.id)

    async def find(self, caller: Caller, chat_id: str) -> OwnedChat:
        return await self._find(caller, ChatStore.get, chat_id, "chat")

    async def find_by_run(self, caller: Caller, run_id: str) -> OwnedChat:
        owned = await self._find(caller, ChatStore.get_by_run, run_id, "run")
        note_run(run_id, saved=owned.chat.saved)
        return owned

    async def make_room_for_guest(self, *, new_chats: int = 0) -> None:
        if not await self.trim_guests(new_chats):
            message = "The server has no room for more guests just now. Sign in, or try again soon."
            raise Unavailable(message, code="GUESTS_FULL", retry_after=30)

    async def trim_guests(self, new_chats: int = 0) -> bool:
        return await self._guests.chats.trim(
            max_age=GUEST_CHAT_LIFETIME,
            max_chats=MAX_GUEST_CHATS - new_chats,
            max_bytes=MAX_GUEST_BYTES,
        )

    async def _runs(
        self, caller: Caller, owned: OwnedChat, after: int, last: int
    ) -> AsyncIterator[Run]:
        try:
            async for run in owned.stores.history.runs(owned.chat.id, after + 1, last):
                after += 1
                yield self._live.freshest(run)
        except NotFound:
            # A guest's chat may have been saved meanwhile. The rest is then in the other store.
            owned = await self.find(caller, owned.chat.id)
            async for run in owned.stores.history.runs(owned.chat.id, after + 1, last):
                yield self._live.freshest(run)

    def _redirect_jobs(self, run_ids: Sequence[str]) -> None:
        for job in filter(None, map(self._live.jobs.get, run_ids)):
            job.move_to(self._saved)

    async def _find(
        self,
        caller: Caller,
        look_up: Callable[[ChatStore, str | None, str], Awaitable[Chat | None]],
        id_: str,
        what: str,
    ) -> OwnedChat:
        guests = self._guests, None
        places: list[tuple[Stores, str | None]] = [guests]
        if caller.user:
            # The saved store again at the end: a chat may be saved between the first two looks.
            places = [(self._saved, caller.user.id), guests, (self._saved, caller.user.id)]
        for stores, owner_id in places if is_id(id_) else []:
            if chat := await look_up(stores.chats, owner_id, id_):
                return OwnedChat(chat, stores)
        raise NotFound(what)


def max_question_chars(*, saved: bool) -> int:
    return limits.MAX_QUESTION_CHARS if saved else limits.MAX_GUEST_QUESTION_CHARS


def require_length(field: str, chars: int, *, saved: bool) -> None:
    if chars > (limit := max_question_chars(saved=saved)):
        message = (
            f"a question and its context note may have at most {limit:,} characters together, "
            f"and this makes {chars:,}."
        )
        if not saved:
            message += f" Sign in for up to {limits.MAX_QUESTION_CHARS:,}."
        error = FieldError(field=field, message=message, limit=limit)
        raise InvalidRequest(error, code="QUESTION_TOO_LONG")
