"""One line of what `doctor` says."""

from dataclasses import dataclass
from typing import Literal

from roundtable_schemas.turns import Failure


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    outcome: Literal["ok", "wrong", "note"] = "ok"

    @classmethod
    def of(cls, subject: str, failure: Failure) -> "Finding":
        return cls(subject, f"{failure.message} {failure.remedy}", "wrong")
