import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.provenance.rules_2.merging import merge
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.validator import Validator
from tests.support.transcripts import critique, item, turn

QUESTION = "Which database, for 40 shops?"


TURNS = [
    turn(
        "T1", "A", "Use PostgreSQL. It handles 1,200 writes a second. Nightly backups are simple."
    ),
    turn("T2", "B", "PostgreSQL fits best. Hosting costs more."),
    turn("T3", "C", "Use SQL", "failed"),
    turn("T4", "D", "", "refrained"),
    turn("T5", "E", "Use Postgr", "stopped"),
]
TURNS += [
    critique("T6", "A", TURNS[:2], ("extend", "T2.1", "PostgreSQL also has good tools.")),
    critique(
        "T7",
        "B",
        TURNS[:2],
        ("challenge", "T1.3", "Nightly backups are never simple."),
        ("agree", "T1.1", "PostgreSQL is the right pick."),
    ),
]


def check(*items):
    return Validator(Proceedings(QUESTION, TURNS)).validate(items)


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("just a string", "MALFORMED"),
        (None, "MALFORMED"),
        (item("T1.1"), "MALFORMED"),
        (item([1]), "MALFORMED"),
        (item(["T1.1"], section="summary"), "MALFORMED"),
        (item(["T1.1"], text=" "), "MALFORMED"),
        (item(["T1.1"], text="x" * 2001), "MALFORMED"),
        (item([]), "NO_CITATION"),
        (item(["T99"]), "UNKNOWN_TURN"),
        (item(["T1.1", "seat A"]), "UNKNOWN_TURN"),
        (item(["T1.1, T2.1"]), "UNKNOWN_TURN"),
        (item(["T1.1", "T1.9"]), "UNKNOWN_PASSAGE"),
        (item(["T1.0"]), "UNKNOWN_PASSAGE"),
        (item(["T1.1", "T3"]), "TURN_NOT_CITABLE"),
        (item(["T3.1"]), "TURN_NOT_CITABLE"),
        (item(["T4"]), "TURN_NOT_CITABLE"),
        (item(["T5"]), "TURN_NOT_CITABLE"),
        (item(["T1.1", "T1.2"], section="agreement"), "SINGLE_VOICE"),
        (item(["T1.1", "T6.1"], section="agreement"), "SINGLE_VOICE"),
        (item(["T1.3", "T7.1"], "Backups are simple.", "agreement"), "SINGLE_VOICE"),
        (item(["T1.3", "T7"], "Backups are simple.", "agreement"), "SINGLE_VOICE"),
        (item(["T1.2"], "It handles 1,500 writes."), "FIGURE_NOT_IN_SOURCE"),
        (item(["T2.1"], "It handles 1,200 writes."), "FIGURE_NOT_IN_SOURCE"),
        (item(["T2.2"], "Hosting costs $40."), "FIGURE_NOT_IN_SOURCE"),
        (item(["S1.1"]), "NO_CITATION"),
        (item(["T1.3", "T7.1"], "Backups are never simple.", "correction"), "SINGLE_VOICE"),
        # With several faults, the first in the table's order wins.
        (item([], section="summary"), "MALFORMED"),
        (item(["T3", "T1.9", "T99"]), "UNKNOWN_TURN"),
        (item(["T3", "T1.9"]), "UNKNOWN_PASSAGE"),
        (item(["T3"], "7 agree.", "agreement"), "TURN_NOT_CITABLE"),
        (item(["T1.1"], "7 agree.", "agreement"), "SINGLE_VOICE"),
    ],
)
def test_a_faulty_item_is_rejected_alone(written, reason):
    brief = check(written, item(["T2.2"], "Hosting costs more."))

    assert [rejected.reason for rejected in brief.rejected] == [reason]
    assert [accepted.text for accepted in brief.items] == ["Hosting costs more."]


@pytest.mark.parametrize(
    "written",
    [
        item(["T1.1", "T2.1"], section="agreement"),
        item(["T1.1", "T7.2"], section="agreement"),
        item(["T1.3", "T7.2"], "Backups are simple.", "agreement"),  # Not moved to the challenge.
        item(["T1.3"], "Backups are simple."),  # Being challenged rejects nothing.
        item(["T1.3", "T7.1"], "Backups are disputed.", "disagreement"),
        item(["T1.1"], "Use PostgreSQL for 1.2k writes and 40 shops."),
    ],
)
def test_a_faithful_item_passes_unchecked(written):
    brief = check(written)

    assert not brief.rejected
    assert brief.items[0].support == "unchecked"


@pytest.mark.parametrize("spelling", ["t1.2", "[T1.2]", " T1.2.", "(T1.2)", "Ｔ１.２", "T01.02"])
def test_harmless_spellings_are_normalised(spelling):
    [citation] = check(item([spelling], "It handles many writes.")).items[0].citations

    assert (citation.turn_id, citation.passage_id, citation.cited_as) == ("T1", "T1.2", spelling)
    assert citation.quote == "It handles 1,200 writes a second."


@pytest.mark.parametrize(
    ("cited", "text", "quoted", "reanchored"),
    [
        ("T1", "Backups are simple to do nightly.", "T1.3", False),
        ("T1.2", "Backups are simple to do nightly.", "T1.3", True),
        ("T1.2", "Throughput will not be a worry.", "T1.2", False),
    ],
)
def test_which_passage_is_quoted(cited, text, quoted, reanchored):
    [citation] = check(item([cited], text)).items[0].citations

    assert (citation.passage_id, citation.reanchored) == (quoted, reanchored)
    assert citation.cited_as == cited


def test_a_citation_is_not_moved_onto_one_that_is_quoted_anyway():
    text = "Payback is cost over saving.\n\n$$\np = c / s\n$$\n\nIt is short. Buy the pump now."
    cites = ["T1.1", "T1.2", "T1.3", "T1.4"]
    validator = Validator(Proceedings(QUESTION, [turn("T1", "A", text)]))

    for cited in (cites, ["T1.2"]):
        [claim] = validator.validate([item(cited, "Payback is cost over saving.")]).items

        assert [each.passage_id for each in claim.citations] == cited


def test_a_rejected_item_keeps_the_citations_that_can_be_followed():
    [rejected] = check(item(["T1.2", "T99", "T2.2"], "It handles writes; hosting costs.")).rejected

    assert rejected.cites == ["T1.2", "T99", "T2.2"]
    assert [each.quote for each in rejected.citations] == [
        "It handles 1,200 writes a second.",
        "Hosting costs more.",
    ]


def test_a_row_is_quoted_with_its_header():
    turns = [turn("T1", "A", "| Plan | Price |\n|---|---|\n| Team | $49 |")]

    brief = Validator(Proceedings(QUESTION, turns)).validate([item(["T1.1"], "Team is $49.")])

    [citation] = brief.items[0].citations
    assert (citation.header, citation.quote) == ("| Plan | Price |", "| Team | $49 |")


def test_a_repair_replaces_what_it_mends_and_hides_nothing_else():
    first = check(
        item(["T2.2"], "Hosting costs more.", "risk"),
        item(["T99"], "Use PostgreSQL."),
        item(["T1.2"], "It handles 1,500 writes a second.", "insight"),
        item([], "Left out of the repair."),
        item([], "Still wrong."),
    )
    repair = check(
        item(["T2.2"], "hosting costs more", "risk"),
        item(["T1.1"], "Use PostgreSQL."),
        item(["T1.2"], "It handles 1,200 writes a second.", "insight"),
        item(["T98"], "Still wrong."),
    )

    merged = merge(first, repair)

    assert [(each.section, each.text) for each in merged.items] == [
        ("answer", "Use PostgreSQL."),
        ("insight", "It handles 1,200 writes a second."),
        ("risk", "Hosting costs more."),
    ]
    assert [(each.text, each.reason) for each in merged.rejected] == [
        ("Left out of the repair.", "NO_CITATION"),
        ("Still wrong.", "UNKNOWN_TURN"),
    ]


ANY_TEXT = st.text(st.characters() | st.sampled_from("\0\ud800\udc00019.,k T"), max_size=20)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=6,
)
NEAR_IDS = st.from_regex(r"\[?[Tt][0-8](\.[0-4])?\]?", fullmatch=True)
NEAR_ITEMS = st.fixed_dictionaries(
    {
        "section": st.sampled_from(["answer", "agreement", "risk"]),
        "cites": st.lists(NEAR_IDS, max_size=2),
        "text": ANY_TEXT | st.sampled_from([each.text for each in TURNS]),
    }
)
BROKEN_ITEMS = st.builds(
    lambda whole, field, value: whole | {field: value},
    NEAR_ITEMS,
    st.sampled_from(["section", "cites", "text", "citations", "support"]),
    ANY_JSON,
)


@given(st.lists(NEAR_ITEMS | BROKEN_ITEMS | ANY_JSON, max_size=6))
def test_no_output_yields_an_accepted_item_without_a_real_citation(items):
    brief = check(*items)

    assert len(brief.items) + len(brief.rejected) == len(items)
    assert "\\u0000" not in brief.model_dump_json().replace("\\\\", "")
    for accepted in brief.items:
        assert accepted.citations
        assert accepted.support == "unchecked"
        for citation in accepted.citations:
            [cited] = [each for each in TURNS if each.id == citation.turn_id]
            [passage] = [each for each in cited.passages if each.id == citation.passage_id]
            assert cited.status == "completed"
            assert citation.quote == cited.text[passage.start : passage.end] != ""
            assert re.search(r"\d+", citation.cited_as)[0] == cited.id[1:]
