"""The debate, on the real engine, in memory."""

import pytest

from roundtable.council.attempt import Attempt
from roundtable.protocols.debate import Debate
from roundtable.protocols.steps import Done
from roundtable_schemas.events import RunFinished, RunResumed
from roundtable_schemas.runs import Gate
from tests.support.in_memory import FAILS, NOW, Council, a_run, billed, notices, text_of


def most_hits(run):
    bounds = Debate().bounds(run)
    return bounds.hits + bounds.check_hits


async def test_seats_answer_alone_then_read_each_other_and_the_organizer_reads_all():
    council = Council(a_run(seats=2))

    assert await council.advance() == Done()

    assert billed(council.run) == ["round-0-A", "round-0-B", "round-1-A", "round-1-B", "result"]
    assert [text_of(call).count("picks the first") for call in council.calls] == [0, 0, 2, 2, 4]
    assert council.run.conclusion == "Model organizer picks the first."


async def test_a_seat_that_gave_no_answer_stays_out():
    council = Council(a_run(rounds=2), lambda call: FAILS if call.model == "b" else None)

    await council.advance()

    assert [turn.id + turn.seat for turn in council.run.turns] == [
        *("T1A", "T2B", "T3C", "T4A", "T5C", "T6A", "T7C")
    ]


async def test_one_answer_is_no_council():
    council = Council(a_run(), lambda call: None if call.model == "a" else FAILS)

    assert (await council.advance()).failure.code == "TOO_FEW_ANSWERS"
    assert len(council.calls) == 3


@pytest.mark.parametrize(("note", "turns"), [("", 4), ("Think of the cost.", 6)])
async def test_it_ends_when_all_refrain_unless_a_note_gives_them_something_new(note, turns):
    def refraining(call):
        return "[REFRAIN]" if call.model != "organizer" and "picks" in text_of(call) else None

    council = Council(a_run(seats=2, rounds=2, pause=True), refraining)

    while isinstance(await council.advance(), Gate):
        council.answer(note)

    assert len(council.run.turns) == turns
    assert ("ENDED_EARLY" in notices(council.run)) == (not note)


async def test_a_gate_holds_until_it_is_answered_and_can_skip_to_the_result():
    council = Council(a_run(rounds=3, pause=True))

    gates = [await council.advance(), await council.advance()]
    council.answer(to_result=True)

    assert ([gate.key for gate in gates], len(council.calls)) == (["after-round-0"] * 2, 3)
    assert (most_hits(council.run), await council.advance()) == (1, Done())
    assert "after 0 of 3" in notices(council.run)["ENDED_EARLY"]


async def test_a_retry_writes_only_the_result_for_one_hit_with_its_check():
    failing = {"organizer"}
    council = Council(a_run(mode="auditable"), lambda c: FAILS if c.model in failing else None)
    assert (await council.advance()).failure.code == "ORGANIZER_FAILED"
    council.emit(RunFinished(status="failed", finished_at=NOW, retryable=True))

    failing.clear()
    council.emit(RunResumed())
    council.attempt, before = Attempt(len(council.run.calls)), len(council.calls)

    assert (most_hits(council.run), await council.advance()) == (1, Done())
    assert [call.model for call in council.calls[before:]] == ["organizer", "checker", "checker"]
    assert billed(council.run)[6:] == ["result"]
