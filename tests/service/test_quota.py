import asyncio
import threading
from datetime import timedelta
from ipaddress import ip_network

import pytest

from roundtable.errors import TooMany
from roundtable.quota.addresses import Addresses
from roundtable.storage.columns import now
from tests.scripted.gateway import Fail, Say
from tests.support.site import SEATS, all_have_text

both_databases = pytest.mark.usefixtures("either_database")


async def used(client):
    return (await client.get("/me"))["quota"]["used"]


async def try_run(client, chat=None):
    chat = chat or await client.chat()
    body = {"question": "Which?", "models": SEATS}
    return await client.send("POST", f"/chats/{chat['id']}/runs", body)


@both_databases
async def test_fifty_simultaneous_runs_on_two_servers_never_overspend(gateway, serve):
    release = threading.Event()
    gateway.on(Say("Hm.", hold=release), kind="answer")
    guests = [(await serve()).guest, (await serve()).guest] * 25
    chats = [await guest.chat() for guest in guests]

    responses = await asyncio.gather(*map(try_run, guests, chats))
    assert await used(guests[0]) == 49
    release.set()
    for guest, response in zip(guests, responses, strict=True):
        if response.is_success:
            await guest.events(response.json())

    assert sorted(response.status_code for response in responses) == [202] * 7 + [429] * 43
    assert len(gateway.asked) == 49
    assert (await guests[1].get("/me"))["quota"] == {"limit": 50, "used": 49, "remaining": 1}


@both_databases
async def test_fifty_reservations_race_for_the_last_hits(gateway, serve):
    services = [(await serve()).services, (await serve()).services]
    caller = await services[0].accounts.identify(None, "192.0.2.1")
    await services[0].quotas.reserve(caller, 43)

    racing = (each.quotas.reserve(caller, 7) for each in services * 25)
    outcomes = await asyncio.gather(*racing, return_exceptions=True)

    assert sum(isinstance(outcome, TooMany) for outcome in outcomes) == 49
    assert (await services[1].quotas.of(caller)).used == 50


async def test_calls_under_way_stay_spent_if_the_server_dies(site, gateway, monkeypatch):
    gateway.on(Say("So far", hold=threading.Event()))
    run = await site.guest.once(await site.guest.start(), all_have_text)
    await site.services.worker.live.jobs.get(run["id"]).save()

    monkeypatch.setattr("roundtable.storage.ledger.now", lambda: now() + timedelta(minutes=2))

    assert await used(site.guest) == 3


async def test_a_run_whose_reservation_has_lapsed_spends_no_more(site, gateway, monkeypatch):
    monkeypatch.setattr("roundtable.storage.ledger.HELD_FOR", timedelta(0))

    run = await site.guest.ask()

    assert run["error"]["code"] == "INTERRUPTED"
    assert await used(site.guest) <= 3


async def test_free_retries_are_limited(site, gateway, monkeypatch):
    monkeypatch.setattr("roundtable_schemas.limits.MAX_RETRIES", 2)
    gateway.on(Fail(402), kind="conclusion")
    retry = f"/runs/{(await site.guest.ask())['id']}/retry"
    for _ in range(2):
        await site.guest.events(await site.guest.call("POST", retry))

    assert await site.guest.refusal("POST", retry) == (409, "NOT_RETRYABLE")


@both_databases
async def test_too_few_hits_is_refused_with_the_numbers_even_after_a_restart(gateway, serve):
    await (await serve(ROUNDTABLE_GUEST_HITS=12)).guest.ask()
    site = await serve()

    refused = (await try_run(site.guest)).json()

    assert (refused["status"], refused["code"]) == (429, "GUEST_MESH_QUOTA_EXCEEDED")
    assert (refused["needed_hits"], refused["quota"]) == (
        7,
        {"limit": 12, "used": 7, "remaining": 5},
    )
    assert "needs 7 hits, and you have 5" in refused["detail"]
    assert (await site.guest.ask(models=SEATS[:2]))["status"] == "completed"
    user = await site.sign_in()
    assert (await user.ask())["status"] == "completed"
    assert (await user.get("/me"))["quota"] == {"limit": None, "used": 0, "remaining": None}


@both_databases
@pytest.mark.parametrize(
    ("reply", "where", "spent"),
    [
        (Fail(500), {"model": "gamma"}, 5),
        (Say("Half", finish=None), {"model": "gamma"}, 6),
        (Say("", finish="length"), {"model": "gamma"}, 6),
        (Say("[REFRAIN]"), {"kind": "debate"}, 7),
    ],
    ids=["failed with no output", "failed with output", "only reasoned, unseen", "ended early"],
)
async def test_only_sent_calls_are_spent(site, gateway, reply, where, spent):
    gateway.on(reply, **where)
    gateway.on(Say("[REFRAIN]"), kind="debate")

    run = await site.guest.ask(rounds=5)

    assert await used(site.guest) == run["usage"]["hits"] == spent


@both_databases
@pytest.mark.parametrize("ending", ["POST /runs/{id}/stop", "DELETE /chats/{chat_id}"])
async def test_calls_that_are_stopped_or_deleted_are_spent_and_the_rest_come_back(
    site, gateway, ending
):
    gateway.on(Say("So far", hold=threading.Event()))
    guest = site.guest
    run = await guest.once(await guest.start(), all_have_text)
    assert await used(guest) == 7

    await guest.call(*ending.format(**run).split())
    await site.services.worker.aclose()

    assert await used(guest) == 3


async def test_a_retry_costs_one_hit_and_a_refused_or_repeated_run_none(site, gateway):
    release = threading.Event()
    gateway.on(Fail(402), kind="conclusion", times=2)
    gateway.on(Say("Hm.", hold=release), kind="answer")
    guest, key = site.guest, {"Idempotency-Key": "once"}
    path, body = f"/chats/{(await guest.chat())['id']}/runs", {"question": "Which?"}

    responses = await asyncio.gather(
        *(guest.send("POST", path, body, headers) for headers in (key, key, None, None))
    )
    release.set()
    run = await guest.finished(next(each for each in responses if each.is_success).json())
    assert await used(guest) == 6

    await guest.finished(await guest.call("POST", f"/runs/{run['id']}/retry"))
    assert await used(guest) == 7


@both_databases
async def test_hits_held_by_a_dead_server_come_back_and_a_live_one_renews_them(
    site, gateway, monkeypatch
):
    monkeypatch.setattr("roundtable.storage.ledger.RENEW_EVERY_SECONDS", 0)
    caller = await site.services.accounts.identify(None, "127.0.0.1")
    dead, live = [await site.services.quotas.reserve(caller, 10) for _ in range(2)]
    await dead.settle(2, release=False)

    monkeypatch.setattr("roundtable.storage.ledger.now", lambda: now() + timedelta(minutes=2))
    await live.settle(0, release=False)

    assert await used(site.guest) == 2 + 10


async def test_a_guests_output_is_capped(site, user, gateway):
    await site.guest.ask()
    await user.ask()

    assert [asked.body["max_tokens"] for asked in gateway.asked] == [2_000] * 7 + [8_192] * 7


@both_databases
async def test_a_daily_cap_per_user_outlives_the_account_and_ends_with_the_day(
    gateway, serve, monkeypatch
):
    site = await serve(ROUNDTABLE_USER_HITS_PER_DAY=10)
    user = await site.sign_in()
    await user.ask()
    await user.call("DELETE", "/me")
    user = await site.sign_in()

    refused = await try_run(user)

    assert (refused.json()["code"], await used(user)) == ("DAILY_QUOTA_EXCEEDED", 7)
    assert 0 < int(refused.headers["retry-after"]) <= 86_401
    assert (await try_run(await site.sign_in("other@example.com"))).is_success
    monkeypatch.setattr("roundtable.quota.service.now", lambda: now() + timedelta(days=1))
    assert (await try_run(user)).is_success


@both_databases
async def test_a_daily_cap_for_all_guests(gateway, serve):
    site = await serve(ROUNDTABLE_GUEST_HITS_PER_DAY=15, ROUNDTABLE_TRUSTED_PROXIES="127.0.0.0/8")
    guests = [site.guest_at(f"192.0.2.{number}") for number in range(3)]
    for guest in guests[:2]:
        await guest.ask()

    assert (await try_run(guests[2])).json()["code"] == "GUEST_DAILY_QUOTA_EXCEEDED"
    assert [await used(guest) for guest in guests] == [7, 7, 0]


async def test_guests_can_be_turned_off(gateway, serve):
    site = await serve(ROUNDTABLE_GUESTS="off")
    user = await site.sign_in()
    share = await user.call("PUT", f"/chats/{(await user.ask())['chat_id']}/share")

    assert not (await site.guest.get("/me"))["guests_allowed"]
    assert await site.guest.refusal("POST", "/chats", {"mode": "regular"}) == (
        401,
        "LOGIN_REQUIRED",
    )
    assert await site.guest.get(f"/shares/{share['token']}")


async def test_chat_creation_allows_a_burst_and_then_says_when_to_come_back(user, monkeypatch):
    monkeypatch.setattr("roundtable.quota.rates.NEW_CHATS.multiples", 60)

    responses = [await user.send("POST", "/chats", {"mode": "regular"}) for _ in range(301)]

    assert [response.status_code for response in responses] == [201] * 300 + [429]
    assert responses[-1].json()["code"] == "RATE_LIMITED"
    assert int(responses[-1].headers["retry-after"]) > 0


async def test_a_forwarded_header_from_an_untrusted_peer_is_ignored_with_one_warning(site, caplog):
    await site.guest_at("192.0.2.1").ask()

    assert await used(site.guest_at("192.0.2.2")) == 7
    [warning] = [record.message for record in caplog.records if "Forwarded" in record.message]
    assert "192.0.2" not in warning


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", ["198.51.100.1"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.9, 192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["198.51.100.9", "192.0.2.1, 10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.1:51234"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["::ffff:192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["[2001:db8:1:2:3:4:5:6]:443"], "2001:db8:1:2::/64"),
        ("2001:db8:1:2::9%eth0", [], "2001:db8:1:2::/64"),
        ("10.0.0.1", ["192.0.2.1, unknown"], "10.0.0.1"),
        ("10.0.0.1", ["junk, 192.0.2.1"], "192.0.2.1"),
    ],
)
def test_the_client_is_the_first_untrusted_hop_from_the_right(peer, forwarded, client):
    assert Addresses([ip_network("10.0.0.0/8")]).client(peer, forwarded) == client
