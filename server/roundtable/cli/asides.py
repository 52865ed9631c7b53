"""What a run holds beside its result, as rows: a judge's reading, and the person's answers."""

from collections.abc import Iterator

from roundtable.cli.brief import QUOTE_CHARS, Part, Row, row_of, seat_quote
from roundtable.exports import wording
from roundtable_schemas.asides import Judgement
from roundtable_schemas.runs import Run

ENDING = ("settled", "nothing_new")
"""The verdicts that end a debate."""

_VERDICTS = {
    "differ": "finds that the positions still differ.",
    "settled": "finds that the positions no longer differ.",
    "nothing_new": "finds that the round brought nothing new.",
    "unknown": "gave no verdict, so the debate goes on.",
}


def parts(run: Run) -> Iterator[Part]:
    if run.judgements and (last := run.judgements[-1]).verdict in ENDING:
        quotes = (seat_quote(run, each, QUOTE_CHARS) for each in last.quotes)
        yield "Why the debate stopped", [row_of("", verdict(last)), *quotes]
    if answers := list(_answers(run)):
        yield "What the seats asked you", answers


def verdict(judgement: Judgement) -> str:
    said = f"After round {judgement.after_round}, the judge ({judgement.model})"
    return wording.one_line(f"{said} {_VERDICTS[judgement.verdict]} {judgement.reason}")


def _answers(run: Run) -> Iterator[Row]:
    for steering in run.steering:
        for answer in steering.answers:
            yield row_of("?", answer.question)
            yield row_of(" ", answer.text) if answer.text else row_of(" ", "Skipped.", "dim")
