"""Runs written out field by field, to show what no scripted council would bring about."""

from datetime import UTC, datetime

from roundtable.exports import child
from roundtable_schemas.briefs import Brief, BriefItem, Citation, Standing
from roundtable_schemas.chats import Chat
from roundtable_schemas.decisions import Decision
from roundtable_schemas.exports import ChatExport
from roundtable_schemas.runs import Run, Seat
from roundtable_schemas.sources import CitedSource, SourcePassage
from roundtable_schemas.turns import Passage, Search, Slice, Source, Turn

NOW = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
MODELS = {"A": "alpha", "C": "gamma", "D": "delta"}
STUDY = "https://study.example/pilot"
HEADER = "| Option | Cost |"
TALLY = "Alone: 2 buy, 1 build. At the end: 3 buy; D moved because of T4.1."


def turn(number, seat, text, *passages, round_=0, **fields):
    """Each of `passages` is its words, and then the sources' passages that it cites."""
    made = []
    for place, (words, *sources) in enumerate(passages, 1):
        start = text.index(words)
        at = text.find(HEADER) if words.startswith("|") else -1
        header = Slice(start=at, end=at + len(HEADER)) if at >= 0 else None
        span = {"start": start, "end": start + len(words)}
        made.append(Passage(id=f"T{number}.{place}", sources=sources, header=header, **span))
    cited = [each for passage in made for each in passage.sources]
    who = {"seat": seat, "model": MODELS[seat], "provider": "test", "status": "completed"}
    return Turn(
        id=f"T{number}", round=round_, text=text, passages=made, sources=cited, **who | fields
    )


def turns():
    page = Source(id="S2", title="The pilot", url=STUDY, content="…", cut_off=True)
    sum_ = Source(id="S3", kind="calculation", title="Totals", url="", content="40 * 12 = 480")
    tools = [
        Search(tool="read_page", query=STUDY, status="completed", sources=[page]),
        Search(tool="calculate", query="40 * 12", status="completed", local_sources=[sum_]),
    ]
    first = [
        ("**Buy it.",),
        ("It is cheaper** at `$40` a seat [S1.1-2].", "S1.1", "S1.2"),
        ("Revenue rose 1.4% across 61 companies [S2.4].", "S2.4"),
        ("Amazon S3 holds the rest [S9.1], as `[S2.4]` shows.",),
    ]
    table = f"{HEADER}\n|---|---|\n| Vendor | **$480** [S3] |\n\nSee [the pilot]({STUDY})."
    rows = [("| Vendor | **$480** [S3] |", "S3.1"), (f"See [the pilot]({STUDY}).", "S2.4")]
    words = "The SLA leaves out invoicing (S1.2)."
    return [
        turn(1, "A", " ".join(each[0] for each in first), *first, unknown_sources=["S9.1"]),
        turn(2, "C", table, *rows, searches=tools),
        turn(3, "D", "Build it.", ("Build it.",)),
        turn(4, "C", words, (words, "S1.2"), round_=1),
    ]


def sources():
    cells = [("Item", "Seat"), ("Price", "$40")]
    row = SourcePassage(id="S1.1", locator="row 7", text="Item,Price\nSeat,$40", cells=cells)
    sla = SourcePassage(id="S1.2", locator="page 3", text="The SLA does **not** cover invoicing.")
    rose = "Revenue rose 1.4% across the 23 organisations that supplied data."
    return [
        CitedSource(id="S1", kind="file", title="proposal.pdf", sha256="", passages=[row, sla]),
        CitedSource(
            id="S2",
            kind="web",
            title="The pilot",
            url=STUDY,
            published="2023-02-21",
            sha256="",
            passages=[SourcePassage(id="S2.4", locator="Findings", text=rose)],
        ),
        CitedSource(
            id="S3",
            kind="calculation",
            title="Totals",
            sha256="",
            passages=[SourcePassage(id="S3.1", locator="", text="40 * 12 = 480")],
        ),
    ]


def citation(passage_id):
    [(spoken, passage)] = [(t, p) for t in turns() for p in t.passages if p.id == passage_id]
    return Citation(
        turn_id=spoken.id,
        passage_id=passage_id,
        cited_as=passage_id,
        quote=spoken.text[passage.start : passage.end],
        header=HEADER if passage.header else "",
        sources=passage.sources,
    )


def claim(section, text, *cites, stood="for/for for/for against/for", **fields):
    citations = [*map(citation, cites)]
    standing = [
        Standing(seat=seat, first=first, last=last, passage_ids=[f"T{number}.1"])
        for number, seat, (first, last) in zip(
            (1, 2, 3), MODELS, (each.split("/") for each in stood.split()), strict=False
        )
    ]
    evidence = [each for cited in citations for each in cited.sources]
    given = {"support": "supported", "standing": standing, "evidence": evidence} | fields
    return BriefItem(section=section, text=text, citations=citations, **given)


def brief():
    misreported = citation("T1.3")
    return Brief(
        rules=2,
        standing_by="checker",
        items=[
            claim("answer", r"**Buy** it, run `migrate`, and pay \(c = 40n\).", "T1.1", "T1.2"),
            claim("agreement", "The vendor costs $480 a year.", "T2.1"),
            claim(
                "disagreement", "Buy, or build?", "T3.1", stood="for/for silent/silent for/against"
            ),
            claim("risk", f"Only if [the pilot]({STUDY}) holds.", "T2.2", stood="for/withdrew"),
            claim("next_step", "Ask for a quote.", "T1.1", stood="unknown/unknown"),
        ],
        corrections=[claim("agreement", "The SLA does not cover invoicing.", "T4.1")],
        tally={"answers": ["buy", "build"], "seats": [], "line": TALLY},
        misreports=[
            {
                "seat": "A",
                "passage_id": "T1.3",
                "quote": misreported.quote,
                "conflicts_with": ["S2.4"],
                "reason": "The figure is of 23 organisations.",
            }
        ],
        rejected=[
            {
                "text": "Revenue rose in **61** companies.",
                "cites": ["T1.3"],
                "citations": [misreported],
                "reason": "UNSUPPORTED",
                "detail": "The source has 23.",
                "conflicts_with": ["S2.4"],
            },
            {"text": "It saves 9%.", "cites": [], "reason": "FIGURE_NOT_IN_SOURCE", "detail": "9."},
        ],
    )


def sourced_run(**changes):
    """An Auditable run by rules 2, with one of everything."""
    fields = {
        "id": "run",
        "chat_id": "chat",
        "mode": "auditable",
        "question": "Should we build billing, or buy it?",
        "rounds": 1,
        "status": "completed",
        "created_at": NOW,
        "seats": [Seat(label=label, model=model) for label, model in MODELS.items()],
        "turns": turns(),
        "sources": sources(),
        "organizer": "alpha",
        "checker": "gamma",
        "brief": brief(),
    }
    return Run(**fields | changes)


def written(file_format, *runs, memo=False, decided=()):
    about = {"chat_id": "chat", "run_id": "run", "question": "", "answer": "", "supersedes": None}
    decisions = [
        Decision(id="", outcome="modify", text=text, result_sha256="0", created_at=NOW, **about)
        for text in decided
    ]
    chat = Chat(
        id="chat",
        title="Billing",
        mode=runs[0].mode,
        saved=True,
        context_note="",
        created_at=NOW,
        updated_at=NOW,
        runs=runs,
        decisions=decisions,
    )
    export = ChatExport(exported_at=NOW, chat=chat).model_dump_json().encode()
    return (child.write_memo if memo else child.write)(file_format, export)
