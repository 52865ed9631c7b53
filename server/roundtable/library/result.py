"""What `roundtable.ask` returns."""

from dataclasses import dataclass
from functools import cached_property

from roundtable.exports import wording
from roundtable_schemas.briefs import Brief
from roundtable_schemas.runs import Notice, Run, Usage
from roundtable_schemas.turns import Turn


@dataclass(frozen=True, repr=False)
class Result:
    """A council's answer. `str()` of it is its `text`."""

    run: Run
    """The whole record, as the API gives it."""
    url: str
    """The chat's page in the web app."""
    warnings: list[str]
    """About the set-up, such as a provider that is down or a file that was read in part."""

    @cached_property
    def text(self) -> str:
        """Markdown: the warnings and notices, the conclusion or the brief, and the cited sources.

        HTML that a model wrote is escaped, and an image is a link.
        """
        from roundtable.library.markup import markdown

        return markdown(self.run, self.warnings)

    @property
    def conclusion(self) -> str | None:
        """As the model wrote it. None if there is a brief."""
        return self.run.conclusion

    @property
    def brief(self) -> Brief | None:
        """Of an Auditable council."""
        return self.run.brief

    @property
    def turns(self) -> list[Turn]:
        return self.run.turns

    @property
    def notices(self) -> list[Notice]:
        """What to know before trusting the result, such as a seat that was lost."""
        return self.run.notices

    @property
    def usage(self) -> Usage:
        return self.run.usage

    @property
    def chat_id(self) -> str:
        return self.run.chat_id

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        kind, question = "brief" if self.brief else "conclusion", self.run.question
        return f"<Result: {kind} on {wording.opening(question, 40)!r}, {self._figures()}>"

    def _repr_markdown_(self) -> str:
        return f"{self.text}\n\n***\n\n{self._figures()} · [Open the chat](<{self.url}>)"

    def _repr_html_(self) -> str:
        """Notebooks prefer this, so their own dialects of Markdown never read a model's text."""
        from roundtable.library.markup import html

        return html(self._repr_markdown_())

    def _figures(self) -> str:
        counts = {"seat": len(self.run.seats), "hit": self.usage.hits}
        cost = [f"${self.usage.cost_usd:.4f}"] if self.usage.cost_usd else []
        return ", ".join([*(wording.counted(n, noun) for noun, n in counts.items()), *cost])
