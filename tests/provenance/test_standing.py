"""Who stands where: what the record proves alone, and what is kept of the checker's reading."""

import pytest

from tests.support.transcripts import brief_from, critique, item, turn

SLA = "The SLA covers invoicing at 99.9%."
ALONE = [
    turn("T1", "A", f"Buy the service. Onboarding takes ten weeks. {SLA} It saves $284,000."),
    turn("T2", "B", "Buy the service. The sheet leaves out $432,000 of overage."),
    turn("T3", "C", "Build a pipeline. Year 3 costs $528K, and the contract renews for 24 months."),
    turn("T4", "D", "Bu", "failed"),
]
FIRST = [
    critique(
        "T5",
        "A",
        ALONE[:3],
        ("agree", "T2.2", "Overage adds $432,000, so my $284,000 is wrong."),
        ("challenge", "T3.2", "The renewal can be struck out."),
        position="Buy it, for speed.",
        moved_by=["T2.2"],
    ),
    critique(
        "T6",
        "B",
        ALONE[:3],
        ("challenge", "T1.3", "The SLA excludes invoicing."),
        ("challenge", "T1.4", "That ignores $432,000."),
        ("challenge", "T3.1", "A build misses the launch."),
        position="Buy it.",
    ),
    critique(
        "T7",
        "C",
        ALONE[:3],
        ("agree", "T1.2", "Ten weeks is usual."),
        ("challenge", "T1.3", "Invoicing is outside the SLA."),
        position="Build.",
    ),
]
READ = [*ALONE[:3], *FIRST]
TURNS = [
    *ALONE,
    *FIRST,
    critique(
        "T8",
        "A",
        READ,
        ("agree", "T6.1", "I misread the SLA."),
        position="Buy.",
        moved_by=["T6.1"],
        round_=2,
    ),
    critique(
        "T9",
        "C",
        READ,
        ("challenge", "T1.2", "I withdraw my agreement."),
        position="Buy after all.",
        moved_by=["T6.3"],
        round_=2,
    ),
]
ANSWER = item(["T1.1"], "Buy the service.")


def marks(claim):
    return ", ".join(f"{each.seat} {each.first} {each.last}" for each in claim.standing)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        # B opened with the same sentence. A has since been moved, perhaps on this.
        (ANSWER, "A for unknown, B for for, C unknown unknown"),
        (
            item(["T1.2"], "Onboarding takes ten weeks.", "insight"),
            "A for for, B unknown unknown, C unknown withdrew",
        ),
        (item(["T1.3"], SLA, "insight"), "A for withdrew, B unknown against, C unknown against"),
        (
            item(["T1.4"], "It saves $284,000.", "risk"),
            "A for unknown, B unknown against, C unknown unknown",
        ),
        (
            item(["T3.1"], "Build a pipeline.", "insight"),
            "A unknown unknown, B unknown against, C for unknown",
        ),
        # A disputed only the other half of the passage.
        (
            item(["T3.2"], "Year 3 costs $528K.", "risk"),
            "A unknown unknown, B unknown unknown, C for for",
        ),
    ],
)
def test_with_no_checker_only_what_the_record_proves_is_shown(claim, expected):
    brief = brief_from(TURNS, [claim])

    assert (marks(brief.items[0]), brief.tally, brief.standing_by) == (expected, None, "record")


def test_the_same_words_under_another_heading_are_not_the_same_claim():
    turns = [
        turn("T1", "A", "# Buying\nLowest total cost"),
        turn("T2", "B", "# Building\nLowest total cost"),
    ]

    [claim] = brief_from(turns, [item(["T1.1"], "Buying has the lowest total cost.")]).items

    assert marks(claim) == "A for for, B unknown unknown"


def test_an_unchecked_citation_that_shares_no_word_proves_nothing():
    [claim] = brief_from(ALONE, [item(["T1.1", "T3.1"], "Buy the service.", "agreement")]).items

    assert marks(claim) == "A for for, B for for, C unknown unknown"


def test_no_seat_is_for_a_claim_that_reports_both_sides():
    both = item(["T2.1", "T3.1"], "A majority would buy it, though one would rather build.")

    assert "for" not in marks(brief_from(ALONE, [both]).items[0])


def test_a_challenge_that_its_author_gave_up_or_aimed_at_itself_is_not_open():
    own = critique("T10", "A", TURNS, ("challenge", "T5.3", "I was wrong."), round_=3)
    rebuttal = critique("T11", "C", TURNS, ("challenge", "T5.2", "It cannot."), round_=3)
    gave_up = critique("T12", "A", [rebuttal], ("agree", "T11.1", "Right."), round_=4)

    omitted = brief_from([*TURNS, own, rebuttal, gave_up], [ANSWER]).omitted

    assert [each.passage_id for each in omitted if each.target] == ["T9.1"]


def test_voices_say_nothing_false():
    claims = [
        item(["T1.2"], "Onboarding takes ten weeks.", "insight"),
        item(["T1.3", "T6.1"], "The SLA is disputed.", "risk"),
    ]

    held, disputed = brief_from(TURNS, claims).items

    assert {name: [each.seat for each in seats] for name, seats in held.voices} == {
        "alone": ["A"],
        "after_debate": [],
        "challenged": [],
        "changed_mind": ["C"],
    }
    # With empty lists, an earlier client would say that no independent answer is cited.
    assert disputed.voices is None


@pytest.mark.parametrize("section", ["correction", "agreement"])
def test_a_settled_correction_has_a_section_of_its_own(section):
    text = "The 99.9% SLA does not cover invoicing."

    brief = brief_from(TURNS, [ANSWER, item(["T6.1", "T7.2", "T8.1"], text, section)])

    assert ([each.text for each in brief.corrections], len(brief.items)) == ([text], 1)
    assert marks(brief.corrections[0]) == "A unknown for, B unknown for, C unknown for"


def test_two_challenges_of_one_passage_are_an_agreement():
    brief = brief_from(TURNS, [item(["T6.1", "T7.2"], "Billing has no cover.", "agreement")])

    assert [each.section for each in brief.items] == ["agreement"]


def left_out(**replies):
    return [
        each.passage_id for each in brief_from(TURNS, [ANSWER], **replies).omitted if each.target
    ]


def test_only_open_challenges_are_left_out():
    """The others were conceded, said again, admitted in the same round, or moved their seat."""
    assert left_out() == ["T5.2", "T9.1"]


@pytest.mark.parametrize(
    ("closed", "still_open"),
    [
        ({"passages": ["T9.2"], "item": 0}, ["T9.1"]),
        ({"passages": [], "item": 1}, ["T9.1"]),
        ({"passages": ["T6.4"], "item": 0}, ["T5.2", "T9.1"]),
        ({"passages": ["T3.1"], "item": 2}, ["T5.2", "T9.1"]),
    ],
)
def test_the_checker_can_close_a_challenge_only_with_a_passage_or_claim_that_could(
    closed, still_open
):
    assert left_out(standing={"closed": [{"challenge": "T5.2", **closed}]}) == still_open


def tally(**changes):
    seats = {
        "A": {"passages": ["T1.1", "T8.2"], "first": "buy", "last": "buy", "moved_by": ["T6.1"]},
        "B": {"passages": ["T2.1", "T6.4"], "first": "Buy", "last": "buy."},
        "C": {"passages": ["T3.1", "T9.2"], "first": "build", "last": "buy", "moved_by": ["T6.3"]},
        "D": {"passages": ["T4.1"], "first": "buy", "last": "buy"},
    }
    written = [{"seat": seat, **each, **changes.get(seat, {})} for seat, each in seats.items()]
    return brief_from(TURNS, [ANSWER], standing={"tally": written}).tally


def test_the_tally_counts_the_seats_that_spoke():
    assert tally().line == "Alone: 2 buy, 1 build. At the end: 3 buy; C moved because of T6.3."
    assert [(each.seat, each.moved_by) for each in tally().seats] == [
        ("A", []),
        ("B", []),
        ("C", ["T6.3"]),
    ]


@pytest.mark.parametrize(
    ("wrong", "line"),
    [
        ({"moved_by": ["T5.1"]}, "Alone: 2 buy, 1 build. At the end: 3 buy; C moved."),
        ({"passages": ["T3.1", "T7.3"]}, "Alone: 2 buy, 1 build. At the end: 2 buy, 1 unknown."),
        ({"passages": ["T1.1", "T9.2"]}, "Alone: 2 buy, 1 unknown. At the end: 3 buy."),
        ({"first": "silent"}, "Alone: 2 buy, 1 unknown. At the end: 3 buy."),
        (
            {"first": "2 teams", "last": "2 teams"},
            "Alone: 2 buy, 1 “2 teams”. At the end: 2 buy, 1 “2 teams”.",
        ),
        ({"first": "x" * 61}, "Alone: 2 buy, 1 unknown. At the end: 3 buy."),
    ],
)
def test_what_the_tally_cannot_show_is_unknown(wrong, line):
    assert tally(C=wrong).line == line


@pytest.mark.parametrize("reply", [{"verdicts": []}, {"standing": 3, "tally": [None, {"seat": 1}]}])
def test_a_reply_that_says_nothing_of_it_leaves_what_the_record_proves(reply):
    assert brief_from(TURNS, [ANSWER], standing=reply) == brief_from(TURNS, [ANSWER])
