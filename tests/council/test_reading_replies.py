"""What a reply's own marks mean: the tags around its thinking, and the marker of a refrain."""

import pytest

from roundtable.council.refrain import contribution, safe_to_show
from roundtable.thinking import split_thinking
from tests.scripted.gateway import Say
from tests.support.site import turn_of

CORRECTION = "B is wrong: it came in 9.5, not 12. Otherwise nothing to add."


@pytest.mark.parametrize(
    "answer",
    [
        "Keep the rest. What it lacks is **</think>**, so write that.",
        "Close the block with </think>\nand go on.",
        "The last line is:\n\n    </think>\n\nNothing follows it.",
        "It prints:\n```\n</think>\n```\nThen it stops.",
        'It sends "</think>" last.',
        "Write (</think>) there.",
        "The closing tag: </think>",
        '{"points": [{"text": "It ends.</think>Here"}]}',
    ],
)
def test_an_answer_that_mentions_the_tag_is_whole(answer):
    assert split_thinking(answer) == ("", answer)
    assert split_thinking(f"<think>Hm.</think>{answer}") == ("Hm.", answer)


@pytest.mark.parametrize(
    "thinking",
    [
        "They ask about `</think>` here. Be brief.",
        "They ask what the </think> tag does. Be brief.",
        'So "</think>" is meant. Be brief.',
        "An example:\n```\n</think>\n```\nBe brief.",
    ],
)
def test_a_tag_that_is_mentioned_in_the_thinking_does_not_end_it(thinking):
    assert split_thinking(f"<think>{thinking}</think>It ends it.") == (thinking, "It ends it.")


@pytest.mark.parametrize(
    "form",
    ["<thought>{}</thought>", "<thinking>{}</thinking>", "[THINK]{}[/THINK]", "◁think▷{}◁/think▷"],
)
def test_no_part_of_a_streaming_thought_is_taken_for_the_answer(form):
    reply = form.format("Weigh both.") + "Use SQL."

    assert split_thinking(reply) == ("Weigh both.", "Use SQL.")
    assert all("Use SQL.".startswith(split_thinking(reply[:end])[1]) for end in range(len(reply)))


@pytest.mark.parametrize("thinking", ["\nCompare them.\n", "Compare them.", "Compare them. "])
def test_an_answer_may_begin_with_a_space_and_a_small_letter(thinking):
    assert split_thinking(f"<think>{thinking}</think> pgvector fits.")[1] == " pgvector fits."


async def test_an_answer_may_open_with_the_name_of_a_tag(user, gateway):
    answer = "<thinking> tags tell a model where to reason."
    gateway.on(Say(answer), kind="answer")

    turn = turn_of(await user.ask(), "alpha")

    assert (turn["text"], turn["reasoning"]) == (answer, "")
    assert split_thinking(answer)[1] == split_thinking("<think>Hm", whole=True)[1] == ""


async def test_thinking_reaches_no_other_seat_and_no_brief(user, gateway):
    reply = "<thought>PRIVATE: is `</thought>` a tag? PRIVATE.</thought>Use PostgreSQL."
    gateway.on(Say(reply, chunk=5), kind="answer")

    run = await user.ask(mode="auditable")

    assert turn_of(run, "alpha")["text"] == run["brief"]["items"][0]["text"] == "Use PostgreSQL."
    assert not [asked for asked in gateway.asked if "PRIVATE" in asked.prompt]


@pytest.mark.parametrize(
    "point", [CORRECTION, "No.", "B is right.", "I retract my figure.", "9.5, not 12.", "B错了。"]
)
def test_a_point_beside_the_marker_is_kept(point):
    assert contribution(f"{point} [REFRAIN]") == contribution(f"[REFRAIN] {point}") == point


@pytest.mark.parametrize(
    "courtesy", ["Nothing to add.", "My position stands. Thanks!", "Je n'ai rien à ajouter."]
)
def test_a_courtesy_beside_the_marker_is_a_refrain_that_never_shows(courtesy):
    reply = f"[REFRAIN] {courtesy}"

    assert contribution(reply) == contribution(f"{courtesy} [REFRAIN]") == ""
    assert not any(safe_to_show(reply[:end], may_refrain=True) for end in range(len(reply)))


async def test_a_correction_before_the_marker_is_a_turn_that_the_organizer_reads(user, gateway):
    gateway.on(Say(f"{CORRECTION} [REFRAIN]"), kind="debate", model="alpha")

    turn = turn_of(await user.ask(), "alpha", 1)

    assert (turn["status"], turn["text"]) == ("completed", CORRECTION)
    assert CORRECTION in gateway.calls(kind="conclusion")[0].prompt
