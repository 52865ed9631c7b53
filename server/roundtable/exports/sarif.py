"""A run's findings as a SARIF 2.1.0 log, with the properties that GitHub's code scanning reads."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from roundtable.exports import reviews, wording
from roundtable.exports.code import MAX_PLACES, CitedCode, place
from roundtable.exports.document import legible
from roundtable.shares.notices import public_notices
from roundtable_schemas.briefs import Brief, BriefItem, Location, Severity
from roundtable_schemas.runs import Run

MEDIA_TYPE = "application/sarif+json"
SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
LEVELS: dict[Severity, str] = {"blocking": "error", "major": "warning", "minor": "note"}

_ROOT = "%SRCROOT%"
_HELP = (
    "A council of models made this claim, and cited these lines for it. "
    "It may be wrong: read the code before you act on it."
)

Json = dict[str, Any]


def sarif(run: Run, folder: str = "") -> bytes:
    """`folder` is where the project lies in its repository, if not at the top."""
    failure = reviews.why_no_review(run) or reviews.why_incomplete(run)
    # The log is made to be sent, so it has no provider's words and names no setting.
    warnings = [each.message for each in public_notices(run) if wording.is_warning(each)]
    notifications = [
        *[_notification("error", failure)] * bool(failure),
        *(_notification("warning", each) for each in [*warnings, *reviews.rejections(run)]),
    ]
    results = list(_results(run, run.brief, folder)) if run.brief else []
    # An empty list would say that nothing was found, and close the alerts of an earlier review.
    fields: Json = {"results": results} if results or not failure else {}
    if run.project:
        notifications.append(_notification("note", reviews.about_project(run.project)))
        fields["properties"] = {"snapshotSha256": run.project.sha256}
    return _log(not failure, notifications, fields)


def sarif_of_no_changes(why: str) -> bytes:
    return _log(True, [_notification("note", why)], {"results": []})


def _log(successful: bool, notifications: list[Json], fields: Json) -> bytes:
    driver = {
        "name": "AI RoundTable",
        "version": version("roundtable-council"),
        "rules": [*map(_rule, LEVELS)],
    }
    invocation = {"executionSuccessful": successful, "toolExecutionNotifications": notifications}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The top of the source tree."}}},
    }
    log = {"$schema": SCHEMA, "version": "2.1.0", "runs": [run | fields]}
    return json.dumps(log, indent=2).encode() + b"\n"


def _rule(severity: Severity) -> Json:
    return {
        "id": severity,
        "name": f"{severity.title()}Finding",
        "shortDescription": {"text": f"{severity.title()} finding"},
        "fullDescription": {"text": f"A finding that the council's brief grades as {severity}."},
        "help": {"text": _HELP},
        "defaultConfiguration": {"level": LEVELS[severity]},
    }


def _notification(level: str, text: str) -> Json:
    return {"level": level, "message": {"text": _literal(text)}}


def _results(run: Run, brief: Brief, folder: str) -> Iterator[Json]:
    code, seen = CitedCode(run), Counter[str]()
    for finding in reviews.findings_of(run):
        assert finding.severity
        # Only lines that are still there can be shown in the file.
        places = sorted(finding.locations, key=lambda each: each.removed)[:MAX_PLACES]
        first, *others = (_location(each, code, folder) for each in places)
        # By the code alone, since each review words a finding anew, and lines move.
        opening = "".join(text.strip() for _, text in code.lines(places[0])[:1])
        key = hashlib.sha256(f"{places[0].path}\0{opening}".encode()).hexdigest()[:16]
        seen[key] += 1
        yield {
            "ruleId": finding.severity,
            "level": LEVELS[finding.severity],
            "message": {"text": " ".join(filter(None, _sentences(finding, brief, places)))},
            "locations": [first],
            "relatedLocations": [{"id": id_, **each} for id_, each in enumerate(others, 1)],
            "partialFingerprints": {"primaryLocationLineHash": f"{key}:{seen[key]}"},
        }


def _sentences(finding: BriefItem, brief: Brief, places: list[Location]) -> Iterator[str]:
    yield _literal(finding.text)
    if finding.section == "disagreement":
        yield "The seats disagree on it."
    yield _literal(wording.support_warning(finding, brief))
    if places[0].removed:
        yield _literal(f"It is about {_named(places[0])}.")
    # GitHub shows a related location only where the message links to its ID.
    if links := [f"[{_literal(_named(each))}]({id_})" for id_, each in enumerate(places[1:], 1)]:
        yield f"See also {', '.join(links)}."


def _location(location: Location, code: CitedCode, folder: str) -> Json:
    uri = quote(str(PurePosixPath(folder, location.path)))
    physical: Json = {"artifactLocation": {"uri": uri, "uriBaseId": _ROOT}}
    if location.removed:
        # Their old numbers would mark other code, and GitHub needs some line.
        physical["region"] = {"startLine": 1}
        text = f"{_named(location)}: {' '.join(code.quote(location))}"
        return {"physicalLocation": physical, "message": {"text": _literal(text)}}
    snippet = {"text": "\n".join(text for _, text in code.lines(location))}
    physical["region"] = {"startLine": location.start, "endLine": location.end, "snippet": snippet}
    return {"physicalLocation": physical}


def _named(location: Location) -> str:
    return place(location) + f" ({wording.REMOVED})" * location.removed


def _literal(text: str) -> str:
    """In a message, `{0}` is a placeholder and `[a](1)` a link."""
    line = wording.one_line(legible(text))
    return re.sub(r"[\\\[\]]", r"\\\g<0>", line).replace("{", "{{").replace("}", "}}")
