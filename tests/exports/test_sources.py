"""A brief by rules 2, and the way from a claim to its source and back."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.exports import marks
from roundtable.shares.snapshot import public_run
from roundtable_schemas.briefs import Brief, Voices
from roundtable_schemas.runs import Seat
from tests.exports.records import STUDY, TALLY, brief, claim, sourced_run, turns, written
from tests.exports.samples import (
    PIECES,
    READABLE,
    VIEWER,
    assert_in_order,
    links_of,
    md_tokens,
    squeezed,
    text_of,
)


@pytest.mark.parametrize("file_format", READABLE)
def test_a_brief_reads_as_on_the_page(file_format):
    text = text_of(file_format, written(file_format, sourced_run()))

    assert_in_order(
        text,
        *("Brief", "Seat A (alpha) misreported a source", "across 61 companies", "across the 23"),
        *("Answer", "Buy it, run migrate", "A ● C ● D ◑ Rests on S1.1-2", TALLY, "● for it"),
        *("Conditions and risks", "Only if", "A ↓", "Open disagreements"),
        *("A ◁ C − D ▷ Rests on the seats' own knowledge", "Corrections", "does not cover"),
        *("Agreements", "Next steps", "A ?", "Notes", "It is cheaper at $40"),
        *("Option", "Cost", "Vendor", "$480", "Rejected", "Revenue rose in 61 companies. [7]"),
        *("A source says otherwise.", "across the 23", "Unsourced figure."),
        *("Sources", "S1 · proposal.pdf", "row 7 · cited in T1.2", "Item: Seat · Price: $40"),
        *("The SLA does **not** cover", "The pilot", "published 2023-02-21", STUDY, "Findings"),
        *("Transcript", "Amazon S3 holds the rest [S9.1 (unknown source)]"),
        *(f"Read the page {STUDY}, as far as it had room", "Calculated 40 * 12", "40 * 12 = 480"),
    )
    # The one pair of stars is the source's, whose text is never Markdown.
    assert (text.count("**"), "`" in text, "](" in text, "\\(" in text) == (2, False, False, False)
    assert not re.search("[A-Z]{2}_[A-Z]|UNSUPPORTED|Searched|Citedfrom|Nomodelread", text)


def test_claims_and_quotes_keep_their_bold_code_formulas_links_and_tables():
    shown = VIEWER.render(written("md", sourced_run()).decode()).partition("Transcript")[0]

    assert "<strong>Buy</strong> it, run <code>migrate</code>, and pay $<code>c = 40n" in shown
    assert f'Only if <a href="{STUDY}">the pilot</a> holds.' in shown
    # Each of these two quotes has one end of the bold.
    assert "<p><strong>Buy it.</strong></p>" in shown
    assert "<p><strong>It is cheaper</strong> at <code>$40</code>" in shown
    assert re.search(r"<th>Cost</th>.*<td><strong>\$480</strong>", shown, re.S)


@pytest.mark.parametrize("file_format", ["pdf", "docx"])
def test_each_link_of_the_chain_leads_there_and_back(file_format):
    links = links_of(file_format, written(file_format, sourced_run()))

    for start, arrival in [
        ("[5]", "T4.1 · Seat C"),
        ("T4.1", "The SLA leaves out invoicing"),
        ("S1.2", "page 3 · cited in T1.2, T4.1"),
        ("T1.2", "It is cheaper"),
        ("T4.1", "T4.1 · Seat C"),
        ("[5]", "The SLA does not cover invoicing."),
        ("S1.1-2", "row 7"),
        ("S3", "S3 · Totals"),
        ("[7]", "T1.3 · Seat A"),
    ]:
        assert any(start in text and squeezed(arrival) in end for text, end in links), start
    assert not any("S9.1" in text for text, _ in links)


@pytest.mark.parametrize("file_format", ["pdf", "docx"])
def test_a_regular_conclusion_leads_to_its_sources_in_each_run_that_cites_them(file_format):
    conclusion = "Amazon S1 is no source. Seats cost $40 [S1.1, S7.2], unlike `[S2.4]` (S5)."
    runs = [
        sourced_run(mode="regular", brief=None, conclusion=conclusion, turns=spoken)
        for spoken in (turns(), [])
    ]

    content = written(file_format, *runs)

    text, links = text_of(file_format, content), links_of(file_format, content)
    assert_in_order(text, "[S1.1, S7.2 (unknown source)], unlike [S2.4] (S5).")
    assert_in_order(text, "row 7 · cited in T1, the conclusion", "row 7 · cited in the conclusion")
    assert "Findings·citedinT1,T2Revenue" in text
    assert sum(start.strip("[,") == "S1.1" and "row7" in end for start, end in links) == 2
    assert any("conclusion" in start and "Conclusion" in end for start, end in links)
    assert any(start.startswith("T1") and "T1·SeatA" in end for start, end in links)
    assert not any(start == "S1" for start, _ in links)


def test_a_withheld_source_says_so():
    text = written("txt", public_run(sourced_run())).decode()

    assert_in_order(squeezed(text), "S1 · proposal.pdf", "is withheld.", "[S1.2] page 3")
    assert "**not**" not in text


def test_standing_from_the_record_is_said_once():
    unread = brief().model_copy(update={"standing_by": "record", "tally": None})

    text = written("txt", sourced_run(brief=unread)).decode()

    assert (text.count("No model read who stands where"), "Alone:" in text) == (1, False)


@pytest.mark.parametrize(
    ("stood", "meaning"),
    [
        ("for/for", "for it, alone and at the end"),
        ("against/for", "for it at the end"),
        ("unknown/for", "for it at the end"),
        ("for/unknown", "for it at first"),
        ("for/against", "against it"),
        ("for/withdrew", "gave it up"),
        ("silent/silent", "did not say"),
        ("silent/unknown", "not known"),
    ],
)
def test_the_legend_explains_the_marks_in_use(stood, meaning):
    only = Brief(
        rules=2, standing_by="checker", items=[claim("risk", "", stood=stood)], rejected=[]
    )

    assert marks.legend(only).endswith(f"\u00a0{meaning}.")
    assert ";" not in marks.legend(only)


def test_the_pdf_has_a_glyph_for_every_mark():
    text = text_of("pdf", written("pdf", sourced_run(question="".join(marks.MEANINGS))))

    assert "".join(marks.MEANINGS) in text
    assert "nofont" not in text


@pytest.mark.parametrize("memo", [False, True])
def test_an_old_brief_keeps_its_counts_without_a_seat_that_failed_in_round_zero(memo):
    alone = [{"seat": seat, "passage_ids": []} for seat in "AC"]
    voices = Voices(alone=alone, after_debate=[], challenged=[], changed_mind=[])
    item = claim("risk", "It is dear.", "T2.1", stood="", voices=voices, evidence=[])
    run = sourced_run(brief=Brief(rules=1, items=[item], rejected=[]))
    run.seats.append(Seat(label="E", model="lost"))
    run.turns.insert(
        3, run.turns[2].model_copy(update={"seat": "E", "status": "failed", "id": "T0"})
    )

    text = written("txt", run, memo=memo).decode()

    assert "Cited from 2 of 3 seats alone (A, C)" in text
    assert "own knowledge" not in text


@given(st.lists(st.sampled_from([*PIECES, "A ● C ●", "[1] T1.1"]), max_size=20).map("".join))
def test_no_claim_forges_a_heading_a_note_or_the_marks_under_it(text):
    def shapes(words):
        only = Brief(rules=2, items=[claim("answer", f"{words}", "T3.1")], rejected=[])
        run = sourced_run(brief=only, turns=turns()[2:3], sources=[])
        blocks = [each.type for each in md_tokens(written("md", run)) if each.block]
        return blocks, written("txt", run).count(b"\n")

    assert shapes(text) == shapes("Plain.")
