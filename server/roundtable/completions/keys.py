"""How a request is known again. A run keeps this in place of an idempotency key."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from roundtable.accounts.caller import Caller
from roundtable.completions.messages import Message
from roundtable.errors import bad_field
from roundtable_schemas import limits

GRACE_SECONDS = 2.5
"""After a hang-up, on top of the client's own wait before it retries."""
FIRST_BACKOFF_SECONDS = 0.5
MOST_DOUBLINGS = 4
"""OpenAI's libraries wait for half a second, and then twice as long each time, up to 8."""


@dataclass(frozen=True)
class Attempt:
    """What a request's headers say about whether it was sent before."""

    key: str
    """Its `Idempotency-Key`, or nothing."""
    retries: int | None
    """As OpenAI's libraries count them. None for a client that does not say."""

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Attempt":
        key, most = headers.get("idempotency-key", ""), limits.MAX_IDEMPOTENCY_KEY_CHARS
        if len(key) > most:
            raise bad_field("Idempotency-Key", f"must have at most {most} characters.")
        count = headers.get("x-stainless-retry-count", "")
        return cls(key, int(count) if count.isdecimal() and len(count) < 10 else None)

    @property
    def grace_seconds(self) -> float:
        doublings = min(self.retries or 0, MOST_DOUBLINGS)
        return GRACE_SECONDS + FIRST_BACKOFF_SECONDS * (1 << doublings)

    def sender(self, caller: Caller) -> str:
        """A key holds for the whole account. Without one, a retry comes with the same token."""
        owner = caller.require_user("ask a council").id
        return digest([owner, self.key, None if self.key else caller.login_id])


def digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def conversation_digest(mode: str, messages: Sequence[Message], context_note: str) -> str:
    """With the chat's note, because the person can edit that in the web app."""
    said = [each._replace(text=each.text.strip()) for each in messages]
    return digest([mode, said, context_note])
