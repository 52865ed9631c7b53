"""Scores briefs on the labelled debates of benchmarks/debates, through the real engine.

    ROUNDTABLE_CHECKER=MODEL uv run python benchmarks/briefs.py [CASE…]

The seats and the organizer are replayed, and the checker is real. With ROUNDTABLE_CHECKER=off no
model is called, and the standing that the record alone gives is scored.
"""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

import click

# Run as a file, it has only its own folder on the path, and the harness is named from the root.
sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.harness.debate_replay import Readers, Replay
from benchmarks.harness.debate_scores import Measure, Score, score
from benchmarks.harness.debates import FOLDER, Case, case_names, read_case
from roundtable.cli.downloads import wait_for_models
from roundtable.cli.terminal import printable
from roundtable.errors import SetupError
from roundtable.gateway.router import Router
from roundtable.settings import load_settings
from roundtable_schemas.runs import Run


async def play_all(cases: Sequence[Case], *, with_organizer: bool) -> list[Run]:
    settings = load_settings()
    with_checker = settings.checker.lower() != "off"
    if not (with_checker or with_organizer):
        return await asyncio.gather(*(Replay(case, settings).play() for case in cases))
    async with aclosing(Router(settings)) as gateway:
        offered = await wait_for_models(gateway)
        models = {model.id: model for model in offered.models}
        problems = " ".join(problem.message for problem in offered.problems)
        if with_checker and offered.checker is None:
            raise SetupError(f"There is no checker. Name one in ROUNDTABLE_CHECKER. {problems}")
        if with_organizer and not offered.organizers:
            raise SetupError(f"There is no organizer. Name one in ROUNDTABLE_ORGANIZER. {problems}")
        readers = Readers(
            gateway.backend,
            checker=models[offered.checker] if offered.checker else None,
            organizer=models[offered.organizers[0]] if with_organizer else None,
        )
        return await asyncio.gather(*(Replay(case, settings, readers).play() for case in cases))


def show(title: str, scored: Score) -> None:
    click.echo(f"\n{title}")
    for measure in (measure for measure in Measure if scored.out_of[measure]):
        count, out_of = scored.counts[measure], scored.out_of[measure]
        click.echo(f"  {measure.value:<36}{count:>4} of {out_of:<4}{count / out_of:>7.1%}")


def report(cases: Sequence[Case], runs: Sequence[Run], *, own_claims: bool) -> None:
    checker = next((run.checker for run in runs if run.checker), "off")
    click.echo(f"Checker: {checker}. The labels are model-labelled.")
    scores = []
    for case, run in zip(cases, runs, strict=True):
        remarks = [f"Notice: {notice.message}" for notice in run.notices]
        if run.brief:
            scores.append(score(case, run, run.brief, own_claims=own_claims))
            show(case.name, scores[-1])
            remarks += scores[-1].misses
        else:
            click.echo(f"\n{case.name}")
            remarks.append(f"There is no brief. {run.error.message if run.error else ''}")
        for remark in remarks:
            click.echo(f"  - {printable(remark)}")
    show(f"In all, {len(scores)} of {len(cases)} cases", sum(scores, Score()))


@click.command(help=__doc__)
@click.argument("names", metavar="[CASE]...", nargs=-1, type=click.Choice(case_names()))
@click.option(
    "--shared",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the debates of which the project has only labels.",
)
@click.option(
    "--organizer",
    is_flag=True,
    help="Have the configured organizer write the claims. Only the tally and misreports count.",
)
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each finished run to this folder, as JSON.",
)
def main(names: Sequence[str], shared: Path | None, organizer: bool, save: Path | None) -> None:
    read = {name: read_case(FOLDER / f"{name}.toml", shared) for name in names or case_names()}
    if lacking := ", ".join(name for name, case in read.items() if case is None):
        if names:
            raise click.UsageError(f"Give --shared, the folder with the debate of {lacking}.")
        click.echo(f"Left out, for want of --shared: {lacking}.", err=True)
    cases = [case for case in read.values() if case]
    if save:
        save.mkdir(parents=True, exist_ok=True)
    try:
        runs = asyncio.run(play_all(cases, with_organizer=organizer))
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    if save:
        for run in runs:
            (save / f"{run.id}.json").write_text(run.model_dump_json(indent=1), "utf-8")
    report(cases, runs, own_claims=organizer)
    if not all(run.brief for run in runs):
        sys.exit(1)


if __name__ == "__main__":
    main()
