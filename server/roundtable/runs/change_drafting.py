"""Gives the seats of a requested change their parts. Its repository is read later."""

import hashlib
from collections.abc import Sequence

from roundtable.errors import bad_field
from roundtable.presets.roster import Lineup
from roundtable.protocols.change import CHANGE
from roundtable_schemas.changes import Change, Policy
from roundtable_schemas.models import ModelList
from roundtable_schemas.runs import NewRun


def drafted_change(
    new: NewRun, lineup: Lineup, leads: Sequence[str], offered: ModelList
) -> Change | None:
    if lineup.protocol != CHANGE:
        if new.patch is not None:
            raise bad_field("patch", "is only for the protocol change.")
        return None
    writers = _implementers(new)
    if writers >= len(leads):
        raise bad_field("implementers", f"must leave one of the {len(leads)} seats to review.")
    able = {
        model.id for model in offered.models if model.agent or (model.tools and not model.small)
    }
    if unable := [id_ for id_ in lineup.models[:writers] if id_ not in able]:
        message = (
            f"“{unable[0]}” cannot use tools, so it cannot implement. Put another model first."
        )
        raise bad_field("models", message)
    return Change(
        base="",
        base_branch=None,
        policy=Policy(),
        implementers=[*leads[:writers]],
        reviewers=sorted(leads[writers:]),
        patch_sha256=_patch_hash(new),
    )


def asks_for_change(new: NewRun, change: Change | None) -> bool:
    if change is None:
        return new.patch is None
    return (change.patch_sha256, len(change.implementers)) == (_patch_hash(new), _implementers(new))


def _implementers(new: NewRun) -> int:
    return new.implementers if new.patch is None else 0


def _patch_hash(new: NewRun) -> str | None:
    return new.patch and hashlib.sha256(new.patch.encode()).hexdigest()
