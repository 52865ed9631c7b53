import json
import re

import pytest

from tests.scripted.gateway import Fail, Say, plain_reply
from tests.support.site import SEATS, codes
from tests.support.transcripts import item


def tokens(asked):
    """As a provider whose tokens are shorter than most would count them."""
    return len(json.dumps(asked.body["messages"])) * 10 // 36


def words(token_count):
    return "Some more words here. " * (token_count * 36 // 220)


async def test_the_meter_follows_the_smallest_window_and_the_council(gateway, serve):
    gateway.listing["data"][0]["context_length"] = 64_000
    gateway.listing["data"][3]["context_length"] = 20_000
    user = await (await serve()).sign_in()
    chat = await user.chat("auditable", context_note="Background. " * 100)
    file = await user.attach(chat, "a.txt", b"Some text. " * 300)

    async def meter(query):
        return await user.get(f"/chats/{chat['id']}/context?{query}")

    wide, narrow = await meter("model=beta&model=gamma"), await meter("model=beta&model=delta")
    longer = await meter(f"model=beta&model=gamma&rounds=4&attachment_id={file['id']}")
    new = await user.get("/context?mode=auditable&model=beta&model=gamma")

    assert [wide[key] for key in ("limit_tokens", "compact_at", "reject_at", "limited_by")] == [
        64_000,
        44_800,
        60_800,
        "alpha",
    ]
    assert (narrow["limit_tokens"], narrow["limited_by"]) == (20_000, "delta")
    assert longer["reserved_tokens"] > wide["reserved_tokens"] == new["reserved_tokens"]
    assert longer["attachment_tokens"] == pytest.approx(file["tokens"], abs=30)
    assert wide["history_tokens"] > 300 > new["history_tokens"]
    parts = ("history_tokens", "attachment_tokens", "reserved_tokens")
    assert longer["used_tokens"] == sum(longer[part] for part in parts)
    for query, code in [("model=omega", "UNKNOWN_MODEL"), ("rounds=9", "INVALID_REQUEST")]:
        assert await user.refusal("GET", f"/chats/{chat['id']}/context?{query}") == (422, code)


async def test_reported_usage_calibrates_the_meter_upward_only(user, gateway):
    async def used_when_a_token_is(characters):
        def counting(asked):
            reply = plain_reply(asked)
            reply.usage = {"prompt_tokens": len(asked.prompt) // characters, "completion_tokens": 1}
            return reply

        gateway.on(counting)
        run = await user.ask(words(2_000))
        return (await user.get(f"/chats/{run['chat_id']}/context"))["history_tokens"]

    dense, usual, trimmed = [await used_when_a_token_is(each) for each in (2, 4, 40)]

    assert (dense > 1.3 * usual, trimmed) == (True, usual)


async def test_past_the_limit_nothing_is_called_or_charged(narrow, serve, gateway):
    site = await serve(ROUNDTABLE_USER_HITS_PER_DAY=100)
    user = await site.sign_in()
    chat = await user.chat()
    body = {"question": words(6_600), "models": ["alpha"] * 5, "rounds": 5}

    problem = (await user.send("POST", f"/chats/{chat['id']}/runs", body)).json()

    assert (problem["status"], problem["code"]) == (422, "CONTEXT_LIMIT_EXCEEDED")
    assert (gateway.asked, (await user.get("/me"))["quota"]["used"]) == ([], 0)
    assert (await user.get(f"/chats/{chat['id']}"))["runs"] == []
    rounds = int(re.search(r"with (\d) critique round", problem["detail"])[1])
    assert re.search(r"with [\d,]+ tokens fewer in the question", problem["detail"])
    run = await user.ask(chat=chat, **body | {"rounds": rounds})
    assert run["status"] == "completed"


async def test_a_guests_full_chat_is_refused_and_never_compacted(narrow, site, gateway):
    gateway.on(Say(words(5_000), chunk=50_000), kind="conclusion")
    chat = await site.guest.chat()
    for _ in range(2):
        await site.guest.ask(chat=chat)

    problem = await site.guest.send("POST", f"/chats/{chat['id']}/runs", {"question": "And?"})

    assert "in a new chat" in problem.json()["detail"]
    assert await site.guest.refusal("POST", f"/chats/{chat['id']}/compact") == (
        401,
        "LOGIN_REQUIRED",
    )
    assert not gateway.calls(kind="summary")


@pytest.mark.parametrize("mode", ["regular", "auditable"])
@pytest.mark.parametrize("overrun", [1, 3])
async def test_a_run_that_is_only_just_admitted_fits_to_its_end(
    narrow, serve, gateway, mode, overrun
):
    """Every reply fills its cap, or ignores it; every seat searches; and all JSON needs repair."""

    def wordy(asked):
        text = words(asked.body["max_tokens"] * overrun)
        if asked.may_search:
            return Say(searches=(f"query {len(gateway.asked)}",))
        if asked.kind == "critique" and asked.repair:
            return Say({"points": [], "position": text}, chunk=50_000)
        if asked.kind == "brief":
            claims = [item(["T999"], f"{n}: {text[:500]}") for n in range(len(text) // 550)]
            return Say({"items": [item(["T1"]), *claims]}, chunk=50_000)
        return None if asked.kind in ("check", "standing") else Say(text, chunk=50_000)

    gateway.on(wordy)
    found = [{"url": f"https://a.example/{n}", "content": words(900)} for n in range(5)]
    gateway.search.reply = lambda query: {"results": found}
    user = await (await serve(TAVILY_API_KEY="key", TAVILY_BASE_URL=gateway.url)).sign_in()
    chat = await user.chat(mode)
    meter = await user.get(f"/chats/{chat['id']}/context?rounds=4&web_search=true")
    room = meter["reject_at"] - meter["used_tokens"]
    file = await user.attach(chat, "long.txt", words(int(room * 0.78)).encode())

    run = await user.ask(chat=chat, rounds=4, web_search=True, attachment_ids=[file["id"]])

    assert file["tokens"] > room * 0.9
    assert [turn["status"] for turn in run["turns"]] == ["completed"] * len(SEATS) * 5
    assert run["status"] == "completed"
    assert max(tokens(asked) + asked.body["max_tokens"] for asked in gateway.asked) <= narrow
    for asked in (each for each in gateway.asked if each.kind not in ("check", "standing")):
        shown = (text for id_, text in asked.source_passages.items() if id_.startswith("S1."))
        assert " ".join(shown) == file["text"].strip()
    # In Auditable, an ID before each of these short sentences makes a turn overrun in any case.
    assert ("TURNS_SHORTENED" in codes(run)) == (overrun > 1 or mode == "auditable")


async def test_a_fallback_organizer_is_not_sent_more_than_it_reads(gateway, serve):
    gateway.listing["data"][3]["context_length"] = 4_000
    gateway.on(Fail(402), kind="conclusion", model="alpha")
    user = await (await serve(ROUNDTABLE_ORGANIZER="alpha,delta,epsilon")).sign_in()

    run = await user.ask(words(6_000))

    assert (run["organizer"], gateway.calls(model="delta")) == ("epsilon", [])


async def test_output_caps_scale_with_the_window(gateway, serve):
    gateway.listing["data"][3]["context_length"] = 8_000
    user = await (await serve()).sign_in()

    await user.ask(models=["alpha", "beta"])
    await user.ask(models=["alpha", "delta"])

    wide, narrow = (asked for asked in gateway.calls(kind="answer", model="alpha"))
    assert (wide.body["max_tokens"], narrow.body["max_tokens"] < 1_500) == (8_192, True)
    assert ("Room is short" in wide.prompt, "Room is short" in narrow.prompt) == (False, True)
