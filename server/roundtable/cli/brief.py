"""A brief as rows: a mark in the margin, and the text that hangs from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from rich.text import Text

from roundtable.cli.terminal import printable
from roundtable.exports import citing, code, marks, procedure, reviews, wording
from roundtable.exports import document as doc
from roundtable.exports.quoting import Quotes, in_one_line, read_claim
from roundtable.exports.sources import Sources, place_of, words_of
from roundtable.exports.writers import txt
from roundtable_schemas.asides import Quote
from roundtable_schemas.briefs import (
    Brief,
    BriefItem,
    Citation,
    Location,
    Misreport,
    Omission,
    RejectedItem,
)
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

QUOTE_CHARS = 240
MAX_PASSAGES = 10
"""Quoted from one source. The others are named."""

_STYLES: dict[doc.Mark, str] = {"strong": "bold", "em": "italic", "code": "cyan"}
_GRADES = {"blocking": "bold red", "major": "bold yellow"}


@dataclass(frozen=True)
class Row:
    mark: str
    body: Text
    wraps: bool = True
    """A path or a line of code must not, or it could be neither clicked nor copied."""


Part = tuple[str, Iterable[Row]]
"""A heading, which may be empty, and its rows."""


class BriefRows:
    def __init__(self, run: Run, brief: Brief, folder: Path) -> None:
        self._folder = folder
        self._code = code.CitedCode(run)
        self._run = run
        self._brief = brief
        self._quotes = Quotes(run)
        self._sources = Sources(run)
        self._turns = {turn.id: turn for turn in run.turns}

    def parts(self) -> Iterator[Part]:
        brief = self._brief
        if brief.misreports:
            yield "Misreported", (row for each in brief.misreports for row in self._misreport(each))
        for part, heading, claims in wording.parts(brief):
            rows = [row for each in claims for row in self._claim(each, part)]
            yield heading, rows or [row_of("!", wording.NO_ANSWER, "yellow")]
            if part == "answer" and (tally := list(self._tally())):
                yield "", tally
            if part == "answer" and (objections := self._run.open_objections):
                yield wording.STILL_OPEN, (seat_quote(self._run, each) for each in objections)
        yield "", [row_of("", wording.about_the_check(brief, self._run.checker), "dim")]
        if omitted := wording.omissions(self._run, brief):
            yield f"{wording.OMITTED} ({len(omitted)})", map(self._omission, omitted)
        if brief.rejected:
            rows = [row for each in brief.rejected for row in self._rejected(each)]
            yield f"{wording.REJECTED} ({len(brief.rejected)})", rows

    def _misreport(self, misreport: Misreport) -> Iterator[Row]:
        yield row_of(
            "!", f"{wording.misreported(self._run, misreport)} {misreport.reason}", "yellow"
        )
        if misreport.passage_id and misreport.quote:
            quote = self._quote(misreport.passage_id, misreport.quote, whole=True)
            yield Row(f"  {misreport.passage_id}", quote)
        yield from self._contradiction(misreport.conflicts_with)

    def _tally(self) -> Iterator[Row]:
        if self._brief.tally:
            yield row_of("Tally:", self._brief.tally.line, "bold")
        if caveat := procedure.who_saw_what(self._run):
            yield row_of("", caveat)
        if legend := marks.legend(self._brief):
            yield row_of("", legend, "dim")

    def _claim(self, item: BriefItem, part: wording.Part) -> Iterator[Row]:
        text, is_finding = _styled(read_claim(printable(item.text))), part == "finding"
        if is_finding:
            grade = f"{reviews.grade(item)}:", _GRADES.get(str(item.severity), "bold")
            text = Text.assemble(grade, " ", text)
        yield Row("•", text)
        if warning := wording.support_warning(item, self._brief):
            yield row_of("  !", warning, "yellow")
        for number, location in enumerate(item.locations[: code.MAX_PLACES] if is_finding else []):
            yield self._place(location)
            if number < code.MAX_QUOTED_PLACES:
                yield from _code_rows(self._code.quote(location))
        if self._brief.rules >= 2:
            cited = ", ".join(citing.ranges(item.evidence))
            evidence = f"Rests on {cited}" if cited else wording.OWN_KNOWLEDGE
            line = marks.GAP.join([*marks.marked(item), evidence])
            yield Row("   ", Text(line.replace("\u00a0", " ")))
        elif item.voices:
            yield row_of("   ", wording.counts(item.voices, self._run), "dim")
        yield from map(self._citation, item.citations)

    def _place(self, location: Location) -> Row:
        """Its first line only: not every terminal opens a range."""
        path = wording.one_line(printable(str(self._folder / location.path)))
        removed = f" ({wording.REMOVED})" * location.removed
        return Row("   ", Text.assemble((f"{path}:{location.start}", "cyan"), removed), wraps=False)

    def _citation(self, citation: Citation) -> Row:
        about = speaker(self._run, self._turns[citation.turn_id])
        if citation.reanchored:
            about += f"; cited as {wording.one_line(citation.cited_as)}"
        quote = self._quote(citation.passage_id, citation.quote, citation.header)
        return Row(
            f"  {citation.passage_id}", Text.assemble(quote, printable(f" ({about})"), style="dim")
        )

    def _omission(self, omission: Omission) -> Row:
        who = printable(wording.who(self._run, omission.seat))
        if not omission.quote:
            return row_of("–", f"{who} is never cited.")
        quote = self._quote(omission.passage_id, omission.quote, whole=True)
        return Row(
            omission.passage_id or "–", Text(f"{who} challenged {omission.target}: ") + quote
        )

    def _rejected(self, item: RejectedItem) -> Iterator[Row]:
        yield Row("×", Text.assemble(_styled(read_claim(printable(item.text))), style="dim"))
        yield row_of("  !", wording.why_rejected(item), "yellow")
        yield from map(self._citation, item.citations)
        yield from self._contradiction(item.conflicts_with)

    def _contradiction(self, passage_ids: Sequence[str]) -> Iterator[Row]:
        for passage_id, place, words in self._sources.said(passage_ids):
            yield row_of(f"  {passage_id}", f"“{words}” ({place})")

    def _quote(
        self, passage_id: str | None, quote: str, header: str = "", *, whole: bool = False
    ) -> Text:
        text = _styled(in_one_line(self._quotes.read(passage_id, quote, header)))
        if len(text) > QUOTE_CHARS and not whole:
            text = text[:QUOTE_CHARS] + Text("…")
        return Text.assemble("“", text, "”")


def source_rows(run: Run) -> Iterator[Row]:
    """Of the passages that the result cites. `--json` has those that only turns cite."""
    cited = set(citing.cited_by(run.conclusion or "", run))
    if brief := run.brief:
        cited.update(*(claim.evidence for claim in wording.all_claims(brief)))
        cited.update(*(each.conflicts_with for each in brief.misreports))
        cited.update(*(each.conflicts_with for each in brief.rejected))
        cited.update(*(each.sources for item in brief.rejected for each in item.citations))
        # A finding's first lines stand under it.
        for finding in reviews.findings_of(run):
            for at in finding.locations[: code.MAX_QUOTED_PLACES]:
                quoted = range(at.start, at.end + 1)[: code.MAX_LINES]
                cited -= {f"{at.source_id}.{line}" for line in quoted}
    elif not run.conclusion:
        cited.update(*(turn.sources for turn in run.turns))
    for source in run.sources:
        if not (passages := [each for each in source.passages if each.id in cited]):
            continue
        about = wording.opening(source.title), wording.kind_and_date(source), source.url
        yield row_of(source.id, " · ".join(filter(None, about)))
        if source.path is not None:
            yield from _code_rows(code.listing(code.numbered(passages), MAX_PASSAGES))
            continue
        for each in passages[:MAX_PASSAGES]:
            words = wording.opening(words_of(source, each), QUOTE_CHARS)
            place = f" ({place_of(each)})" if each.locator else ""
            yield row_of(f"  {each.id}", f"“{words}”{place}", "dim")
        if rest := citing.ranges(each.id for each in passages[MAX_PASSAGES:]):
            yield row_of("   ", f"And {', '.join(rest)}.", "dim")


def speaker(run: Run, turn: Turn) -> str:
    role = next(seat.role for seat in run.seats if seat.label == turn.seat)
    # Only a debate's rounds are known by their numbers.
    when = procedure.round_title(run, turn.round).lower() if run.leads else f"round {turn.round}"
    return f"{turn.model}{f' as {role.name}' if role else ''}, {when}"


def seat_quote(run: Run, quote: Quote, chars: int | None = None) -> Row:
    words = wording.opening(quote.text, chars) if chars else quote.text
    return row_of(quote.passage_id or quote.turn_id, f"{wording.who(run, quote.seat)}: “{words}”")


def row_of(mark: str, text: str, style: str = "") -> Row:
    return Row(mark, Text(wording.one_line(printable(text)), style))


def _code_rows(lines: Iterable[str]) -> Iterator[Row]:
    return (Row("     ", Text(printable(line)), wraps=False) for line in lines)


def _styled(inlines: Iterable[doc.Inline]) -> Text:
    """With the words of a text file, so that a pipe loses only the styles."""
    text = Text()
    for url, group in groupby(inlines, lambda each: getattr(each, "url", "")):
        pieces = list(group)
        for each in pieces:
            looks = each.marks if isinstance(each, doc.Text) else ("code",)
            text.append(
                txt.inline(each), " ".join(_STYLES[look] for look in looks if look in _STYLES)
            )
        if url and url != doc.words(pieces):
            text.append(f" <{url}>")
    return text
