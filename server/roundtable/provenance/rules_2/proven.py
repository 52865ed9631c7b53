"""Where each seat stood on a claim, as far as the record shows it with no model reading it.

A citation, a repeated sentence and a point's stance are on record. What else a seat's words mean is
not, so most of what is not `for` is `unknown`.
"""

import re
from collections import defaultdict
from functools import cache

from roundtable.provenance.rules_1.matching import coverage, overlap
from roundtable.provenance.rules_2.claims import Claim
from roundtable.provenance.rules_2.figures import Figures, stated_in
from roundtable.provenance.rules_2.proceedings import Proceedings, Said, moved_by
from roundtable_schemas.briefs import FirstStance, LastStance, Standing

RESTATES = 0.6
"""The share of a passage's words that a claim must have to stand for all of it."""
SAYS_MOST = 0.5
"""The share of a claim's words that one of several cited seats must have said."""
TOUCHES = 0.3
"""The word overlap at which a later passage may be about an earlier one."""

_SOURCE_IDS = re.compile(r"\bS\d+(?:\.\d+)?(?:-\d+)?")


class Proven:
    def __init__(self, record: Proceedings) -> None:
        self._record = record
        self._figures = cache(Figures)
        self._stated = cache(stated_in)
        self._same_words: dict[tuple[str, str], list[Said]] = defaultdict(list)
        for said in record.said.values():
            # A point or a table's row takes its meaning from what it stands under.
            if not (said.point or said.passage.header) and " " in _bare(said):
                self._same_words[_in_context(said)].append(said)

    def standing(self, claim: Claim) -> list[Standing]:
        cited = [self._record.said[each.passage_id] for each in claim.item.citations]
        backing = self._backing(claim, cited)
        backing += [
            twin for said in backing for twin in self._same_words.get(_in_context(said), [])
        ]
        by_id = {said.id: said for said in backing}
        return [self._of_seat(seat, claim, by_id) for seat in self._record.seats]

    def _backing(self, claim: Claim, cited: list[Said]) -> list[Said]:
        """The cited passages that assert the claim, and are not what it disputes or corrects."""
        if claim.section == "disagreement":
            return []
        if claim.section == "correction":
            accepted = {said.agrees_with for said in cited}
            return [said for said in cited if said.point or said.id in accepted]
        ids, targets = {said.id for said in cited}, {said.challenges for said in cited}
        # A claim that cites a passage and its challenge may side with either.
        backing = [said for said in cited if said.id not in targets and said.challenges not in ids]
        if claim.item.support == "unchecked":
            # Nobody has read these citations, and one that shares no word may be a wrong one.
            backing = [said for said in backing if overlap(claim.item.text, said.quote)]
        if claim.section == "agreement" or len({said.seat for said in backing}) == 1:
            return backing
        # It may report several seats' different views, and no seat holds them all.
        return [
            said
            for said in backing
            if coverage(claim.item.text, [each.quote for each in backing if each.seat == said.seat])
            >= SAYS_MOST
        ]

    def _of_seat(self, seat: str, claim: Claim, backing: dict[str, Said]) -> Standing:
        record = self._record
        first: FirstStance = "unknown" if record.answered_alone(seat) else "silent"
        last: LastStance = "unknown"
        shown: list[Said] = []
        for said in record.by_seat[seat]:
            if said.id in backing or self._endorses(said, claim, backing):
                first, last = "for" if said.round == 0 else first, "for"
                shown.append(said)
            elif disputed := self._disputed(said, backing):
                held = [each for each in shown if each.round < said.round]
                if not self._restates(claim, disputed) or len(held) < len(shown):
                    last = "unknown"
                    continue
                last = "withdrew" if held and last != "against" else "against"
                shown.append(said)
        if last != "unknown" and self._may_have_moved(claim, shown[-1]):
            last = "unknown"
        ids = [said.id for said in shown if first == "for" or last != "unknown"]
        return Standing(seat=seat, first=first, last=last, passage_ids=ids)

    def _endorses(self, said: Said, claim: Claim, backing: dict[str, Said]) -> bool:
        """A claim may cite a passage for one detail, and to agree with that is not to be for it."""
        agreed = backing.get(said.agrees_with or "")
        if agreed is None or len({*map(_bare, backing.values())}) == 1:
            return agreed is not None
        return coverage(claim.item.text, [agreed.quote]) >= RESTATES

    def _disputed(self, said: Said, backing: dict[str, Said]) -> Said | None:
        """The backing passage that `said` challenges, or whose challenge it agrees with."""
        agreed = self._record.said.get(said.agrees_with or "")
        return backing.get(said.challenges or (agreed and agreed.challenges) or "")

    def _restates(self, claim: Claim, said: Said) -> bool:
        """Otherwise a challenge of the passage may be about something else in it."""
        text = claim.item.text
        has_figures = all(each in self._figures(text) for each in self._stated(said.quote))
        return has_figures and coverage(_bare(said), [text]) >= RESTATES

    def _may_have_moved(self, claim: Claim, said: Said) -> bool:
        """Whether the seat later said that it changed its mind, perhaps about this."""
        record = self._record
        later = [each for each in record.by_seat[said.seat] if each.round > said.round]
        if not (later := [each for each in later if moved_by(each.turn)]):
            return False
        is_position = said.turn.critique is not None and not said.point
        if claim.section == "answer" or is_position or said.id == f"{said.turn.id}.1":
            return True
        replies = {each.id for each in record.replies.get(said.id, []) if each.challenges}
        return any(
            replies & {*moved_by(each.turn)}
            or overlap(said.quote, each.quote) >= TOUCHES
            or any(figure in self._figures(each.quote) for figure in self._stated(said.quote))
            for each in later
        )


def _in_context(said: Said) -> tuple[str, str]:
    return said.text_at(said.passage.heading).casefold(), _bare(said)


def _bare(said: Said) -> str:
    """Its words and signs, without emphasis, citations or the last full stop."""
    text = re.sub(r"[*_\[\]]", "", _SOURCE_IDS.sub("", said.quote))
    spaced = re.sub(r"(?=[\u3040-\u9fff])", " ", text.casefold())
    return " ".join(spaced.split()).rstrip(" .。!,")
