"""Makes a brief with the current rules, and converts between their models and today's schemas."""

from collections.abc import Sequence

from roundtable.provenance.rules_1 import assembly, briefs, replay
from roundtable.provenance.rules_1.assembly import MAX_BRIEF_ITEMS as MAX_BRIEF_ITEMS
from roundtable.provenance.rules_1.assembly import Output as Output
from roundtable.provenance.rules_1.assembly import written_items as written_items
from roundtable.provenance.support import as_verdicts
from roundtable_schemas.audits import AuditedCall
from roundtable_schemas.briefs import Brief, Verdict
from roundtable_schemas.turns import Turn


def validated(question: str, turns: Sequence[Turn], outputs: Sequence[Output]) -> Brief:
    return _as_brief(assembly.validated(question, turns, outputs))


def completed(brief: Brief, turns: Sequence[Turn], verdicts: Sequence[Verdict]) -> Brief:
    given = [briefs.Verdict.model_validate(each) for each in verdicts]
    return _as_brief(assembly.completed(briefs.Brief.model_validate(brief), turns, given))


def replay_1(
    question: str, turns: Sequence[Turn], calls: Sequence[AuditedCall]
) -> tuple[Brief, list[Verdict]]:
    brief, verdicts = replay.replay(question, turns, calls)
    return _as_brief(brief), as_verdicts(verdicts)


def _as_brief(brief: briefs.Brief) -> Brief:
    return Brief.model_validate(brief.model_dump())
