"""Plants each kind of fault in a good brief, and expects that one, and no other, to be caught."""

import random

import pytest

from tests.provenance.corpus import CORPUS
from tests.support.transcripts import brief_from, critique, item, turn

SEEDS = range(40)


class Council:
    """Three seats that answer and critique, one that fails, and a faithful brief of it all."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        # Each seed has its own row, so that the seeds together use every one.
        self.rows = [CORPUS[seed % len(CORPUS)]]
        self.rows += draw.sample([row for row in CORPUS if row not in self.rows], 2)
        first = draw.randrange(1, 200)
        ids = [f"T{number}" for number in range(first, first + 7)]
        labels = draw.sample("ABCD", 4)
        answers = [
            turn(id_, label, f"Move the queue.\n\n{row[0]}")
            for id_, label, row in zip(ids, labels, self.rows, strict=False)
        ]
        self.failed = turn(ids[3], labels[3], "Move the queue.", "failed")
        self.critiques = [
            critique(
                id_,
                answer.seat,
                answers,
                ("challenge", answers[index - 1].passages[-1].id, f"Seat {answer.seat} objects."),
                position="Move the queue.",
            )
            for index, (id_, answer) in enumerate(zip(ids[4:], answers, strict=True))
        ]
        self.turns = [*answers, self.failed, *self.critiques]

        self.figures = [
            item([draw.choice([answer.id, answer.passages[-1].id])], row[1], "insight")
            for answer, row in zip(answers, self.rows, strict=True)
        ]
        agreeing = [answer.passages[0].id for answer in draw.sample(answers, 2)]
        self.agreement = item(agreeing, "Move the queue.", "agreement")
        self.dissent = [
            item([each.passages[0].id], f"Seat {each.seat} objects.", "open_question")
            for each in self.critiques
        ]
        self.items = [*self.figures, self.agreement, *self.dissent]
        draw.shuffle(self.items)

    def brief(self):
        return brief_from(self.turns, self.items)


def invented_turn(council):
    claim = council.draw.choice(council.items)
    claim["cites"].append(f"T{council.draw.randrange(300, 999)}{council.draw.choice(['', '.1'])}")
    return claim, "UNKNOWN_TURN"


def invented_passage(council):
    claim = council.draw.choice(council.items)
    claim["cites"][0] = f"{claim['cites'][0].split('.')[0]}.{council.draw.randrange(9, 99)}"
    return claim, "UNKNOWN_PASSAGE"


def failed_turn(council):
    claim = council.draw.choice(council.items)
    claim["cites"].append(council.failed.id + council.draw.choice(["", ".1"]))
    return claim, "TURN_NOT_CITABLE"


def changed_figure(council):
    claim, (_, text, figure, false_one) = council.figures[0], council.rows[0]
    before, _, after = text.rpartition(figure)
    claim["text"] = before + false_one + after
    return claim, "FIGURE_NOT_IN_SOURCE"


def lone_agreement(council):
    kept = council.agreement["cites"][0]
    seat = next(each.seat for each in council.turns if each.id == kept.split(".")[0])
    own, other = sorted(council.critiques, key=lambda each: each.seat != seat)[:2]
    # Alone; with the same seat's later position; or with another seat's challenge.
    padding = council.draw.choice([[], [own.passages[-1].id], [other.passages[0].id]])
    council.agreement["cites"] = [kept, *padding]
    return council.agreement, "SINGLE_VOICE"


def test_no_faithful_item_is_rejected_and_nothing_is_called_omitted():
    assert len(SEEDS) >= len(CORPUS)
    for seed in SEEDS:
        brief = (council := Council(seed)).brief()

        assert (brief.rejected, brief.omitted) == ([], []), seed
        assert len(brief.items) == len(council.items)


@pytest.mark.parametrize(
    "plant", [invented_turn, invented_passage, failed_turn, changed_figure, lone_agreement]
)
def test_a_planted_fault_is_caught_alone(plant):
    for seed in SEEDS:
        claim, reason = plant(council := Council(seed))

        brief = council.brief()

        assert [(r.text, r.reason) for r in brief.rejected] == [(claim["text"], reason)], seed
        assert len(brief.items) == len(council.items) - 1


def test_dropped_dissent_is_listed():
    for seed in SEEDS:
        council = Council(seed)
        dropped = council.draw.choice(council.dissent)
        council.items.remove(dropped)

        assert [each.passage_id for each in council.brief().omitted] == dropped["cites"], seed


def test_a_dropped_seat_is_listed():
    for seed in SEEDS:
        council = Council(seed)
        seat = council.draw.choice(council.critiques).seat
        its_turns = {each.id for each in council.turns if each.seat == seat}
        council.items = [
            claim
            for claim in council.items
            if its_turns.isdisjoint(cite.split(".")[0] for cite in claim["cites"])
        ]

        omitted = council.brief().omitted

        assert [(each.seat, each.passage_id is None) for each in omitted] == [
            (seat, False),
            (seat, True),
        ], seed
