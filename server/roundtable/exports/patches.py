"""Picks the revision whose patch is downloaded."""

from roundtable.errors import Conflict, Refusal
from roundtable.provenance.revisions import final_revision
from roundtable_schemas.changes import Change, Revision
from roundtable_schemas.runs import Run

MEDIA_TYPE = "text/x-diff"


class NoSuchRevision(Refusal):
    status = 404
    code = "NOT_FOUND"


def revision_to_export(run: Run, revision_id: str | None) -> Revision:
    """The final one, unless another is named."""
    if (change := run.change) is None:
        raise Conflict("Only a change has a patch, and this run is none.", code="NO_PATCH")
    if revision_id is None:
        if (revision := final_revision(change)) is None:
            message = f"This run has no revision of the whole change. {_choices(change)}"
            raise Conflict(message, code="NO_PATCH")
    elif not (revision := next((e for e in change.revisions if e.id == revision_id), None)):
        raise NoSuchRevision(f"This change has no such revision. {_choices(change)}")
    if not revision.files:
        raise Conflict(f"{revision.id} changes no file.", code="NO_PATCH")
    return revision


def _choices(change: Change) -> str:
    ids = ", ".join(each.id for each in change.revisions)
    return f"Name one of these as `revision`: {ids}." if ids else "None has been made."
