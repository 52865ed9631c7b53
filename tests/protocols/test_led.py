"""`consult`, `resolve` and `direct`, on the real engine, in memory."""

import pytest

from roundtable.protocols.objections import objects
from roundtable.protocols.steps import Done
from roundtable.provenance.passages import quote
from roundtable_schemas.events import RunFinished, RunResumed
from roundtable_schemas.turns import Turn
from tests.support.in_memory import (
    FAILS,
    NOW,
    Council,
    a_run,
    notices,
    objecting,
    passages_in,
    plainly,
    task_of,
    text_of,
)

MODES = ["regular", "auditable"]


async def held(replies=None, **fields):
    """`replies` are by task, or by a model and a task. A function is given the call."""

    def model(call):
        task = task_of(call)
        said = (replies or {}).get((call.model, task)) or (replies or {}).get(task)
        return said(call) if callable(said) else said

    council = Council(a_run(**fields), model)
    council.halt = await council.advance()
    return council


def order(run):
    return " ".join(f"{turn.round}{turn.seat}" for turn in run.turns)


async def test_consult_ends_in_the_leads_final_answer_and_no_critic_reads_another():
    replies = {"consult": lambda call: f"Critique of {call.model}.", "final": "The last word."}

    council = await held(replies, protocol="consult", leads=["B", "A", "C"])

    run, prompts = council.run, [*map(text_of, council.calls)]
    assert order(run) == "0B 1A 1C 2B"
    assert [each.count("Critique of") for each in prompts] == [0, 0, 0, 2]
    assert (run.conclusion, run.result_turn, run.organizer) == ("The last word.", "T4", None)
    assert (run.usage.hits, run.open_objections, run.notices) == (4, [], [])
    assert [stage.name for stage in run.stages] == ["Proposal", "Critiques", "Final answer"]


async def test_a_proposal_that_nobody_criticises_stands():
    run = (await held({"consult": "[REFRAIN]"}, protocol="consult")).run

    assert (order(run), run.result_turn) == ("0A 1B 1C", "T1")
    assert "No seat had a critique" in notices(run)["PROPOSAL_STANDS"]


async def test_a_leads_whole_answer_can_be_cited_sentence_by_sentence():
    took = {"stance": "agree", "target": "T2.1", "text": "Taken."}
    position = "## Plan\n\nTake the second. It is cheap.\n\n- Test it first."
    final = {"refrain": False, "points": [took], "position": position, "moved_by": ["T2.1"]}

    council = await held({"final": final}, protocol="consult", mode="auditable")

    turn = council.run.turns[-1]
    assert [(each.id, quote(turn, each)) for each in turn.passages] == [
        ("T4.1", "Taken."),
        ("T4.2", "Take the second."),
        ("T4.3", "It is cheap."),
        ("T4.4", "Test it first."),
    ]
    assert "(heading) Plan\n[T4.2] (position, moved by T2.1) Take" in text_of(council.calls[4])


@pytest.mark.parametrize("protocol", ["consult", "resolve"])
async def test_only_the_lead_counts_as_having_answered_alone_whatever_the_checker_says(protocol):
    def overstating(call):
        own = {"A": ["T1.1"], "B": ["T1.1", "T2.1"], "C": ["T3.1"]}
        seats = [{"seat": seat, "passages": [*ids, "T4.1"]} for seat, ids in own.items()]
        tally = [each | {"first": "first", "last": "first"} for each in seats]
        stances = [each | {"first": "for", "last": "for"} for each in seats]
        return {"tally": tally, "standing": [{"item": 1, "seats": stances}]}

    council = await held({"standing": overstating}, protocol=protocol, mode="auditable")

    brief = council.run.brief
    assert brief.tally.line == "Alone: 1 first. At the end: 3 first."
    assert [each.seat for each in brief.items[0].voices.alone] == ["A"]
    assert (brief.items[0].support, brief.standing_by) == ("supported", "checker")
    assert "read the lead's proposal before they spoke: B, C" in text_of(council.calls[-1])


@pytest.mark.parametrize("mode", MODES)
async def test_resolve_ends_when_no_objection_is_left(mode):
    def once(call):
        return objecting(call) if "This is review 1" in text_of(call) else None

    run = (await held({("b", "review"): once}, protocol="resolve", rounds=4, mode=mode)).run

    assert order(run) == "0A 1B 1C 2A 3B 3C"
    assert [turn.objects for turn in run.turns] == [None, True, False, None, False, False]
    assert notices(run) == {"RESOLVED": "No objection was left after review 2 of 4."}
    assert (run.open_objections, run.result_turn) == ([], "T4" if mode == "regular" else None)


@pytest.mark.parametrize("mode", MODES)
async def test_resolve_lists_what_is_open_after_its_last_review(mode):
    run = (await held({("c", "review"): objecting}, protocol="resolve", rounds=2, mode=mode)).run

    [left] = run.open_objections
    assert (left.seat, left.turn_id, left.text) == ("C", "T6", "It is too slow.")
    assert "seat C are still open after review 2 of 2" in notices(run)["OBJECTIONS_OPEN"]
    if mode == "regular":
        listed = "\n\n## Still open\n\n**Seat C** (c):\n\n> It is too slow."
        assert run.conclusion == run.turns[3].text + listed


async def test_a_reviewer_that_fails_has_not_withdrawn_its_objection():
    def then_failing(call):
        return objecting(call) if "This is review 1" in text_of(call) else FAILS

    run = (await held({("b", "review"): then_failing}, protocol="resolve", rounds=3)).run

    assert [each.turn_id for each in run.open_objections] == ["T2"]
    assert "Seat B did not review the last version" in notices(run)["OBJECTIONS_OPEN"]


async def test_to_challenge_another_reviewer_is_no_objection():
    def defending(call):
        if "T2.1" not in passages_in(call):
            return None
        point = {"stance": "challenge", "target": "T2.1", "text": "It is fast enough."}
        return {"points": [point], "position": "The first."}

    replies = {("b", "review"): objecting, ("c", "review"): defending}
    run = (await held(replies, protocol="resolve", rounds=2, mode="auditable")).run

    assert (len(run.turns[-1].critique.points), run.turns[-1].objects) == (1, False)


@pytest.mark.parametrize(
    ("text", "is_an_objection"),
    [
        ("ACCEPT\nIt is sound.", False),
        ("**Accept.** It is sound.", False),
        ("Verdict: ACCEPT", False),
        ("ACCEPT – it is sound.", False),
        ("OBJECT\n1. I cannot accept it.", True),
        ("Accept, provided that it is tested.", True),
        ("Accept the risk? No.", True),
        ("Acceptable only with a backup.", True),
        ("It has no backup.", True),
    ],
)
def test_only_a_plain_verdict_accepts(text, is_an_objection):
    turn = Turn(id="T2", round=1, seat="B", model="b", provider="", status="completed", text=text)

    assert objects(turn, []) == is_an_objection


@pytest.mark.parametrize("silence", [FAILS, "[REFRAIN]"])
async def test_the_next_model_takes_over_from_a_lead_with_no_proposal(silence):
    run = (await held({("b", "proposal"): silence}, protocol="consult", leads=[*"BCA"])).run

    assert (order(run), run.result_turn) == ("0B 0C 1A 2C", "T4")
    assert notices(run)["LEAD_REPLACED"] == "Seat C (c) took over the lead from seat B (b)."


async def test_a_reviewer_takes_over_a_failed_revision_and_does_not_review_itself():
    replies = {("b", "review"): objecting, ("a", "revision"): FAILS}

    run = (await held(replies, protocol="resolve", rounds=2)).run

    assert (order(run), run.result_turn) == ("0A 1B 1C 2A 2B 3C", "T5")
    assert (run.open_objections, "LEAD_REPLACED" in notices(run)) == ([], True)


async def test_a_failed_final_answer_is_reported_and_the_critiques_stay_open():
    run = (await held({"final": FAILS}, protocol="consult")).run

    assert (run.result_turn, [each.seat for each in run.open_objections]) == ("T1", ["B", "C"])
    assert "seat A (a), failed" in notices(run)["LEAD_FAILED"]


@pytest.mark.parametrize(
    ("task", "code"), [("proposal", "LEAD_FAILED"), ("consult", "TOO_FEW_ANSWERS")]
)
async def test_without_a_proposal_or_a_second_opinion_the_run_fails(task, code):
    council = await held({task: FAILS}, protocol="consult", seats=2)

    assert (council.halt.failure.code, council.run.conclusion) == (code, None)


async def test_a_failed_brief_of_a_consultation_can_be_retried():
    failing = {"brief": FAILS}
    council = await held(failing, protocol="consult", mode="auditable")
    council.emit(RunFinished(status="failed", finished_at=NOW, retryable=True))

    failing.clear()
    council.emit(RunResumed())

    assert (await council.advance(), len(council.run.turns)) == (Done(), 4)
    assert len(council.run.brief.items) == 1


async def test_a_note_has_the_lead_revise_what_all_had_accepted():
    council = Council(a_run(2, protocol="resolve", rounds=3, pause=True))

    for note in ("", "Think of the cost.", "", ""):
        await council.advance()
        council.answer(note)

    assert (await council.advance(), order(council.run)) == (Done(), "0A 1B 2A 3B")
    assert "Think of the cost." in text_of(council.calls[2])


@pytest.mark.parametrize("mode", MODES)
async def test_direct_is_one_call_and_its_answer_is_the_result(mode):
    council = await held({"direct": "Because it is cheap."}, protocol="direct", seats=1, mode=mode)

    run = council.run
    assert (len(council.calls), run.usage.hits, run.organizer, run.brief) == (1, 1, None, None)
    assert (run.conclusion, run.result_turn) == ("Because it is cheap.", "T1")


async def retried_after_a_stop(council):
    """The last turn was still streaming."""
    council.run.turns[-1].status, council.run.turns[-1].objects = "stopped", None
    council.run.conclusion, council.run.notices = None, []
    council.emit(RunFinished(status="stopped", finished_at=NOW, retryable=True))
    council.emit(RunResumed())
    await council.advance()
    return notices(council.run)


async def test_a_review_that_was_stopped_is_no_acceptance():
    said = await retried_after_a_stop(await held(protocol="resolve"))

    assert [*said] == ["DEBATE_UNFINISHED", "REVIEW_INCOMPLETE"]
    assert "Seat C did not review" in said["REVIEW_INCOMPLETE"]


async def test_a_critic_that_failed_is_not_said_to_have_had_no_critique():
    run = (await held({"consult": "[REFRAIN]", ("c", "consult"): FAILS}, protocol="consult")).run

    assert "No seat had a critique" not in notices(run)["PROPOSAL_STANDS"]


async def test_a_final_answer_without_its_text_is_a_failure():
    final = {"points": [{"stance": "agree", "target": "T2.1", "text": "Taken."}]}

    run = (await held({"final": final}, protocol="consult", mode="auditable")).run

    assert (run.turns[-1].error.code, "LEAD_FAILED" in notices(run)) == ("MALFORMED_REPLY", True)


async def test_to_second_an_objection_is_to_object_and_a_review_without_points_is_unreadable():
    def seconding(call):
        point = {"stance": "agree", "target": "T2.1", "text": "It is still not met."}
        return {"points": [point], "position": "No."} if "T2.1" in passages_in(call) else None

    unreadable = {"objections": ["It is slow."], "position": "No."}
    replies = {("b", "review"): objecting, ("c", "review"): seconding, ("d", "review"): unreadable}
    run = (await held(replies, protocol="resolve", rounds=2, mode="auditable", seats=4)).run

    assert [turn.objects for turn in run.turns[-3:]] == [True, True, None]
    assert [each.seat for each in run.open_objections] == ["B", "C"]


async def test_an_open_code_block_does_not_swallow_the_objections():
    replies = {"proposal": "Run:\n\n~~~~sh\nmake", "review": objecting}

    run = (await held(replies, protocol="resolve")).run

    assert "make\n~~~~\n\n## Still open" in run.conclusion


def priced(**dearer):
    def traits(id_):
        price = dearer.get(id_, 1)
        return {"prompt_usd_per_1m": price, "completion_usd_per_1m": 5 * price}

    return traits


@pytest.mark.parametrize("cents", range(2, 9))
async def test_under_a_cap_a_revision_has_room_for_the_whole_plan_or_is_skipped(cents):
    plan = "One more step of the plan. " * 90
    replies = {"proposal": lambda _: plan, "review": objecting}
    run = a_run(2, protocol="resolve", rounds=2, max_cost_usd=cents / 200)
    council = Council(run, lambda call: replies.get(task_of(call), plainly)(call), priced())

    await council.advance()

    limits = [call.max_tokens for call in council.calls if task_of(call) == "revision"]
    assert limits == [1_000] or (limits, run.skipped) == ([], ["round-2-A"])


async def test_a_dearer_successor_does_not_spend_what_the_brief_needs():
    replies = {"review": objecting, "revision": lambda _: FAILS}
    run = a_run(protocol="resolve", rounds=2, mode="auditable", max_cost_usd=0.31)
    council = Council(run, lambda call: replies.get(task_of(call), plainly)(call), priced(b=25))

    assert await council.advance() == Done()
    assert (run.skipped, "LEAD_FAILED" in notices(run)) == (["round-2-B"], True)
