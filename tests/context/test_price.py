"""The estimate and the cap, through the real server."""

import pytest

from tests.scripted.gateway import MODELS, Fail, Say, plain_reply
from tests.support.site import SEATS, codes

PRICES = {"prompt_usd_per_1m": 3, "completion_usd_per_1m": 15}
COUNCIL = {"question": "Which database?", "models": SEATS}


@pytest.fixture(autouse=True)
def priced(gateway):
    """`delta` reasons, and `epsilon` has no price."""
    rows = {id_: {"id": id_, "context_length": 200_000, "pricing": PRICES} for id_ in MODELS}
    rows["delta"]["reasoning"] = {"mandatory": True}
    del rows["epsilon"]["pricing"]
    gateway.listing = {"data": [*rows.values()]}


def at_full_length(asked):
    """Billed for every token that it was allowed."""
    reply, cap = plain_reply(asked), asked.body["max_tokens"]
    reply.usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": cap}
    return reply


async def estimate(user, **body):
    return await user.call("POST", "/estimate", COUNCIL | body)


async def test_a_large_file_and_the_history_are_in_the_price(user, gateway):
    chat = await user.chat("auditable")
    text = "The depot shipped more crates to the northern region than was planned.\n" * 4_000
    file = await user.attach(chat, "report.txt", text.encode())
    asked = {"attachment_ids": [file["id"]]}

    bare, told = (
        await estimate(user, mode="auditable"),
        await estimate(user, chat_id=chat["id"], **asked),
    )
    assert gateway.asked == []
    run = await user.ask(chat=chat, **asked)

    cost, range_ = run["usage"]["cost_usd"], told["cost_usd"]
    assert bare["cost_usd"]["likely"] * 2 < range_["low"] <= cost <= range_["high"]
    assert cost / 2 < range_["likely"] < cost * 2
    assert told["hits"] == run["usage"]["hits"] == 8
    assert (await estimate(user, chat_id=chat["id"]))["cost_usd"]["low"] > range_["low"]


@pytest.mark.parametrize(
    "more",
    [
        {"roles": ["architect", "security", "tester"]},
        {"web_search": True},
        {"models": ["alpha", "beta", "delta"]},
        {"mode": "auditable"},
        {"until_settled": True},
        {"may_ask": True},
        {"rounds": 2},
    ],
)
async def test_whatever_adds_work_adds_to_the_estimate(gateway, serve, more):
    user = await (await serve(TAVILY_API_KEY="tvly-test", TAVILY_BASE_URL=gateway.url)).sign_in()

    plain, larger = await estimate(user), await estimate(user, **more)

    assert larger["cost_usd"]["high"] > plain["cost_usd"]["high"]


async def test_the_ring_and_admission_go_by_the_estimate(serve):
    site = await serve(ROUNDTABLE_GUEST_HITS=18)
    user = await site.sign_in()
    meter = await user.get("/context", params={"model": SEATS})
    assert (await estimate(user, question=""))["context"] == meter

    body = {"protocol": "resolve", "rounds": 5, "may_ask": True}
    path = f"/chats/{(await site.guest.chat())['id']}/runs"
    refused = (await site.guest.send("POST", path, COUNCIL | body)).json()
    assert refused["needed_hits"] == (await estimate(site.guest, **body))["hits"] == 19


async def test_nobody_estimates_in_anothers_chat(site, user):
    body = {"chat_id": (await user.chat())["id"]}

    for stranger in (site.guest, await site.sign_in("other@example.com")):
        assert await stranger.refusal("POST", "/estimate", body) == (404, "NOT_FOUND")


async def test_a_model_with_no_price_is_named_and_takes_no_cap(user, gateway):
    body = COUNCIL | {"models": ["alpha", "epsilon"], "max_cost_usd": 5}

    told = await estimate(user, **body)
    refused = await user.send("POST", f"/chats/{(await user.chat())['id']}/runs", body)

    assert (told["cost_usd"], told["least_cap_usd"], told["unpriced"]) == (None, None, ["epsilon"])
    assert (refused.json()["code"], "epsilon" in refused.json()["detail"]) == (
        "UNPRICED_MODEL",
        True,
    )
    assert gateway.asked == []


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_the_least_cap_buys_the_first_answers_and_the_result(user, gateway, mode):
    gateway.on(at_full_length)
    body = {"rounds": 3, "models": ["alpha", "beta", "delta"]}
    least = (await estimate(user, mode=mode, **body))["least_cap_usd"]
    path = f"/chats/{(await user.chat(mode))['id']}/runs"

    too_low = COUNCIL | body | {"max_cost_usd": least - 0.0001}
    assert await user.refusal("POST", path, too_low) == (422, "COST_CAP_TOO_LOW")
    assert gateway.asked == []
    run = await user.ask(mode=mode, max_cost_usd=least, **body)

    assert (run["status"], codes(run)) == ("completed", ["COST_CAP_REACHED"])
    assert "skipped critique round 1 and any later round" in run["notices"][0]["message"]
    assert least / 2 < run["usage"]["cost_usd"] <= least
    assert [each["state"] for each in run["stages"]][:5] == ["done", *["skipped"] * 3, "done"]
    assert "Keep each reply under about" in gateway.asked[0].prompt
    if mode == "auditable":
        assert run["brief"]["standing_by"] == "checker"


async def test_a_generous_cap_changes_no_call(user, gateway):
    await user.ask()
    uncapped = [asked.body for asked in gateway.asked]

    run = await user.ask(max_cost_usd=100)

    assert (codes(run), len(gateway.asked)) == ([], 14)
    assert all(asked.body in uncapped for asked in gateway.asked)


async def test_calls_without_usage_count_against_the_cap(user, gateway):
    gateway.on(Say("A long answer. " * 100, usage=None))
    least = (await estimate(user, rounds=5))["least_cap_usd"]

    run = await user.ask(rounds=5, max_cost_usd=least * 2)

    assert (run["status"], codes(run)) == ("completed", ["COST_CAP_REACHED"])
    assert 0 < sum(call["assumed_usd"] for call in run["calls"]) <= least * 2


async def test_a_cap_pays_for_no_second_try_at_reasoning_and_no_unpriced_fallback(gateway, serve):
    user = await (await serve(ROUNDTABLE_ORGANIZER="alpha,epsilon")).sign_in()
    gateway.on(Say(reasoning="Hmm.", finish="length"), model="delta")
    gateway.on(Fail(402), kind="conclusion")
    body = {"models": ["alpha", "beta", "delta"]}

    run = await user.ask(max_cost_usd=(await estimate(user, **body))["least_cap_usd"], **body)

    assert (len(gateway.calls(model="delta")), gateway.calls(model="epsilon")) == (1, [])
    assert "epsilon was not called" in run["error"]["message"]


async def test_a_second_try_at_reasoning_gets_what_the_cap_has_left(user, gateway):
    gateway.on(at_full_length)
    usage = {"prompt_tokens": 500, "completion_tokens": 8_192}
    gateway.on(Say(reasoning="Hmm.", finish="length", usage=usage), times=1)

    run = await user.ask(protocol="direct", max_cost_usd=0.5)

    first, second = (asked.body["max_tokens"] for asked in gateway.asked)
    assert (run["status"], first < second) == ("completed", True)
    assert 0.45 < run["usage"]["cost_usd"] <= 0.5


async def test_a_free_judge_adds_nothing_to_the_seats_price(gateway, serve):
    gateway.listing["data"][-1]["pricing"] = dict.fromkeys(PRICES, 0)
    user = await (await serve(ROUNDTABLE_ORGANIZER="epsilon")).sign_in()

    plain, judged = [await estimate(user, rounds=3, until_settled=on) for on in (False, True)]

    assert (judged["cost_usd"], judged["hits"]) == (plain["cost_usd"], plain["hits"] + 3)


async def test_no_judge_is_paid_for_a_round_that_the_cap_cannot_buy(user, gateway):
    body = {"rounds": 2, "until_settled": True}
    least = (await estimate(user, **body))["least_cap_usd"]

    run = await user.ask(max_cost_usd=least, **body)

    assert (run["skipped"][:2], gateway.calls(kind="judge")) == (["judge-0", "round-1-A"], [])
