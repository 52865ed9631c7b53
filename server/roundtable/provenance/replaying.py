"""Runs the rules that made a bundle's brief again."""

from collections.abc import Callable

from roundtable.provenance.rules_1 import replay as rules_1
from roundtable.provenance.rules_2 import replay as rules_2
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.replay import Replayed
from roundtable.provenance.rules_3 import replay as rules_3
from roundtable_schemas.audits import Bundle
from roundtable_schemas.briefs import Brief, Verdict


def _replay_1(bundle: Bundle) -> Replayed:
    brief, verdicts = rules_1.replay(bundle.question, bundle.turns, bundle.calls)
    as_today = [Verdict.model_validate(each.model_dump()) for each in verdicts]
    return Replayed(Brief.model_validate(brief.model_dump()), as_today, {})


def _replay_2(bundle: Bundle) -> Replayed:
    record = Proceedings(bundle.question, bundle.turns, bundle.sources, bundle.withheld_figures)
    return rules_2.replay(record, bundle.calls)


REPLAYS: dict[int, Callable[[Bundle], Replayed]] = {1: _replay_1, 2: _replay_2, 3: rules_3.replay}
"""Every version of the rules that was ever released."""
