"""Scores the configured checker on labelled claims, through the product's own prompt and reader.

    ROUNDTABLE_CHECKER=MODEL uv run python benchmarks/support_check.py FILE.jsonl

Each line of the file has `claim`, `evidence` and `supported` (true or false).
"""

import asyncio
import json
import math
import random
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Annotated

import click
from pydantic import BaseModel, StrictBool, ValidationError

from roundtable.cli.downloads import wait_for_models
from roundtable.council.agenda import Agenda
from roundtable.council.checker import Check
from roundtable.council.metering import Meter
from roundtable.council.prompting import Prompts
from roundtable.council.unsaved import UnsavedRecord
from roundtable.errors import SetupError
from roundtable.gateway.router import Router
from roundtable.provenance.passages import quote, split_passages
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.support import Support, apply_support
from roundtable.settings import load_settings
from roundtable.storage.columns import new_id, now
from roundtable_schemas.base import NOT_BLANK
from roundtable_schemas.briefs import Brief, BriefItem, Citation
from roundtable_schemas.runs import Run, Seat
from roundtable_schemas.turns import Turn

QUESTION = "What do the sources say?"
CALLS_AT_ONCE = 25


class Row(BaseModel):
    claim: Annotated[str, NOT_BLANK]
    evidence: Annotated[str, NOT_BLANK]
    supported: StrictBool


class Batch(UnsavedRecord):
    """A run with a turn for each row's evidence, and a brief whose claims each cite one whole."""

    def __init__(self, rows: Sequence[Row], model: str = "") -> None:
        turns = [_turn(f"T{number}", row.evidence) for number, row in enumerate(rows, 1)]
        run = Run(
            id=new_id(),
            chat_id="",
            mode="auditable",
            question=QUESTION,
            rounds=1,
            created_at=now(),
            seats=[Seat(label="A", model=model)],
            turns=turns,
        )
        super().__init__(run)
        items = [_item(row.claim, turn) for row, turn in zip(rows, turns, strict=True)]
        self.brief = Brief(items=items, rejected=[])


def _turn(id_: str, text: str) -> Turn:
    passages = split_passages(id_, text)
    return Turn(
        id=id_,
        round=0,
        seat="A",
        model="",
        provider="",
        status="completed",
        text=text,
        passages=passages,
    )


def _item(claim: str, turn: Turn) -> BriefItem:
    citations = [
        Citation(turn_id=turn.id, passage_id=each.id, cited_as=each.id, quote=quote(turn, each))
        for each in turn.passages
    ]
    return BriefItem(section="insight", text=claim, citations=citations)


async def judge(rows: Sequence[Row], per_call: int) -> tuple[str, list[str]]:
    """The checker's ID, and its verdict on each row."""
    settings = load_settings()
    async with aclosing(Router(settings)) as gateway:
        offered = await wait_for_models(gateway)
        model = next((each for each in offered.models if each.id == offered.checker), None)
        if model is None:
            problems = " ".join(problem.message for problem in offered.problems)
            raise SetupError(f"There is no checker. Name one in ROUNDTABLE_CHECKER. {problems}")
        agenda = Agenda(
            models={model.id: model},
            organizers=[model],
            max_output_tokens=settings.max_output_tokens,
            max_reasoning_tokens=settings.max_reasoning_tokens,
        )
        turnstile = asyncio.Semaphore(CALLS_AT_ONCE)

        async def verdicts_on(batch: Batch) -> list[str]:
            meter = Meter(batch, gateway.backend, "check")
            check = Check(batch, Prompts(batch.run, agenda), meter, batch.brief)
            async with turnstile:
                await check.read_support(model)
            notices = " ".join(notice.message for notice in batch.run.notices)
            print(f"{len(batch.brief.items)} more are judged. {notices}", file=sys.stderr)
            by_item = {verdict.item: verdict.verdict for verdict in check.support().verdicts}
            return [by_item.get(n, "unchecked") for n in range(1, len(batch.brief.items) + 1)]

        batches = (
            Batch(rows[at : at + per_call], model.id) for at in range(0, len(rows), per_call)
        )
        said = await asyncio.gather(*map(verdicts_on, batches))
    return model.id, [verdict for each in said for verdict in each]


def balanced_accuracy(rows: Sequence[Row], right: Sequence[bool]) -> str:
    """With the half-width of a 95% interval."""
    classes = [
        [hit for row, hit in zip(rows, right, strict=True) if row.supported == label]
        for label in (True, False)
    ]
    recalls = [(sum(hits) / len(hits), len(hits)) for hits in classes]
    spread = 1.96 * math.sqrt(sum(share * (1 - share) / size for share, size in recalls)) / 2
    return f"{sum(share for share, _ in recalls) / 2:.1%} ± {spread:.1%}"


def report_overlap(rows: Sequence[Row]) -> None:
    batch = Batch(rows)
    unchecked = apply_support(batch.brief, Support(), Proceedings(QUESTION, batch.run.turns))
    warned = [item.low_overlap for item in unchecked.items]
    pairs = list(zip(rows, warned, strict=True))
    wrongly = [warning for row, warning in pairs if row.supported]
    right = [row.supported != warning for row, warning in pairs]
    print("Word-overlap warning")
    print(f"  balanced accuracy: {balanced_accuracy(rows, right)}")
    print(f"  supported claims wrongly warned of: {sum(wrongly) / len(wrongly):.1%}")


def report_checker(rows: Sequence[Row], checker: str, said: Sequence[str]) -> None:
    pairs = list(zip(rows, said, strict=True))
    # `partial` flags a claim, as the labels do. No verdict is wrong either way.
    right = [v != "unchecked" and row.supported == (v == "supported") for row, v in pairs]
    rejected = [verdict == "unsupported" for row, verdict in pairs if row.supported]
    print(f"Checker {checker}")
    print(f"  balanced accuracy: {balanced_accuracy(rows, right)}")
    print(f"  supported claims wrongly rejected: {sum(rejected) / len(rejected):.1%}")
    for label, name in ((True, "supported"), (False, "other")):
        counts = Counter(verdict for row, verdict in pairs if row.supported == label)
        print(f"  verdicts on {name} claims: {json.dumps(dict(sorted(counts.items())))}")


def read_rows(file: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(file.read_text("utf-8-sig").split("\n"), 1):
        try:
            rows += [Row.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            where = " ".join([f"{file}, line {number}:", *map(str, fault["loc"])])
            raise click.ClickException(f"{where} {fault['msg']}.") from None
    return rows


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--sample", type=click.IntRange(2), help="Score only this many rows, drawn by seed 0."
)
@click.option("--skip", default=0, type=click.IntRange(0), help="Leave out so many of that draw.")
@click.option("--per-call", default=8, show_default=True, type=click.IntRange(1, 100))
@click.option("--overlap-only", is_flag=True, help="Call no model.")
def main(file: Path, sample: int | None, skip: int, per_call: int, overlap_only: bool) -> None:
    rows = read_rows(file)
    # Shuffled, so that a call does not get a run of one label.
    random.Random(0).shuffle(rows)
    rows = rows[skip:][:sample]
    if len({row.supported for row in rows}) < 2:
        raise click.ClickException("Balanced accuracy needs rows with both labels.")
    print(f"{len(rows)} claims, {sum(row.supported for row in rows)} of them supported")
    report_overlap(rows)
    if not overlap_only:
        try:
            report_checker(rows, *asyncio.run(judge(rows, per_call)))
        except SetupError as error:
            raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
