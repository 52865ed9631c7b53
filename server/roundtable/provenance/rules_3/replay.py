"""Makes a bundle's brief again. Only the validator is not that of rules 2."""

from roundtable.provenance.rules_1.assembly import Output
from roundtable.provenance.rules_2.assembly import Checks, completed, support_of, validated
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.replay import Replayed
from roundtable.provenance.rules_2.support import apply_support
from roundtable.provenance.rules_3.validator import FindingsValidator
from roundtable_schemas.audits import Bundle

RULES = 3


def replay(bundle: Bundle) -> Replayed:
    record = Proceedings(bundle.question, bundle.turns, bundle.sources, bundle.withheld_figures)
    drafts: list[Output] | None = None
    checks = Checks()
    for call in bundle.calls:
        # A fallback organizer or a retry begins again.
        if call.purpose == "result":
            drafts, checks = [], Checks()
        if drafts is not None and call.output is not None and call.error is None:
            output = Output(call.output, call.cut_off)
            if call.purpose == "check":
                checks.add(call.task, output)
            else:
                drafts.append(output)
    validator = FindingsValidator(record, bundle.sources, has_project=bundle.project is not None)
    draft = validated(validator, drafts or [])
    support = support_of(draft, record, checks.support)
    brief = completed(apply_support(draft, support, record), record, checks.standing)
    brief.rules = RULES
    return Replayed(brief, support.verdicts, validator.found_in_sources)
