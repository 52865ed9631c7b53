"""What the rules read of a run: its question, its finished turns and what they cite."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from roundtable.provenance.rules_1.references import read_reference
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Passage, Point, Slice, Turn

MAX_LISTED = 40
"""Of the IDs in one list that a model wrote, only so many are read."""

_SOURCE_ID = re.compile(r"S([0-9]{1,6})(?:\.([0-9]{1,7})(?:[-–](?:S\1\.)?([0-9]{1,7}))?)?", re.I)


@dataclass(frozen=True)
class Said:
    """A passage with its turn."""

    turn: Turn
    passage: Passage
    point: Point | None

    @property
    def id(self) -> str:
        return self.passage.id

    @property
    def seat(self) -> str:
        return self.turn.seat

    @property
    def round(self) -> int:
        return self.turn.round

    @property
    def quote(self) -> str:
        return self.text_at(self.passage)

    @property
    def challenges(self) -> str | None:
        return self.point.target if self.point and self.point.stance == "challenge" else None

    @property
    def agrees_with(self) -> str | None:
        return self.point.target if self.point and self.point.stance == "agree" else None

    def text_at(self, place: Passage | Slice | None) -> str:
        return self.turn.text[place.start : place.end] if place else ""


class Proceedings:
    def __init__(
        self,
        question: str,
        turns: Sequence[Turn],
        sources: Sequence[CitedSource] = (),
        withheld_figures: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.question = question
        self.turns = {turn.id: turn for turn in turns}
        self.source_passages = {each.id: each for source in sources for each in source.passages}
        self._cited_numbers = {
            source.id: [
                int(found[2])
                for each in source.passages
                if (found := _SOURCE_ID.fullmatch(each.id)) and found[2]
            ]
            for source in sources
        }
        self.withheld = {each.id for s in sources if s.withheld for each in s.passages}
        self.withheld_figures = withheld_figures or {}
        self.said: dict[str, Said] = {}
        """By ID, in the order in which it was said."""
        self.by_seat: dict[str, list[Said]] = defaultdict(list)
        self.replies: dict[str, list[Said]] = defaultdict(list)
        """The points on each passage."""
        for turn in (turn for turn in turns if turn.status == "completed"):
            points = (
                {each.passage_id: each for each in turn.critique.points} if turn.critique else {}
            )
            for passage in turn.passages:
                said = self.said[passage.id] = Said(turn, passage, points.get(passage.id))
                self.by_seat[turn.seat].append(said)
                if said.point:
                    self.replies[said.point.target].append(said)
        self.seats = sorted(self.by_seat)
        """Those that spoke."""

    def answered_alone(self, seat: str) -> bool:
        return self.by_seat[seat][0].round == 0

    def concessions(self, challenge: Said) -> list[Said]:
        """The points in which the challenged seat agreed with `challenge`."""
        target = self.said.get(challenge.challenges or "")
        agreeing = (each for each in self.replies.get(challenge.id, []) if each.agrees_with)
        return [each for each in agreeing if target and each.seat == target.seat]

    def passages_named(self, written: object) -> list[Said]:
        """The real passages among the IDs that a model wrote, in the order of the debate."""
        references = (read_reference(each) for each in _strings(written))
        ids = dict.fromkeys(each.passage_id for each in references if each)
        named = [self.said[id_] for id_ in ids if id_ in self.said]
        return sorted(named, key=lambda said: (said.round, said.seat, said.passage.start))

    def source_passages_named(self, written: object) -> list[str]:
        """The cited passages among the IDs, ranges and whole sources that a model wrote."""
        named: dict[str, None] = {}
        for source, first, last in _SOURCE_ID.findall(" ".join(_strings(written)))[:MAX_LISTED]:
            for number in self._cited_numbers.get(f"S{source}", []):
                if not first or int(first) <= number <= int(last or first):
                    named[f"S{source}.{number}"] = None
        return [*named][:MAX_LISTED]


def moved_by(turn: Turn) -> list[str]:
    return turn.critique.moved_by if turn.critique else []


def entries(written: object) -> list[dict[str, object]]:
    """The objects in what should be a list of them."""
    return [each for each in written if isinstance(each, dict)] if isinstance(written, list) else []


def item_number(entry: Mapping[str, object]) -> int | None:
    item = entry.get("item")
    if isinstance(item, str) and item.isascii() and item.isdigit() and len(item) < 5:
        return int(item)
    return item if type(item) is int else None


def word(written: object) -> str:
    return written.strip().lower() if isinstance(written, str) else ""


def _strings(written: object) -> list[str]:
    listed = written if isinstance(written, list) else [written]
    return [each for each in listed[:MAX_LISTED] if isinstance(each, str)]
