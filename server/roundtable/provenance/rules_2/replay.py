"""Makes a bundle's brief again from its turns, its sources and the models' raw output."""

from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.provenance.rules_1.assembly import Output
from roundtable.provenance.rules_2.assembly import Checks, completed, support_of, validated
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.support import apply_support
from roundtable.provenance.rules_2.validator import Validator
from roundtable_schemas.audits import AuditedCall
from roundtable_schemas.briefs import Brief, Verdict


@dataclass(frozen=True)
class Replayed:
    brief: Brief
    verdicts: list[Verdict]
    found_in_sources: dict[str, list[str]]


def replay(record: Proceedings, calls: Sequence[AuditedCall]) -> Replayed:
    # A fallback organizer or a retry makes another "result" call. The last one wrote the brief.
    starts = [index for index, call in enumerate(calls) if call.purpose == "result"]
    drafts, checks = [], Checks()
    for call in calls[starts[-1] :] if starts else []:
        if call.output is None or call.error is not None:
            continue
        if call.purpose == "check":
            checks.add(call.task, Output(call.output, call.cut_off))
        else:
            drafts.append(Output(call.output, call.cut_off))
    validator = Validator(record)
    draft = validated(validator, drafts)
    support = support_of(draft, record, checks.support)
    brief = completed(apply_support(draft, support, record), record, checks.standing)
    return Replayed(brief, support.verdicts, validator.found_in_sources)
