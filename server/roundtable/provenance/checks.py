"""What `verify` says of one part of a bundle."""

from dataclasses import dataclass

MAX_NAMED_DIFFERENCES = 10


@dataclass(frozen=True)
class Check:
    part: str
    faults: list[str]
    passed: str
    """What to say when there are no faults."""
    is_note: bool = False
    """Whether `passed` confirms nothing, and tells of something that the reader should know."""
