"""A project as it was read: what seats get, and what they do not."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from itertools import chain, islice, zip_longest

from roundtable.projects.exclusions import MESSAGES, Reason, shown
from roundtable.projects.limits import MAX_REPORTED_LINES, MAX_REPORTED_PATHS
from roundtable.snapshots import ChangedFile, Contents
from roundtable.storage.columns import now
from roundtable.storage.snapshots import TakenSnapshot, TextFile
from roundtable_schemas import limits
from roundtable_schemas.projects import Diff, LeftOut, MaskedFile, SnapshotReport


@dataclass(frozen=True)
class Changes:
    base: str
    files: Sequence[ChangedFile]
    left_out: int

    def summary(self) -> Diff:
        signs = [line[0] for file in self.files for hunk in file.hunks for line in hunk.lines]
        return Diff(
            base=self.base,
            files=len(self.files),
            added_lines=signs.count("+"),
            removed_lines=signs.count("-"),
            left_out=self.left_out,
        )


@dataclass
class Reading:
    name: str
    files: dict[str, TextFile] = field(default_factory=dict)
    left_out: dict[str, Reason] = field(default_factory=dict)
    """A folder's path ends with a slash."""
    masked: dict[str, list[int]] = field(default_factory=dict)
    """The line of each key."""
    changes: Changes | None = None

    def snapshot(self, project_id: str | None = None) -> TakenSnapshot:
        files = dict(sorted(self.files.items()))
        diff = self.changes.files if self.changes else ()
        hashed = [[(path, file.sha256) for path, file in files.items()], [*map(astuple, diff)]]
        report = SnapshotReport(
            sha256=hashlib.sha256(json.dumps(hashed).encode()).hexdigest(),
            name=project_name(self.name),
            project_id=project_id,
            files=len(files),
            size_bytes=sum(file.size_bytes for file in files.values()),
            left_out=len(self.left_out),
            masked=sum(map(len, self.masked.values())),
            diff=self.changes.summary() if self.changes else None,
            created_at=now(),
            left_out_paths=[
                LeftOut(path=shown(path), reason=reason, message=MESSAGES[reason])
                for path, reason in sorted(self._some_of_each_reason())
            ],
            masked_files=[
                MaskedFile(path=path, lines=sorted(set(lines))[:MAX_REPORTED_LINES])
                for path, lines in sorted(self.masked.items())[:MAX_REPORTED_PATHS]
            ],
        )
        contents = Contents({path: file.text for path, file in files.items()}, diff)
        return TakenSnapshot(report, files, contents)

    def _some_of_each_reason(self) -> Iterable[tuple[str, Reason]]:
        by_reason: dict[Reason, list[tuple[str, Reason]]] = defaultdict(list)
        for path, reason in sorted(self.left_out.items()):
            by_reason[reason].append((path, reason))
        in_turns = chain.from_iterable(zip_longest(*by_reason.values()))
        return islice(filter(None, in_turns), MAX_REPORTED_PATHS)


def project_name(name: str) -> str:
    return " ".join(shown(name).split())[: limits.MAX_FILE_NAME_CHARS] or "project"
