"""A brief's blocks, with its notes and what it rejected or left out."""

from collections.abc import Iterator

from roundtable.exports import code, marks, procedure, reviews, wording
from roundtable.exports.document import (
    Block,
    Heading,
    Inline,
    Items,
    Label,
    Note,
    Paragraph,
    Quote,
    Style,
    Text,
    plain,
)
from roundtable.exports.links import Links
from roundtable.exports.quoting import Quotes, read_claim
from roundtable.exports.seat_quotes import still_open
from roundtable.exports.sources import Sources
from roundtable_schemas.briefs import Brief, BriefItem, Citation, Misreport, Omission, RejectedItem
from roundtable_schemas.runs import Run


class Briefing:
    def __init__(self, run: Run, brief: Brief, links: Links) -> None:
        self._run = run
        self._brief = brief
        self._links = links
        self._quotes = Quotes(run)
        self._sources = Sources(run)
        self._code = code.CitedCode(run)
        self._turns = {turn.id: turn for turn in run.turns}
        self._cited = {each.id: each.sources for turn in run.turns for each in turn.passages}

    def blocks(self) -> Iterator[Block]:
        brief = self._brief
        yield Heading(2, "Brief")
        for misreport in brief.misreports:
            yield from self._misreport(misreport)
        for part, heading, claims in wording.parts(brief):
            yield Heading(3, heading)
            if claims:
                yield Items([list(self._claim(each, part)) for each in claims])
            else:
                yield from plain(wording.NO_ANSWER, "caution")
            if part == "answer":
                yield from self._tally()
                yield from still_open(self._run, self._links, level=3)
        style: Style = "aside" if wording.is_checked(brief) else "caution"
        yield from plain(wording.about_the_check(brief, self._run.checker), style)
        # Before the notes, because these have notes too.
        rejected = [list(self._rejected(each)) for each in brief.rejected]
        if self._links.citations:
            yield Heading(2, "Notes")
        for number, citations in self._links.citations.items():
            yield self._note(number, citations)
        if rejected:
            yield Heading(2, wording.REJECTED)
            yield from plain(
                "The organizer wrote these too. They are no part of the brief.", "aside"
            )
            yield Items(rejected)
        if omitted := wording.omissions(self._run, brief):
            yield Heading(2, wording.OMITTED)
            yield Items([list(self._omission(each)) for each in omitted])

    def _misreport(self, misreport: Misreport) -> Iterator[Block]:
        headline = Text(wording.misreported(self._run, misreport), ("strong",))
        yield Paragraph([headline, Text(f" {wording.one_line(misreport.reason)}")], "warning")
        if misreport.passage_id and misreport.quote:
            where = self._links.to([misreport.passage_id])
            yield Paragraph([Text("In "), *where, Text(" the seat wrote:")], "aside")
            yield Quote(self._quote(misreport.passage_id, misreport.quote))
        yield from self._sources.contradiction(misreport.conflicts_with, self._links)

    def _tally(self) -> Iterator[Block]:
        if tally := self._brief.tally:
            line = Text(wording.one_line(tally.line), ("strong",))
            yield Paragraph([*self._links.passages_in(line)])
        yield from plain(procedure.who_saw_what(self._run))
        yield from plain(marks.legend(self._brief), "aside")

    def _claim(self, item: BriefItem, part: wording.Part) -> Iterator[Block]:
        text = read_claim(item.text, self._links.sources_in(item.evidence))
        if part == "finding":
            text[:0] = [Text(f"{reviews.grade(item)}:", ("strong",)), Text(" ")]
        yield Paragraph([*text, Text("\u00a0"), *map(self._links.cite, item.citations)])
        yield from plain(wording.support_warning(item, self._brief), "caution")
        quoted = code.MAX_QUOTED_PLACES if part == "finding" else 0
        yield from self._code.blocks(item.locations, quoted)
        if self._brief.rules >= 2:
            yield Paragraph([*self._standing(item), *self._evidence(item)], "aside")
        elif item.voices:
            yield from plain(wording.counts(item.voices, self._run), "aside")

    def _standing(self, item: BriefItem) -> Iterator[Inline]:
        for each, mark in zip(item.standing, marks.marked(item), strict=True):
            shown_by = self._links.anchor(each.passage_ids[-1]) if each.passage_ids else ""
            yield Text(mark, target=shown_by)
            yield Text(marks.GAP)

    def _evidence(self, item: BriefItem) -> list[Text]:
        if not item.evidence:
            return [Text(wording.OWN_KNOWLEDGE)]
        return [Text("Rests on "), *self._links.to_sources(item.evidence)]

    def _note(self, number: int, citations: list[Citation]) -> Note:
        first, turn = citations[0], self._turns[citations[0].turn_id]
        stage = procedure.round_title(self._run, turn.round)
        about = f" · Seat {turn.seat} · {turn.model} · {stage}"
        if moved := dict.fromkeys(each.cited_as for each in citations if each.reanchored):
            about += f" · cited as {', '.join(moved)}, which did not match"
        lead = [*self._links.to([first.passage_id]), Text(about)]
        if first.sources:
            lead += [Text(" · cites "), *self._links.to_sources(first.sources)]
        label = Label("citation", str(number), f"note_{number}", f"claim_{number}")
        return Note(label, lead, self._quote(first.passage_id, first.quote, first.header))

    def _rejected(self, item: RejectedItem) -> Iterator[Block]:
        gap = [Text("\u00a0")] if item.citations else []
        yield Paragraph([*read_claim(item.text), *gap, *map(self._links.cite, item.citations)])
        yield from plain(wording.why_rejected(item), "caution")
        yield from self._sources.contradiction(item.conflicts_with, self._links)

    def _omission(self, omission: Omission) -> Iterator[Block]:
        who = wording.who(self._run, omission.seat)
        if not (omission.passage_id and omission.target):
            yield from plain(f"{who} is never cited.")
            return
        target, challenge = self._links.to([omission.target]), self._links.to([omission.passage_id])
        yield Paragraph([Text(f"{who} challenged "), *target, Text(" in "), *challenge, Text(":")])
        yield Quote(self._quote(omission.passage_id, omission.quote or ""))

    def _quote(self, passage_id: str, quote: str, header: str = "") -> list[Block]:
        turn = self._turns.get(passage_id.partition(".")[0])
        unknown = turn.unknown_sources if turn else []
        refer = self._links.sources_in(self._cited.get(passage_id, []), unknown)
        return self._quotes.read(passage_id, quote, header, refer)
