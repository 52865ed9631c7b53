"""Limits on how often one caller may do a thing. Each process counts for itself."""

import math
import time
from collections.abc import Collection

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from roundtable.errors import TooMany

SIGN_INS = RateLimitItemPerMinute(60, 5, namespace="sign-in requests")
NEW_CHATS = RateLimitItemPerMinute(300, 1, namespace="new chats")
UPLOADS = RateLimitItemPerMinute(120, 1, namespace="uploads")
SNAPSHOTS = RateLimitItemPerMinute(60, 1, namespace="snapshots")
COMPACTIONS = RateLimitItemPerMinute(30, 1, namespace="requests to compact")
ESTIMATES = RateLimitItemPerMinute(600, 1, namespace="estimates")
BUNDLES = RateLimitItemPerMinute(120, 1, namespace="audit bundles")
DECISION_SEARCHES = RateLimitItemPerMinute(240, 1, namespace="searches of decisions")
COMPLETIONS = RateLimitItemPerMinute(300, 1, namespace="requests for completions")
EXPORTS = RateLimitItemPerMinute(30, 1, namespace="exports")
USAGE_REPORTS = RateLimitItemPerMinute(120, 1, namespace="usage reports")
PROVIDER_CHANGES = RateLimitItemPerMinute(60, 1, namespace="changes to providers")


class Rates:
    def __init__(self, waived: Collection[RateLimitItem] = ()) -> None:
        self._waived = waived
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, rate: RateLimitItem, spender: str) -> None:
        if rate not in self._waived and not self._limiter.hit(rate, spender):
            reset_time = self._limiter.get_window_stats(rate, spender).reset_time
            wait = max(1, math.ceil(reset_time - time.time()))
            raise TooMany(
                f"The limit is {rate.amount} {rate.namespace} in {rate.get_expiry()} seconds. "
                f"Try again in {wait} seconds.",
                retry_after=wait,
            )
