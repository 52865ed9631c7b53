"""Chooses what goes. A dry run and a real one both begin here, so they choose alike."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal

from roundtable.retention.policy import BYTES_PER_MB, Policy, Removal, Report, megabytes
from roundtable.storage.holdings import Holding, by_age


def cutoff(days: int | None, at: datetime) -> datetime | None:
    return at - timedelta(days=days) if days else None


async def plan(
    policy: Policy,
    chats: Sequence[Holding],
    at: datetime,
    freed_with_traces: Callable[[Holding], Awaitable[int]],
) -> Report:
    removable = sorted((chat for chat in chats if not chat.is_protected), key=by_age)
    chosen: dict[str, Removal] = {}

    async def choose(
        chat: Holding, what: Literal["traces", "chat"], reason: Literal["age", "size"]
    ) -> int:
        """Returns how much more this frees."""
        before = chosen[chat.chat_id].bytes if chat.chat_id in chosen else 0
        size = chat.bytes if what == "chat" else await freed_with_traces(chat)
        chosen[chat.chat_id] = Removal(
            chat_id=chat.chat_id,
            what=what,
            reason=reason,
            last_used_at=chat.last_used_at,
            bytes=size,
        )
        return size - before

    def is_older(chat: Holding, days: int | None) -> bool:
        return (moment := cutoff(days, at)) is not None and chat.last_used_at < moment

    for chat in removable:
        if is_older(chat, policy.keep_chats_days):
            await choose(chat, "chat", "age")
        elif chat.has_traces and is_older(chat, policy.keep_traces_days):
            await choose(chat, "traces", "age")

    report = Report(dry_run=True, policy=policy)
    if policy.max_stored_mb:
        most = policy.max_stored_mb * BYTES_PER_MB
        report.stored_bytes = sum(chat.bytes for chat in chats)
        report.protected_bytes = sum(chat.bytes for chat in chats if chat.is_protected)
        excess = report.stored_bytes - sum(each.bytes for each in chosen.values()) - most
        for chat in removable:
            if excess > 0 and chat.has_traces and chat.chat_id not in chosen:
                excess -= await choose(chat, "traces", "size")
        if report.protected_bytes > most:
            report.warning = _out_of_reach(report.protected_bytes, policy.max_stored_mb)
        else:
            for chat in _to_meet(excess, removable, chosen):
                await choose(chat, "chat", "size")
    report.removals = [chosen[chat.chat_id] for chat in removable if chat.chat_id in chosen]
    return report


def _to_meet(excess: int, chats: Sequence[Holding], chosen: Mapping[str, Removal]) -> list[Holding]:
    """The oldest chats that free `excess`, less those that a larger one makes needless."""
    oldest: list[tuple[Holding, int]] = []
    for chat in chats:
        left = chat.bytes - (chosen[chat.chat_id].bytes if chat.chat_id in chosen else 0)
        if excess > 0 and left > 0:
            oldest.append((chat, left))
            excess -= left
    needed = []
    for chat, left in reversed(oldest):
        if excess + left > 0:
            needed.append(chat)
        else:
            excess += left
    return needed


def _out_of_reach(protected_bytes: int, max_stored_mb: int) -> str:
    return (
        f"Protected chats alone hold {megabytes(protected_bytes)}, so the limit of "
        f"{max_stored_mb:,} MB cannot be met. For the size, retention removes only the other "
        "chats' traces, and no whole chat. Raise ROUNDTABLE_MAX_STORED_MB, or have their owners "
        "delete chats that are paused, shared, or have a decision or an applied change."
    )
