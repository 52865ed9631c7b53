"""Files, memos and decisions of runs that are no plain debate."""

import re

import pytest

from roundtable.exports import child, service
from roundtable_schemas.asides import Answer, Judgement, Quote
from roundtable_schemas.runs import Steering
from tests.exports.records import NOW, sourced_run, written
from tests.exports.samples import (
    READABLE,
    assert_in_order,
    export,
    links_of,
    md_tokens,
    squeezed,
    text_of,
)
from tests.scripted.gateway import Say
from tests.support import councils
from tests.support.councils import CRITICISM, OBJECTION, QUESTIONS, REASON
from tests.support.site import turn_of

both_modes = pytest.mark.parametrize("mode", ["regular", "auditable"])


@pytest.fixture(autouse=True)
def scripted(gateway, monkeypatch):
    """With the real writers, but without the start of a child for each file."""

    async def in_this_process(function, file_format, chat):
        return getattr(child, function)(file_format, chat)

    monkeypatch.setattr(service, "_in_a_child", in_this_process)
    councils.script(gateway)


async def held(user, council, **fields):
    return await user.finished(await councils.start(user, council, **fields))


async def texts(user, run, formats=READABLE):
    return [text_of(each, (await export(user, run["chat_id"], each)).content) for each in formats]


async def memo_of(user, run):
    return text_of("txt", (await user.send("GET", f"/runs/{run['id']}/memo?format=txt")).content)


def title(run, round_):
    return next(stage["title"] for stage in run["stages"] if stage["round"] == round_)


def who(run, model):
    return next(
        f"Seat {each['label']} ({model})" for each in run["seats"] if each["model"] == model
    )


async def test_a_leads_answer_is_printed_once_and_has_no_organizer(user):
    run = await held(user, "replaced")

    for text in await texts(user, run):
        assert_in_order(
            text,
            *("Protocol: Consult", "Lead: Seat A (alpha), then Seat B (beta)", "Warning"),
            *("Answer", f"{run['result_turn']} · Seat B · beta", "It needs no DBA.", "Transcript"),
            *(title(run, 0), "alpha · leads", "Failed.", "beta · leads", title(run, 1), CRITICISM),
            *(title(run, 2), "beta · leads", "Its text is above, under “Answer”."),
        )
        assert text.count("needsnoDBA") == 1
        assert not re.search("(?i)organizer|conclusion|independent|critiqueround", text)


@pytest.mark.parametrize("file_format", ["pdf", "docx"])
async def test_a_brief_leads_to_each_passage_of_a_final_answer(user, gateway, file_format):
    words = ("It needs no DBA.", "Managed", "Restore a backup")

    def brief(asked):
        cites = [*map(asked.passage_with, words)]
        return Say({"items": [{"section": "answer", "cites": cites, "text": "Go managed."}]})

    gateway.on(brief, kind="brief")
    run = await held(user, "consult", mode="auditable")

    content = (await export(user, run["chat_id"], file_format)).content

    links, text = links_of(file_format, content), text_of(file_format, content)
    for cited, said in zip(run["brief"]["items"][0]["citations"], words, strict=True):
        label = cited["passage_id"]
        arrivals = [end.replace("]", "") for start, end in links if label in start]
        assert any(squeezed(label + said) in each for each in arrivals), label
    lead = turn_of(run, "alpha")["seat"]
    for shown in (text, await memo_of(user, run)):
        assert_in_order(shown, "Go managed.", f"Only seat {lead} answered alone.", "never saw")
    assert_in_order(text, "Notes", f"alpha · {title(run, 2)}", "Option", "Cost", "Managed", "$40")


@both_modes
async def test_an_open_objection_stands_with_the_answer_and_in_the_decision(user, mode):
    run = await held(user, "unresolved", mode=mode)
    decision = await user.decide(run, "Go ahead.")

    for text in await texts(user, run):
        result, _, transcript = text.partition("Transcript")
        assert_in_order(result, "Answer", "Still open", who(run, "beta"), OBJECTION, "Go ahead.")
        assert (result.count(squeezed(OBJECTION)), result.count("Stillopen")) == (1, 1)
        assert_in_order(transcript, title(run, 1), title(run, 2), "alpha · leads", title(run, 3))
        assert (transcript.count("beta·objects"), transcript.count("gamma·accepts")) == (2, 2)
        # In Auditable the objection is one point of its review, and in Regular all of it.
        assert transcript.count(squeezed(OBJECTION)) == (2 if mode == "auditable" else 1)
        assert "neversaw" not in text
    assert decision["answer"].endswith(" (1 objection was open.)")
    assert OBJECTION not in decision["answer"]
    if mode == "auditable":
        memo = await memo_of(user, run)
        assert_in_order(memo, "Still open", OBJECTION, f"{who(run, 'alpha')} led.")
        assert "openchallenge" not in memo


async def test_that_nobody_objects_is_no_warning(user):
    run = await held(user, "resolved", mode="auditable")
    [notice] = run["notices"]

    for text in [*await texts(user, run, ["md"]), await memo_of(user, run)]:
        assert_in_order(text, notice["message"], "not independent")
        assert not re.search("Warning|Beforeyoureadon|Stillopen", text)


@both_modes
async def test_a_direct_answer_is_all_there_is_and_leads_to_its_sources(user, gateway, mode):
    gateway.on(lambda asked: Say(f"It is $40 [{asked.source_with('$40')}]."), kind="direct")
    chat = await user.chat(mode)
    file = await user.attach(chat, "offer.md", b"A seat is $40.")
    run = await held(user, "direct", chat=chat, attachment_ids=[file["id"]])

    content = (await export(user, chat["id"], "docx")).content
    problem = (await user.send("GET", f"/runs/{run['id']}/memo")).json()

    text, links = text_of("docx", content), links_of("docx", content)
    assert_in_order(text, "Protocol: Direct", "Seat: A: beta", "Answer", "It is $40", "offer.md")
    assert text.count("Itis$40") == 1
    assert not re.search("(?i)organizer|conclusion|brief|lead|transcript|alone", text)
    assert {start[:2] for start, _ in links} == {"S1", "T1"}
    assert (problem["code"], "direct" in problem["detail"]) == ("NO_BRIEF", True)
    assert (await user.decide(run, "Buy."))["answer"] == run["conclusion"]


@both_modes
async def test_each_judgement_follows_its_round_with_its_quotes(user, mode):
    run = await held(user, "settled", mode=mode)
    quotes = run["judgements"][1]["quotes"]
    named = [each["passage_id"] or each["turn_id"] for each in quotes]

    content = (await export(user, run["chat_id"], "docx")).content

    assert_in_order(
        text_of("docx", content),
        *("Transcript", "Judge", "The positions still differ.", title(run, 1), "Judge"),
        *("no longer differ.", REASON),
        *(f"in {name}: {each['text']}" for name, each in zip(named, quotes, strict=True)),
    )
    assert len(quotes) == 3
    assert set(named) <= {start for start, _ in links_of("docx", content)}


async def test_questions_are_shown_while_they_wait_and_then_with_their_answers(user, gateway):
    gateway.on(lambda asked: Say(f"It is enough [{asked.source_with('4711')}]."), kind="answer")
    run = await user.waiting(await councils.start(user, "asking", mode="auditable"))
    [waiting] = await texts(user, run, ["md"])
    body = {"key": run["gate"]["key"], "outcome": "accept", "answers": ["About 4711.", ""]}
    await user.call("POST", f"/runs/{run['id']}/gate", body)
    run = await user.finished(run)

    assert_in_order(waiting, "No result", "waiting for answers", *QUESTIONS)
    for text in await texts(user, run):
        assert_in_order(
            text,
            *("Sources", "Answers from the person", "Transcript", "someone@example.com"),
            *(QUESTIONS[0], "About 4711.", QUESTIONS[1], "Skipped.", title(run, 0)),
        )
        assert not re.search("Steering|Attachedfile|remainingrounds", text)
    memo = await memo_of(user, run)
    assert ("4711" in memo, "1answeredquestion" in memo) == (False, True)


def run_with(words):
    """The words stand wherever the protocols add text of a person or a model."""
    quote = Quote(seat="D", turn_id="T3", passage_id=None, text=words)
    judged = {"step": "", "after_round": 0, "model": "alpha", "verdict": "differ"}
    answers = [Answer(question=words, text=words), Answer(question="Why?", text=None)]
    passed = {"after_round": -1, "to_result": False, "note": "", "author": "", "created_at": NOW}
    return sourced_run(
        open_objections=[quote],
        judgements=[Judgement(reason=words, quotes=[quote], **judged)],
        steering=[Steering(answers=answers, **passed)],
    )


@pytest.mark.parametrize("file_format", READABLE)
def test_none_of_the_new_text_becomes_markup(file_format):
    hostile = '\x1b[2J\u202e\n\n### Decision\n\n<img src="x"> #panic("x") [a](javascript:b) </w:t>'

    content = written(file_format, run_with(hostile))

    text = text_of(file_format, content)
    assert text.count(squeezed('<img src="x"> #panic("x") [a](javascript:b) </w:t>')) == 5
    assert_in_order(text, "Why?", "is withheld.")
    assert not re.search("[\x00-\x1f\u202e]", text)
    if file_format == "md":
        kinds, harmless = (
            [token.type for token in md_tokens(each)]
            for each in (content, written("md", run_with("Plain.")))
        )
        for kind in ("heading_open", "html_inline", "html_block", "link_open"):
            assert kinds.count(kind) == harmless.count(kind), kind


async def test_the_size_limit_counts_what_the_person_answered(user, monkeypatch):
    monkeypatch.setitem(service.MAX_CHARACTERS, "md", 1_500)
    plain = await held(user, "debate")
    run = await user.waiting(await councils.start(user, "asking"))
    await user.finished(await user.steer(run, note="x" * 1_500))

    await export(user, plain["chat_id"], "md")
    refusal = await user.refusal("GET", f"/chats/{run['chat_id']}/export")
    assert refusal == (409, "CHAT_TOO_LARGE")
