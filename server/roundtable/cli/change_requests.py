"""Finds the repository and the decision that the options of `change` name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from roundtable.client.changes import NO_HOSTED_REPOSITORY, by_name
from roundtable.client.protocol import Client, File, Repository
from roundtable.client.starting import Request
from roundtable.errors import InvalidRequest, Refusal, bad_field
from roundtable.exports import wording
from roundtable_schemas import limits
from roundtable_schemas.runs import Mode, NewRun, Run

DEFAULT_GOAL = "Carry out the recorded decision."
MAX_LISTED_DECISIONS = 10
DECISION_CHARS = 80


@dataclass(frozen=True)
class ChangeRequest:
    new: NewRun
    files: Sequence[File]
    mode: Mode | None
    project: str
    """As it was typed."""
    is_hosted: bool

    async def resolved(self, client: Client) -> Request:
        repository, new = await self._repository(client), await _with_decision(client, self.new)
        return Request(new, self.files, self.mode, None, repository_id=repository.id)

    async def _repository(self, client: Client) -> Repository:
        offered = by_name(await client.repositories())
        if not self.is_hosted:
            if offered:
                return next(iter(offered.values()))
            why = "is not the top folder of a git repository. Give the one that has .git."
            raise bad_field("project", f"“{self.project}” {why}")
        if not offered:
            raise Refusal(NO_HOSTED_REPOSITORY)
        # Never by a local folder's name: it would seem that the change is made in that folder.
        if self.project not in offered:
            why = "with --server, the change is made in one of the server's repositories."
            raise bad_field("project", f"{why} Give one of: {', '.join(offered)}.")
        return offered[self.project]


async def change_to_resume(client: Client, run_id: str, folders: Sequence[Path]) -> Run:
    """`folders` is empty with a server, which has the repository."""
    try:
        run = await client.run(run_id)
    except Refusal as refusal:
        if refusal.code != "NOT_FOUND":
            raise
        remedy = "Use the same --server and token, or the same data folder, as it began with."
        raise bad_field("resume", f"{refusal.detail} {remedy}") from None
    if not (run.change and run.project):
        raise bad_field("resume", f"that run is no change, but of the protocol {run.protocol}.")
    if folders and run.project.project_id not in [each.id for each in await client.repositories()]:
        raise bad_field("project", f"that change is to another folder, named “{run.project.name}”.")
    return run


async def unknown_decision(client: Client) -> InvalidRequest:
    """It lists the newest, since no other command shows their IDs."""
    listed = "".join(
        f"\n  {each.id}  {wording.opening(each.text, DECISION_CHARS)}"
        for each in await client.decisions("", MAX_LISTED_DECISIONS)
    )
    others = f"Your newest:{listed}" if listed else "You have recorded none."
    return bad_field(
        "decision", f"is not one of yours, or has been superseded or deleted. {others}"
    )


async def _with_decision(client: Client, new: NewRun) -> NewRun:
    """The goal names the chat and the commit, so the decision's own words serve better."""
    if new.question == DEFAULT_GOAL and new.prior_art_ids:
        for decision in await client.decisions("", limits.MAX_PAGE_SIZE):
            if decision.id in new.prior_art_ids:
                return new.model_copy(update={"question": f"Carry out: {decision.text}"})
    return new
