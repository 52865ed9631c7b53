"""`roundtable prune`. It imports the database only when it runs, so that `--help` is quick."""

import asyncio

import click

from roundtable.cli.terminal import say, write
from roundtable.retention.policy import MAX_DAYS, Policy, Report, megabytes
from roundtable.settings import Settings, load_settings

_DAYS = click.IntRange(1, MAX_DAYS)


@click.command()
@click.option("--dry-run", is_flag=True, help="List what would go, and remove nothing.")
@click.option(
    "--keep-traces-days", type=_DAYS, metavar="DAYS", help="Remove the traces of older chats."
)
@click.option("--keep-chats-days", type=_DAYS, metavar="DAYS", help="Remove older chats.")
@click.option(
    "--max-stored-mb",
    type=click.IntRange(1),
    metavar="MB",
    help="Remove the oldest traces, and then the oldest chats, until the rest fit.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def prune(dry_run: bool, as_json: bool, **overrides: int | None) -> None:
    """Remove old traces and chats from the database, for good.

    Each limit overrides its setting, such as ROUNDTABLE_KEEP_CHATS_DAYS. A chat that is active,
    shared, or has a decision or an applied change is never touched.
    """
    settings = load_settings()
    given = {name: value for name, value in overrides.items() if value is not None}
    policy = Policy.of(settings).model_copy(update=given)
    if policy.is_set:
        report = asyncio.run(_pruned(settings, policy, dry_run=dry_run))
    else:
        names = ", ".join(map(Settings.variable, Policy.model_fields))
        off = f"Retention is off, so nothing is removed. Set one of {names}, or give its option."
        report = Report(dry_run=dry_run, policy=policy, warning=off)
    if as_json:
        write(report.model_dump_json(indent=2))
    elif policy.is_set:
        write("\n".join([*_table(report), report.summary]))
    if report.warning:
        say(report.warning, "yellow")


async def _pruned(settings: Settings, policy: Policy, *, dry_run: bool) -> Report:
    from roundtable.retention.service import Retention
    from roundtable.storage.migrations import open_database

    async with open_database(settings) as database:
        return await Retention(database, policy).prune(dry_run=dry_run)


def _table(report: Report) -> list[str]:
    rows = [
        f"{each.chat_id:32}  {each.last_used_at:%Y-%m-%d}  {each.what:6}  {each.reason:6}  "
        f"{megabytes(each.bytes):>12}"
        for each in report.removals
    ]
    heading = f"{'CHAT':32}  {'LAST USED':10}  {'WHAT':6}  {'REASON':6}  {'SIZE':>12}"
    return [heading, *rows] if rows else []
