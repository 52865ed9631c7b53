"""Connect OpenRouter."""

from urllib.parse import parse_qs, urlsplit

from roundtable.providers import exchange
from tests.scripted.gateway import Fail

FINISH = "POST", "/key-exchanges/finish"
REFUSED = 400, "KEY_EXCHANGE_REFUSED"


async def returned(operator, openrouter):
    begun = await operator.call("POST", "/key-exchanges")
    return {"attempt": begun["attempt"], "code": openrouter.authorize(begun["url"])}


async def test_the_exchange_leads_to_a_council_and_works_once(openrouter, fresh, operator):
    url = (await operator.call("POST", "/key-exchanges"))["url"]
    assert parse_qs(urlsplit(url).query)["callback_url"] == [f"{fresh.url}/providers/callback"]

    saved = await operator.call(*FINISH, back := await returned(operator, openrouter))

    assert (saved["name"], saved["offered"], saved["problem"]) == ("openrouter", 4, None)
    assert await operator.refusal(*FINISH, back) == REFUSED
    assert (await operator.ask(models=None))["status"] == "completed"


async def test_it_is_tied_to_its_login_its_code_and_its_time(
    openrouter, fresh, operator, monkeypatch
):
    mine, planted = await returned(operator, openrouter), await returned(operator, openrouter)
    monkeypatch.setattr(exchange, "ATTEMPT_SECONDS", -1)

    assert await (await fresh.operator()).refusal(*FINISH, mine) == REFUSED
    assert await operator.refusal(*FINISH, mine | {"code": planted["code"]}) == REFUSED
    assert await operator.refusal(*FINISH, mine | {"attempt": "é"}) == REFUSED
    assert await operator.refusal(*FINISH, await returned(operator, openrouter)) == REFUSED
    assert (await operator.get("/providers"))["items"] == []


async def test_an_issued_key_is_kept_even_if_its_trial_fails(openrouter, operator):
    openrouter.listing = Fail(503)

    saved = await operator.call(*FINISH, await returned(operator, openrouter))

    assert (saved["has_key"], saved["problem"]["code"]) == (True, "PROVIDER_ERROR")


async def test_an_address_that_openrouter_would_not_return_to_is_explained(openrouter, serve):
    operator = await (await serve(ROUNDTABLE_PUBLIC_URL="http://council.test")).operator()

    response = await operator.send("POST", "/key-exchanges")

    assert response.status_code == 400 and "Paste a key" in response.json()["detail"]
