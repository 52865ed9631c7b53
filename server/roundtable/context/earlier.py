"""A chat's earlier runs, as far as a prompt reads them.

The context meter, the estimate and the run itself each read them, and a wide window holds hundreds
of runs. So they stay in memory, and the store is asked only which are new or have changed.
"""

from dataclasses import dataclass, field

from cachetools import TTLCache
from pydantic_core import to_json

from roundtable.chats.service import OwnedChat
from roundtable.council.exchanges import Exchanges
from roundtable.council.history import outline
from roundtable.storage.history import Version
from roundtable_schemas.runs import Run

MAX_KEPT_BYTES = 16_000_000
"""The kept runs of all chats together, as JSON."""
MAX_KEPT_CHATS = 64
"""Each chat also holds the text of one debate, which its runs' size may not include."""
KEPT_SECONDS = 1_800


@dataclass(frozen=True)
class _Kept:
    run: Run
    is_whole: bool
    size: int

    @classmethod
    def of(cls, run: Run, *, whole: bool) -> "_Kept":
        run = run if whole else outline(run)
        return cls(run, whole, len(to_json(run)))


_Runs = dict[Version, _Kept]


@dataclass(frozen=True)
class Earlier:
    """Other requests share it, so change none of its runs."""

    kept: _Runs = field(default_factory=dict)
    exchanges: Exchanges = field(default_factory=Exchanges)

    @property
    def runs(self) -> list[Run]:
        """Oldest first. Those whose turns no prompt shows are only an `outline`."""
        return [each.run for each in self.kept.values()]

    def size(self) -> int:
        """The floor limits the number of chats. The cache refuses an entry above the ceiling."""
        size = sum(each.size for each in self.kept.values())
        return min(max(size, MAX_KEPT_BYTES // MAX_KEPT_CHATS), MAX_KEPT_BYTES)


class EarlierRuns:
    def __init__(self) -> None:
        self._chats = TTLCache[str, Earlier](MAX_KEPT_BYTES, KEPT_SECONDS, getsizeof=Earlier.size)

    async def between(
        self, owned: OwnedChat, after: int, before: int | None, about_turn: str | None
    ) -> Earlier:
        """Between two of the chat's numbers. With no `before`, up to its end."""
        chat_id, store = owned.chat.id, owned.stores.history
        versions = await store.versions(chat_id, after)
        last_time = self._chats.get(chat_id) or Earlier()
        kept = await _found(
            owned, [each for each in versions if not before or each.number < before], last_time.kept
        )
        wanted = _read_whole(kept, about_turn)
        for version, each in kept.items():
            if each.is_whole != (whole := version in wanted):
                run = await store.run(chat_id, version.number) if whole else each.run
                kept[version] = _Kept.of(run or each.run, whole=whole)
        earlier = Earlier(kept, last_time.exchanges)
        earlier.exchanges.keep_only(earlier.runs)
        if kept:
            self._chats[chat_id] = earlier
        return earlier

    def forget(self, chat_id: str) -> None:
        self._chats.pop(chat_id, None)


async def _found(owned: OwnedChat, versions: list[Version], known: _Runs) -> _Runs:
    if missing := [each for each in versions if each not in known]:
        known, by_id = {**known}, {each.id: each for each in missing}
        first, last = missing[0].number, missing[-1].number
        async for run in owned.stores.history.runs(owned.chat.id, first, last):
            if version := by_id.get(run.id):
                known[version] = _Kept.of(run, whole=version == versions[-1])
    return {each: known[each] for each in versions if each in known}


def _read_whole(kept: _Runs, about_turn: str | None) -> set[Version]:
    """The last run with turns, the last debate, and the run that is asked about."""
    spoken = [version for version, each in kept.items() if each.run.turns]
    debates = [version for version in spoken if len(kept[version].run.seats) > 1]
    asked_about = [v for v in spoken if about_turn and has_turn(kept[v].run, about_turn)]
    return {*spoken[-1:], *debates[-1:], *asked_about}


def has_turn(run: Run, turn_id: str) -> bool:
    return any(turn.id == turn_id for turn in run.turns)


async def last_with_turns(owned: OwnedChat, up_to: int) -> Run | None:
    """Among the chat's runs up to that number."""
    for number in range(up_to, 0, -1):
        if (run := await owned.stores.history.run(owned.chat.id, number)) and run.turns:
            return run
    return None


async def run_with_turn(owned: OwnedChat, turn_id: str) -> Run | None:
    """Turns are numbered through the whole chat, so each run that is read halves the search."""
    first, last = 1, await owned.stores.history.count(owned.chat.id)
    while first <= last:
        middle = (first + last) // 2
        run = await last_with_turns(owned, middle)
        if run and has_turn(run, turn_id):
            return run
        if run and (len(turn_id), turn_id) < (len(run.turns[0].id), run.turns[0].id):
            last = middle - 1
        else:
            first = middle + 1
    return None
