"""A finished run, set for reading in a terminal."""

from itertools import groupby

from markdown_it import MarkdownIt
from rich.console import RenderableType
from rich.markdown import Markdown
from rich.table import Table
from rich.text import Text

from roundtable.cli.terminal import out, printable
from roundtable_schemas.briefs import Brief, BriefItem, Section, Voices
from roundtable_schemas.runs import Run

MEASURE = 100
QUOTE_CHARS = 240

# Entities stay as written too: `&#27;` must not become an escape character.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("entity")
_HEADINGS: dict[Section, str] = {
    "answer": "Answer",
    "agreement": "Agreements",
    "disagreement": "Disagreements",
    "insight": "Insights from one seat",
    "risk": "Risks",
    "open_question": "Open questions",
    "next_step": "Next steps",
}


def print_report(run: Run) -> None:
    if run.notices:
        _heading("Before you read on")
        for notice in run.notices:
            _hanging("!", _text(notice.message, "yellow"))
    if run.brief:
        _print_brief(run, run.brief)
    elif run.conclusion:
        _heading("Conclusion")
        _print(_prose(run.conclusion))
    else:
        _print_what_is_left(run)
    _print("")
    _print(_text(_usage(run), "dim"))


def _print_brief(run: Run, brief: Brief) -> None:
    turns = {turn.id: turn for turn in run.turns}
    for section, items in groupby(brief.items, key=lambda item: item.section):
        _heading(_HEADINGS[section])
        for item in items:
            _hanging("•", _text(item.text))
            if warning := _warning(item, checked=run.checker is not None):
                _hanging("  !", _text(warning, "yellow"))
            if item.voices:
                _hanging("   ", _text(_counts(item.voices, len(run.seats)), "dim"))
            for citation in item.citations:
                turn = turns[citation.turn_id]
                quote = " ".join(citation.quote.split())
                quote = quote if len(quote) <= QUOTE_CHARS else quote[:QUOTE_CHARS] + "…"
                source = f"{turn.model}, round {turn.round}"
                if citation.reanchored:
                    source += f"; cited as {citation.cited_as}"
                _hanging(f"  {citation.passage_id}", _text(f"“{quote}” ({source})", "dim"))
    if brief.items:
        _print("")
        by = f"{run.checker} read each claim beside its quotes." if run.checker else ""
        checked = any(item.support != "unchecked" for item in brief.items)
        _print(_text(by if checked else "No model checked the claims against their quotes.", "dim"))
    if brief.omitted:
        _heading(f"Left out of the brief ({len(brief.omitted)})")
        models = {seat.label: seat.model for seat in run.seats}
        for each in brief.omitted:
            what = f"challenged {each.target}: “{each.quote}”" if each.quote else "is never cited."
            _hanging(each.passage_id or "–", _text(f"{models[each.seat]} ({each.seat}) {what}"))
    if brief.rejected:
        _heading(f"Rejected by the citation check ({len(brief.rejected)})")
        for rejected in brief.rejected:
            _hanging("×", _text(rejected.text, "dim") + _text(f"\n{rejected.detail}", "yellow"))


def _warning(item: BriefItem, *, checked: bool) -> str:
    if item.support == "partial":
        return f"Only partly supported. {item.support_reason}"
    if item.low_overlap:
        return "Unchecked, and few of its words are in its quotes."
    return "Unchecked." if checked and item.support == "unchecked" else ""


def _counts(voices: Voices, seats: int) -> str:
    groups = {
        f"Cited from {len(voices.alone)} of {seats} seats alone": voices.alone,
        "after seeing others": voices.after_debate,
        "challenged by": voices.challenged,
        "later changed its mind": voices.changed_mind,
    }
    return "; ".join(
        f"{words} ({', '.join(voice.seat for voice in group)})" if group else words
        for words, group in groups.items()
        if group or group is voices.alone
    )


def _print_what_is_left(run: Run) -> None:
    for turn in run.turns:
        if turn.text:
            _heading(f"{turn.id}: {turn.model}, round {turn.round} ({turn.status})")
            _print(_prose(turn.text))
    _heading("No result")
    why = f"{run.error.message} {run.error.remedy}" if run.error else "The run was stopped."
    _print(_text(why, "red"))


def _usage(run: Run) -> str:
    usage = run.usage
    parts = [f"{len(run.seats)} seats", f"{usage.hits} hits"]
    if tokens := usage.prompt_tokens + usage.completion_tokens:
        parts.append(f"{tokens:,} tokens")
    if usage.cost_usd:
        parts.append(f"${usage.cost_usd:.4f}")
    if run.finished_at:
        parts.append(f"{(run.finished_at - run.created_at).total_seconds():.0f} s")
    return " · ".join(parts)


def _prose(markdown: str) -> Markdown:
    # Rich drops HTML, and with it the `<T>` of `List<T>`, so it is given a parse that has none.
    prose = Markdown("", hyperlinks=False)
    prose.parsed = _PARSER.parse(printable(markdown))
    return prose


def _heading(title: str) -> None:
    _print("")
    _print(_text(title, "bold"))


def _hanging(mark: str, body: Text) -> None:
    table = Table.grid(padding=(0, 1))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    table.add_row(mark, body)
    _print(table)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _print(renderable: RenderableType) -> None:
    # Line by line, because Rich pads to the full width, and a file should get no padding.
    for segments in out.render_lines(renderable, out.options.update_width(min(out.width, MEASURE))):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)
