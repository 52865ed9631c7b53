"""`until_settled` and `may_ask`, on the real engine, in memory."""

import pytest

from roundtable.protocols.steps import Done
from tests.support.in_memory import FAILS, Council, a_run, billed, notices, ruling, task_of, text_of


def calls_of(council, task):
    return [call for call in council.calls if task_of(call) == task]


async def judged(*verdicts, **fields):
    """A verdict is the judge's word, or else its whole reply."""
    left = [*verdicts]

    def model(call):
        if task_of(call) != "judge":
            return None
        said = left.pop(0)
        return ruling(call, said) if said in ("differ", "settled", "nothing_new") else said

    council = Council(a_run(2, rounds=3, until_settled=True, **fields), model)
    await council.to_the_end()
    return council.run


@pytest.mark.parametrize("mode", ["regular", "auditable"])
@pytest.mark.parametrize(
    ("verdicts", "rounds", "why"),
    [
        (["settled"], 0, "no longer differed after the independent answers"),
        (["differ", "settled"], 1, "no longer differed after critique round 1"),
        (["differ", "differ", "nothing_new"], 2, "critique round 2 brought nothing new"),
    ],
)
async def test_a_judge_ends_a_debate_and_says_why_in_the_seats_words(mode, verdicts, rounds, why):
    run = await judged(*verdicts, mode=mode)

    assert (run.turns[-1].round, why in notices(run)["ENDED_EARLY"]) == (rounds, True)
    assert [each.verdict for each in run.judgements] == verdicts
    quotes, turns = run.judgements[-1].quotes, {turn.id: turn for turn in run.turns}
    assert {each.seat for each in quotes} == {"A", "B"}
    assert all(each.text in turns[each.turn_id].text for each in quotes)
    assert {each.passage_id is None for each in quotes} == {mode == "regular"}


async def test_rounds_stay_the_ceiling_and_the_last_is_not_judged():
    run = await judged("differ", "differ", "differ")

    assert (run.turns[-1].round, run.notices, run.usage.hits) == (3, [], 12)


@pytest.mark.parametrize(
    "reply",
    [
        FAILS,
        "They all agree.",
        {"verdict": "settled", "reason": "They agree.", "passages": []},
        {"verdict": "settled", "reason": "They agree.", "passages": ["T1.1", "T99.1"]},
        {"verdict": "nothing_new", "reason": "It is old.", "passages": ["T1.1", "T2.1"]},
    ],
)
async def test_a_judge_that_fails_or_shows_nothing_never_ends_a_debate(reply):
    run = await judged(reply, reply, reply)

    assert (run.turns[-1].round, [*notices(run)]) == (3, ["JUDGE_FAILED"])
    assert {each.verdict for each in run.judgements} == {"unknown"}


async def test_a_steering_note_outweighs_the_judge():
    run = await judged("settled", "settled", "settled", pause=True)

    assert run.turns[-1].round == 3


async def test_the_judge_is_blind_in_regular_too():
    run = a_run(2, until_settled=True)
    run.seats[0].model, run.seats[1].model = "anthropic/claude-sonnet-5", "openai/gpt-5"
    said = "Claude is wrong, and openai/gpt-5 is right."
    council = Council(run, lambda call: said if call.model != "organizer" else None)

    await council.advance()

    [prompt] = map(text_of, calls_of(council, "judge"))
    assert "seat A is wrong, and seat B is right." in prompt
    assert not any(name in prompt.lower() for name in ("claude", "gpt", "anthropic", "openai"))


ASKED = {
    "a": ["What is the budget?", "How large is the team?"],
    "b": ["what is the budget", "When is it due?", "Who pays?", "A fourth?"],
    "c": ["How much can you spend?"],
}


def asking(selection=None, asked=ASKED, **fields):
    def model(call):
        match task_of(call):
            case "questions":
                return FAILS if asked[call.model] is FAILS else {"questions": asked[call.model]}
            case "selection":
                return selection
        return "Take the first [S1.1]." if call.shape is None else None

    return Council(a_run(may_ask=True, **fields), model)


@pytest.mark.parametrize(
    ("selection", "firsts"),
    [
        ({"keep": [4, 1, 1, 99]}, ["When", "What"]),
        ({"keep": [1, 2, 3, 4, 5]}, ["What", "How much", "How large"]),
        (FAILS, ["What", "How much", "How large"]),
    ],
)
async def test_at_most_three_distinct_questions_wait_at_one_gate(selection, firsts):
    council = asking(selection)

    gate = await council.advance()

    assert (gate.kind, council.run.turns, len(gate.questions)) == ("question", [], len(firsts))
    assert all(map(str.startswith, (each.text for each in gate.questions), firsts))
    assert "what is the budget" not in text_of(calls_of(council, "selection")[0])


async def test_the_answers_are_a_source_that_the_first_answers_cite():
    council = asking({"keep": [1, 4]})
    await council.advance()

    council.answer(answers=["About $40k |\nno more", ""])

    assert await council.advance() == Done()
    [source] = council.run.sources
    assert (source.title, council.run.turns[0].sources) == ("Answers from the person", ["S1.1"])
    assert source.passages[0].cells[0] == ("Question", "What is the budget?")
    assert "About $40k" in source.passages[0].cells[1][1]
    assert not any("When is it due?" in text_of(call) for call in council.calls[4:])


async def test_skipped_questions_make_no_source():
    council = asking()
    await council.advance()

    council.answer("Not read.", to_result=True)

    assert await council.advance() == Done()
    assert (council.run.sources, len(council.run.turns)) == ([], 6)


async def test_with_no_question_there_is_no_gate_and_a_seat_that_failed_to_ask_still_answers():
    council = asking(asked={"a": [], "b": FAILS, "c": ["", 7, "Why? " * 100]})

    assert await council.advance() == Done()

    assert ([*notices(council.run)], len(council.run.turns)) == (["QUESTIONS_FAILED"], 6)
    assert "questions" not in billed(council.run)
