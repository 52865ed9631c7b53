import pytest

from roundtable.provenance.rules_1.assembly import completed
from roundtable.provenance.rules_1.briefs import Verdict
from roundtable.provenance.rules_1.validator import validate
from tests.support.transcripts import critique, item, turn

ALONE = [
    turn("T1", "A", "Use PostgreSQL. Backups are simple."),
    turn("T2", "B", "PostgreSQL fits best."),
    turn("T3", "C", "Use Redis."),
    turn("T4", "D", "Use Kafka."),
    turn("T5", "E", "Use", "failed"),
]
TURNS = [
    *ALONE,
    critique("T6", "A", ALONE[:4], ("agree", "T1.2", "Backups are simple, as I said.")),
    critique(
        "T7",
        "B",
        ALONE[:4],
        ("agree", "T1.1", "PostgreSQL is right."),
        ("challenge", "T1.2", "Backups are never simple."),
    ),
    critique("T8", "C", ALONE[:4], position="Use PostgreSQL after all.", moved_by=["T1.1"]),
    critique(
        "T9",
        "D",
        ALONE[:4],
        ("extend", "T1.1", "PostgreSQL has queues."),
        ("challenge", "T3.1", "Redis loses jobs."),
        position="Kafka.",
        moved_by=["T3.1"],
    ),
]


def brief_of(*items, verdicts=()):
    return completed(validate("Which?", TURNS, items), TURNS, verdicts)


@pytest.mark.parametrize(
    ("claim", "alone", "after_debate", "challenged"),
    [
        (item(["T1.1"]), "A:T1.1", "B:T7.1 C:T8.1", ""),
        # Having said it alone, B is not counted again for agreeing.
        (item(["T1.1", "T2.1"], section="agreement"), "A:T1.1 B:T2.1", "C:T8.1", ""),
        # A's agreement with itself is no support.
        (item(["T1.2"], "Backups are simple."), "A:T1.2", "", "B:T7.2"),
        (item(["T1.2", "T6.1"], "Backups are simple."), "A:T1.2", "", "B:T7.2"),
        (item(["T1.2", "T7.2"], "Are backups simple?", "disagreement"), "A:T1.2", "", "B:T7.2"),
        (item(["T7.2"], "Backups are never simple.", "risk"), "", "B:T7.2", ""),
        # It may report the passage or the objection, so neither seat counts for it.
        (item(["T7.2", "T1.2"], "Backups are never simple.", "risk"), "", "", "B:T7.2"),
        (item(["T8.1"]), "", "C:T8.1", ""),
        # D was moved by the passage, but against it.
        (item(["T3.1"], "Use Redis."), "C:T3.1", "", "D:T9.2"),
    ],
)
def test_counts_come_from_the_turns(claim, alone, after_debate, challenged):
    [accepted] = brief_of(claim).items

    assert [
        " ".join(f"{voice.seat}:{','.join(voice.passage_ids)}" for voice in group)
        for _, group in list(accepted.voices)[:3]
    ] == [alone, after_debate, challenged]


@pytest.mark.parametrize(
    ("cites", "moved"),
    [(["T3.1"], ["T8.1"]), (["T3.1", "T1.1"], []), (["T8.1"], []), (["T1.1"], [])],
)
def test_a_cited_seat_that_has_since_changed_its_mind_is_shown(cites, moved):
    [accepted] = brief_of(item(cites, "Use it.")).items

    assert [id_ for voice in accepted.voices.changed_mind for id_ in voice.passage_ids] == moved


def test_omitted_lists_uncited_challenges_and_seats_that_spoke():
    brief = brief_of(item(["T1.1"]), item(["T9.2"], "Redis loses jobs.", "risk"))

    assert [tuple(each.model_dump().values()) for each in brief.omitted] == [
        ("B", "T7.2", "T1.2", "Backups are never simple."),
        ("B", None, None, None),
        ("C", None, None, None),
    ]


def test_dissent_that_only_a_rejected_claim_cites_is_omitted():
    claims = item(["T1.1"]), item(["T9.2"], "Redis is safe.", "risk")

    brief = brief_of(*claims, verdicts=[Verdict(item=2, verdict="unsupported", reason="Reversed.")])

    assert {"T9.2"} < {each.passage_id for each in brief.omitted}
    assert [each.seat for each in brief.omitted if each.passage_id is None] == ["B", "C", "D"]
