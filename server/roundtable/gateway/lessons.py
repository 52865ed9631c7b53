"""What calls have shown about one provider's model, so that later calls need not find it out."""

import time
from dataclasses import dataclass, field
from typing import Literal

REMEMBER_SECONDS = 600
"""A refusal may end: credit is bought, a plan is raised, a server is restarted with other flags."""

Feature = Literal[
    "caching",
    "reasoning_with_tools",
    "max_tokens",
    "stream_options",
    "reasoning_effort",
    "schema",
    "system_message",
    "tools",
]
"""The parts of a request that a call can do without."""


@dataclass(frozen=True)
class Lesson:
    """What one refusal said."""

    feature: Feature | None = None
    only_with_tools: bool = False
    """Whether the feature is refused only in a request that offers tools."""
    cap: int | None = None
    window: int | None = None
    """The most tokens that the prompt and the cap may come to."""


@dataclass
class Lessons:
    reasons: bool = False
    """Whether the model has been seen to reason."""
    _ends: dict[Lesson, float] = field(default_factory=dict)

    def learn(self, lesson: Lesson) -> None:
        self._ends[lesson] = time.monotonic() + REMEMBER_SECONDS

    def refuses_tools(self) -> bool:
        return any(lesson.feature == "tools" for lesson in self.current())

    def current(self) -> list[Lesson]:
        now = time.monotonic()
        self._ends = {lesson: end for lesson, end in self._ends.items() if end > now}
        return list(self._ends)
