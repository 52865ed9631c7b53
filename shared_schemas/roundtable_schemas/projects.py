"""A folder that a chat is about, and the snapshots of it that seats read."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract

ProjectId = Annotated[str, Field(max_length=limits.MAX_MODEL_ID_CHARS), CLEANED]
GitRevision = Annotated[
    str, Field(min_length=1, max_length=limits.MAX_GIT_REVISION_CHARS), CLEANED, NOT_BLANK
]


class Project(Contract):
    """A folder that the server was started with."""

    id: str
    name: str
    can_change: bool = False
    """Whether it is the top of a git repository, on which the protocol `change` can be run."""


class ProjectList(Contract):
    items: list[Project]
    """Empty for all but operators."""


class NewSnapshot(Body):
    project_id: ProjectId
    diff: GitRevision | None = None
    """A branch, tag or commit. The seats are shown what has changed since the work left it."""


class Diff(Contract):
    base: str
    """The branch, tag or commit, as it was named."""
    files: int
    """The changed files that seats can read."""
    added_lines: int
    removed_lines: int
    left_out: int = 0
    """Changed files that no seat sees, such as binaries and files that usually hold secrets."""


class Snapshot(Contract):
    """A project as it stood at one moment: fixed, filtered and hashed."""

    sha256: str
    """Of its paths, their text and its diff."""
    name: str
    project_id: str | None = None
    """Of the server's folder, which is read again for each question. Null for an upload."""
    files: int
    size_bytes: int
    left_out: int = 0
    """How many files and folders. Its report names them."""
    masked: int = 0
    """How many keys were masked in the files that it has."""
    diff: Diff | None = None
    created_at: datetime


class LeftOut(Contract):
    path: str
    """A folder's ends with a slash."""
    reason: str
    """A code, such as `ignored`, `secret` or `binary`. More may be added."""
    message: str
    """The reason in words. It is the same for all that have this `reason`."""


class MaskedFile(Contract):
    path: str
    lines: list[int]


class SnapshotReport(Snapshot):
    """For the chat's owner alone."""

    left_out_paths: list[LeftOut]
    """At most 1,000, among them some for each reason that applies."""
    masked_files: list[MaskedFile]
    """At most 1,000."""


class Excerpt(Contract):
    """Lines of one of a snapshot's files, as seats read them."""

    path: str
    start: int
    """The number of the first of `lines`, from 1."""
    lines: list[str]
    total_lines: int
