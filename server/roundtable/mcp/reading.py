"""Sets a run out for an assistant, whose context has room for only so much at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from roundtable.errors import InvalidRequest
from roundtable.exports import citing, code, procedure, reviews, wording
from roundtable.exports.sources import Sources
from roundtable.mcp import changes, results
from roundtable.mcp.output import Output, cut
from roundtable.mcp.results import Claim, Correction, Finding, Omitted, Part, Rejected
from roundtable_schemas.asides import Judgement, Quote
from roundtable_schemas.briefs import Brief, BriefItem, Citation, Misreport, RejectedItem
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Failure, Turn

PAGE_CHARS = 20_000
PART_CHARS = 3_000
QUOTE_CHARS = 500
MAX_CITATIONS = 12
MAX_NOTICES = 20
MAX_IDS = 50
"""Of sources' passages or ranges of them, in one list."""

Entry = TypeVar("Entry", bound=Output)


def result_of(run: Run, page: int, advice: str = "") -> results.Result:
    """`advice` is what to do next about a change."""
    brief = run.brief or Brief(items=[], rejected=[])
    seats, sources = {turn.id: turn.seat for turn in run.turns}, Sources(run)
    cited_code = code.CitedCode(run)
    entries: list[Output] = [
        *_parts(None, run.conclusion or ""),
        *changes.entries(run),
        *map(_said_by_seat, run.open_objections),
        *(_misreport(each, sources) for each in brief.misreports),
        *(
            _claim(item, part, seats, cited_code)
            for part, _, claims in wording.parts(brief)
            for item in claims
        ),
        *(_rejected(each, seats, sources) for each in brief.rejected),
        *(
            Omitted(**dict(each) | {"quote": each.quote and cut(each.quote, QUOTE_CHARS)})
            for each in wording.omissions(run, brief)
        ),
        *map(_judgement, run.judgements),
        *(
            results.Answer(question=cut(each.question), answer=each.text or None)
            for steering in run.steering
            for each in steering.answers
        ),
        *map(_source, run.sources),
    ]
    shown, pages = _page(entries, page)
    return results.Result(
        page=page,
        pages=pages,
        run_id=run.id,
        chat_id=run.chat_id,
        status=run.status,
        error=failure_of(run.error),
        notices=[cut(notice.message, QUOTE_CHARS) for notice in run.notices[:MAX_NOTICES]],
        mode=run.mode,
        protocol=run.protocol,
        led_by=procedure.leads(run) or None,
        who_saw_what=procedure.who_saw_what(run) or None,
        question=cut(run.question, QUOTE_CHARS),
        template=run.template.id if run.template else None,
        seats=seats_of(run),
        organizer=run.organizer,
        checker=run.checker,
        conclusion="".join(each.text for each in shown if isinstance(each, Part)) or None,
        result_turn=run.result_turn,
        open_objections=[each for each in shown if isinstance(each, results.SeatsWords)],
        change=changes.report_of(run, shown, advice),
        rules=brief.rules if run.brief else None,
        misreports=[each for each in shown if isinstance(each, results.Misreport)],
        tally=brief.tally,
        standing_by=brief.standing_by if brief.rules >= 2 else None,
        project=reviews.about_project(run.project) if run.project else None,
        review=_review(run),
        findings=[each for each in shown if isinstance(each, Finding)],
        claims=[each for each in shown if type(each) is Claim],
        corrections=[each for each in shown if isinstance(each, Correction)],
        rejected=[each for each in shown if isinstance(each, Rejected)],
        omitted=[each for each in shown if isinstance(each, Omitted)],
        judgements=[each for each in shown if isinstance(each, results.Judgement)],
        answers=[each for each in shown if isinstance(each, results.Answer)],
        sources=[each for each in shown if isinstance(each, results.SourceSummary)],
        turns=[_summary(run, turn) for turn in run.turns],
        cost_usd=run.usage.cost_usd,
    )


def turn_of(run: Run, turn_id: str, page: int) -> results.TurnText:
    turns = {turn.id: turn for turn in run.turns}
    if not (turn := turns.get(turn_id.partition(".")[0])):
        message = f"is not one of this run's turns: {', '.join(turns) or 'it has none yet'}."
        raise InvalidRequest(FieldError(field="turn_id", message=message))
    parts: list[Part] = []
    end = 0
    for passage in turn.passages:
        parts += _parts(None, turn.text[end : passage.start].strip())
        parts += _parts(passage.id, turn.text[passage.start : passage.end], passage.sources)
        end = passage.end
    parts += _parts(None, turn.text[end:].strip())
    shown, pages = _page(parts, page)
    return results.TurnText(
        page=page,
        pages=pages,
        turn=_summary(run, turn),
        model=turn.model,
        error=failure_of(turn.error),
        parts=shown,
        unknown_sources=turn.unknown_sources[:MAX_IDS],
    )


def source_of(run: Run, written: str, page: int) -> results.SourceText:
    sources = {source.id: source for source in run.sources}
    if not (source := sources.get(citing.source_of(written))):
        message = f"is not of a source that this run cites: {', '.join(sources) or 'it has none'}."
        raise InvalidRequest(FieldError(field="source_id", message=message))
    summary, wanted = _source(source), set(citing.cited_by(f"[{written}]", run))
    parts = [
        results.SourcePart(
            passage_id=each.id,
            locator=wording.opening(each.locator),
            text=part.text,
            warning=each.warning,
        )
        for each in source.passages
        if each.id in wanted
        for part in _parts(each.id, each.text)
    ]
    if not parts:
        message = f"is not a passage that this run cites: {', '.join(summary.cited)}."
        raise InvalidRequest(FieldError(field="source_id", message=message))
    shown, pages = _page(parts, page)
    return results.SourceText(page=page, pages=pages, source=summary, parts=shown)


def _review(run: Run) -> str | None:
    if not reviews.is_review(run):
        return None
    found = f"{reviews.count_of_findings(run)} {reviews.why_incomplete(run)}".rstrip()
    return reviews.why_no_review(run) or found


def _claim(
    item: BriefItem, part: wording.Part, seats: Mapping[str, str], cited_code: code.CitedCode
) -> Claim:
    counts = None
    if voices := item.voices:
        counts = results.Counts(
            said_it_alone=[voice.seat for voice in voices.alone],
            after_debate=[voice.seat for voice in voices.after_debate],
            challenged=[voice.seat for voice in voices.challenged],
            changed_mind=[voice.seat for voice in voices.changed_mind],
        )
    citations = _quotes(item.citations, seats)
    quoted = code.MAX_QUOTED_PLACES if part == "finding" else 0
    claim = (Correction if part == "correction" else Claim)(
        section=item.section,
        text=cut(item.text),
        support=item.support,
        support_reason=cut(item.support_reason, QUOTE_CHARS),
        low_overlap=item.low_overlap,
        citations=citations,
        more_citations=len(item.citations) - len(citations),
        counts=counts,
        standing=item.standing,
        evidence=_ids(item.evidence),
        locations=[
            results.Location(**dict(each), lines=cited_code.quote(each) if number < quoted else [])
            for number, each in enumerate(item.locations[: code.MAX_PLACES])
        ],
    )
    if part == "finding" and item.severity:
        return Finding(**dict(claim), severity=item.severity)
    return claim


def _quotes(citations: Sequence[Citation], seats: Mapping[str, str]) -> list[results.Quote]:
    return [
        results.Quote(
            passage_id=each.passage_id,
            seat=seats[each.turn_id],
            quote=cut(each.quote, QUOTE_CHARS),
            header=cut(each.header, QUOTE_CHARS),
            sources=_ids(each.sources),
        )
        for each in citations[:MAX_CITATIONS]
    ]


def _said_by_seat(quote: Quote) -> results.SeatsWords:
    return results.SeatsWords(**dict(quote) | {"text": cut(quote.text, QUOTE_CHARS)})


def _judgement(judgement: Judgement) -> results.Judgement:
    return results.Judgement(
        after_round=judgement.after_round,
        verdict=judgement.verdict,
        reason=cut(judgement.reason, QUOTE_CHARS),
        quotes=[*map(_said_by_seat, judgement.quotes[:MAX_CITATIONS])],
    )


def _rejected(item: RejectedItem, seats: Mapping[str, str], sources: Sources) -> Rejected:
    return Rejected(
        text=cut(item.text),
        reason=item.reason,
        detail=cut(item.detail),
        citations=_quotes(item.citations, seats),
        conflicts_with=_said(item.conflicts_with, sources),
    )


def _misreport(misreport: Misreport, sources: Sources) -> results.Misreport:
    return results.Misreport(
        seat=misreport.seat,
        passage_id=misreport.passage_id,
        quote=misreport.quote and cut(misreport.quote),
        reason=cut(misreport.reason, QUOTE_CHARS),
        conflicts_with=_said(misreport.conflicts_with, sources),
    )


def _said(passage_ids: Sequence[str], sources: Sources) -> list[results.SourceQuote]:
    return [
        results.SourceQuote(passage_id=passage_id, text=cut(words))
        for passage_id, _, words in sources.said(passage_ids)
    ]


def _source(source: CitedSource) -> results.SourceSummary:
    return results.SourceSummary(
        id=source.id,
        kind=source.kind,
        title=wording.opening(source.title),
        url=source.url and cut(source.url),
        published=source.published and wording.opening(source.published),
        cited=_ids([each.id for each in source.passages]),
    )


def _ids(passage_ids: Sequence[str]) -> list[str]:
    return citing.ranges(passage_ids)[:MAX_IDS]


def seats_of(run: Run) -> list[results.SeatSummary]:
    return [
        results.SeatSummary(
            label=seat.label, model=seat.model, role=seat.role.id if seat.role else None
        )
        for seat in run.seats
    ]


def _summary(run: Run, turn: Turn) -> results.TurnSummary:
    return results.TurnSummary(
        id=turn.id,
        seat=turn.seat,
        round=turn.round,
        stage=next((stage.name for stage in run.stages if stage.round == turn.round), None),
        status=turn.status,
        objects=turn.objects,
    )


def failure_of(failure: Failure | None) -> str | None:
    return cut(f"{failure.message} {failure.remedy}") if failure else None


def _parts(passage_id: str | None, text: str, cited: Sequence[str] = ()) -> Iterator[Part]:
    for start in range(0, len(text), PART_CHARS):
        yield Part(
            passage_id=passage_id, text=text[start : start + PART_CHARS], sources=_ids(cited)
        )


def _page(entries: Sequence[Entry], number: int) -> tuple[list[Entry], int]:
    pages: list[list[Entry]] = [[]]
    room = PAGE_CHARS
    for entry in entries:
        size = len(entry.model_dump_json())
        if size > room and pages[-1]:
            pages.append([])
            room = PAGE_CHARS
        pages[-1].append(entry)
        room -= size
    if number > len(pages):
        raise InvalidRequest(FieldError(field="page", message=f"must be at most {len(pages)}."))
    return pages[number - 1], len(pages)
