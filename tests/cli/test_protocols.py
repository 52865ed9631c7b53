"""What `ask` shows of each protocol, while it runs and at its end."""

import json
import re

import pytest

from tests.exports.samples import assert_in_order, squeezed
from tests.scripted.gateway import Fail, Say, ruled

REGULAR = "--mode", "regular"


def says(output, *phrases):
    assert_in_order(squeezed(output), *phrases)


def objection(asked):
    target = asked.passage_with("Use PostgreSQL.")
    text = "Nobody can run it." if "Test a restore first." in asked.prompt else "It is untested."
    point = {"stance": "challenge", "target": target, "text": text}
    return Say({"refrain": False, "points": [point], "position": "Use SQLite.", "moved_by": []})


def test_consult_names_who_led_and_gives_the_final_answer_once(roundtable, gateway):
    gateway.on(Fail(402), kind="proposal", model="alpha")

    result = roundtable("ask", "Which?", "--protocol", "consult", *REGULAR)

    assert (result.exit_code, result.stdout.count("Test a restore first.")) == (0, 1)
    says(result.stderr, "Seat A (alpha) leads.", "alpha failed", "(beta) takes over the lead.")
    says(
        result.stdout,
        *("took over the lead", "Conclusion: beta, final answer (T4)"),
        "Led by Seat A (alpha), then Seat B (beta).",
    )
    assert not re.search("alone|writes", result.stderr)


def test_a_brief_of_consult_says_who_had_seen_what(roundtable, gateway):
    report = roundtable("ask", "Which?", "--protocol", "consult").stdout

    says(report, "(alpha, proposal)", "Tally:", "not independent", "never saw")


@pytest.mark.parametrize(
    ("mode", "reply"), [("auditable", objection), ("regular", Say("OBJECT\n\nNobody can run it."))]
)
def test_resolve_lists_what_is_still_open_once(roundtable, gateway, mode, reply):
    gateway.on(reply, kind="review", model="gamma")

    result = roundtable("ask", "Which?", "--protocol", "resolve", "--rounds", "2", "--mode", mode)

    assert (result.exit_code, result.stdout.count("Nobody can run it.")) == (0, 1)
    says(result.stdout, "still open after review 2", "Still open", "Nobody can run it.")
    says(result.stderr, "Review 1 of 2", "gamma objects", "Revision 1", "Review 2 of 2")
    assert result.stderr.count("beta accepts") == 2


@pytest.mark.parametrize("mode", ["auditable", "regular"])
def test_resolve_that_ends_early_is_good_news(roundtable, gateway, mode):
    result = roundtable("ask", "Which?", "--protocol", "resolve", "--mode", mode)

    assert "✓ No objection was left after review 1 of 3." in result.stdout
    assert "skipped" not in result.stderr


def test_a_debate_says_what_the_judge_found_and_why_it_stopped(roundtable, gateway):
    gateway.on(lambda asked: ruled(asked, "settled"), kind="judge")
    gateway.on(lambda asked: ruled(asked, "differ"), kind="judge", times=1)

    result = roundtable("ask", "Which?", "--until-settled", "--rounds", "3")

    says(result.stderr, "still differ", "Critique round 1 of 3", "no longer differ")
    says(result.stdout, "Why the debate stopped", "The judge says settled.", "Seat A")
    assert "skipped" not in result.stderr


def test_a_direct_answer_needs_one_model_and_has_no_brief(roundtable, gateway):
    direct = "ask", "Which?", "--protocol", "direct", "--model", "delta"

    answered = roundtable(*direct)
    gateway.on(Fail(402))
    failed = roundtable(*direct)

    assert (answered.exit_code, failed.exit_code) == (0, 1)
    says(answered.stdout, "Conclusion: delta", "Use PostgreSQL.", "1 seat · 1 hit ·")
    says(failed.stdout, "No result", "no credit")


@pytest.mark.usefixtures("here_or_hosted")
async def test_a_question_to_one_seat_leaves_the_chats_council_as_it_was(ask):
    async def run_of(*arguments):
        return json.loads((await ask("Which?", "--json", *arguments)).stdout)

    def in_order(run):
        models = {seat["label"]: seat["model"] for seat in run["seats"]}
        return [models[label] for label in run["leads"]]

    council = ["epsilon", "beta", "delta", "alpha"]
    first = await run_of("--protocol", "consult", *(f"--model={each}" for each in council))
    chat, turn = ("--chat", first["chat_id"]), first["turns"][2]
    about = await run_of(*chat, "--about-turn", turn["id"])
    again = await run_of(*chat, "--protocol", "direct")
    consult = await run_of(*chat, "--protocol", "consult")
    plain = await run_of(*chat)
    unknown = await ask("Which?", *chat, "--about-turn", "T99")

    assert [each["model"] for each in about["turns"] + again["turns"]] == [turn["model"]] * 2
    assert in_order(consult) == council
    assert (plain["protocol"], len(plain["seats"])) == ("debate", 4)
    assert (unknown.exit_code, "about_turn" in unknown.stderr) == (2, True)
