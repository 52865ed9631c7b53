from dataclasses import dataclass


@dataclass(frozen=True)
class Needs:
    """The tokens of a run's largest prompt and its reply."""

    history: int
    attachments: int
    """This run's files, and its project's outline and diff."""
    question: int
    instructions: int
    planned: int
    """What the run's own rounds and its result will add."""

    @property
    def reserved(self) -> int:
        return self.instructions + self.planned

    @property
    def total(self) -> int:
        return self.history + self.attachments + self.question + self.reserved
