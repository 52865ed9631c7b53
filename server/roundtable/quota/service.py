"""Which allowances a caller spends from, and what they are told when one runs out."""

from datetime import datetime, time, timedelta
from functools import partial

from roundtable.accounts.caller import Caller
from roundtable.errors import Refusal, TooMany
from roundtable.settings import Settings
from roundtable.storage.columns import now
from roundtable.storage.ledger import Allowance, Ledger, Reservation
from roundtable_schemas import limits
from roundtable_schemas.accounts import Quota


class Quotas:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self.guests_allowed = settings.guests
        self._settings = settings

    def require_access(self, caller: Caller) -> None:
        if not self.guests_allowed:
            caller.require_user("use this site")

    async def of(self, caller: Caller) -> Quota:
        own = next(iter(self._allowances(caller)), None)
        return await self.ledger.state(own) if own else Quota()

    async def reserve(self, caller: Caller, hits: int, *, is_new: bool = True) -> Reservation:
        """For a new run, or else for one that goes on after a pause or with a retry."""
        self.require_access(caller)
        return await self.ledger.reserve(self._allowances(caller, is_new=is_new), hits)

    def _allowances(self, caller: Caller, *, is_new: bool = True) -> list[Allowance]:
        """The caller's own comes first."""
        settings = self._settings
        if caller.user:
            return _daily(
                caller.spender, settings.user_hits_per_day, "DAILY_QUOTA_EXCEEDED", "you have"
            )
        return [
            Allowance(caller.spender, settings.guest_hits, None, partial(_guest_refusal, is_new)),
            *_daily(
                "guests",
                settings.guest_hits_per_day,
                "GUEST_DAILY_QUOTA_EXCEEDED",
                "guests together have",
            ),
        ]


def _guest_refusal(is_new: bool, quota: Quota, needed: int) -> Refusal:
    smallest, cheaper = 1, "go to the conclusion now"
    if is_new:
        smallest += limits.MIN_SEATS * (1 + limits.MIN_ROUNDS)
        cheaper = "choose fewer seats or rounds"
        if (quota.remaining or 0) < smallest:
            smallest, cheaper = 1, "ask one seat alone"
    or_less = f", or {cheaper}" if (quota.remaining or 0) >= smallest else ""
    return TooMany(
        f"This run needs {needed} hits, and you have {quota.remaining} left of a guest's "
        f"{quota.limit}. Sign in{or_less}.",
        code="GUEST_MESH_QUOTA_EXCEEDED",
    )


def _daily(whose: str, limit: int | None, code: str, who_has: str) -> list[Allowance]:
    moment = now()
    midnight = datetime.combine(moment.date() + timedelta(days=1), time(), moment.tzinfo)

    def refusal(quota: Quota, needed: int) -> Refusal:
        return TooMany(
            f"This run needs {needed} hits, and {who_has} {quota.remaining} left of today's "
            f"{quota.limit}. The day ends at midnight UTC.",
            code=code,
            retry_after=int((midnight - moment).total_seconds()) + 1,
        )

    return (
        [] if limit is None else [Allowance(f"{whose}:{moment.date()}", limit, midnight, refusal)]
    )
