import threading
from datetime import timedelta

import jwt
import pytest

from roundtable.errors import SetupError
from tests.scripted.gateway import Say
from tests.support.site import SECRET, Client


async def test_a_guest_gets_regular_only(site):
    guest = site.guest
    chat = f"/chats/{(await guest.chat())['id']}"
    runs = f"{chat}/runs"

    assert (await guest.get("/me"))["user"] is None
    for request in [
        ("POST", "/chats", {"mode": "auditable"}),
        ("POST", runs, {"question": "Hi", "web_search": True}),
        ("POST", runs, {"question": "Hi", "attachment_ids": ["a"]}),
        ("POST", f"{chat}/attachments"),
        ("POST", f"{chat}/compact"),
        ("PUT", f"{chat}/share"),
        ("GET", "/chats"),
        ("POST", "/auth/logout"),
    ]:
        assert await guest.refusal(*request) == (401, "LOGIN_REQUIRED")


async def test_a_bad_or_revoked_token_is_never_a_guest(site, user):
    claims = jwt.decode(user.token, options={"verify_signature": False})
    forged = [jwt.encode(claims, SECRET), jwt.encode(claims, None, "none"), "junk"]
    second_login = await site.sign_in()
    assert (await user.get("/me"))["user"]["email"] == "someone@example.com"

    for token in forged:
        assert await Client(site.http, token).refusal("GET", "/me") == (401, "INVALID_TOKEN")
    await user.call("POST", "/auth/logout")

    assert await user.refusal("POST", "/chats", {"mode": "regular"}) == (401, "INVALID_TOKEN")
    assert await user.refusal("GET", "/models") == (401, "INVALID_TOKEN")
    assert (await second_login.get("/me"))["user"]["id"] == claims["sub"]


@pytest.mark.usefixtures("either_database")
async def test_a_sign_in_code_works_once_and_expires(gateway, serve, monkeypatch):
    site = await serve()
    accounts = site.services.accounts
    owner = await accounts.local_caller("Owner@Example.com")
    code = await accounts.logins.issue_link_code(owner)
    monkeypatch.setattr("roundtable.accounts.logins.CODE_LIFETIME", timedelta(seconds=-1))
    expired = await accounts.logins.issue_link_code(owner)

    login = await site.guest.call("POST", "/auth/link", {"code": code})

    me = await Client(site.http, login["token"]).get("/me")
    assert me["user"] == login["user"] == {"id": owner.user.id, "email": "owner@example.com"}
    for spent in (code, expired, "guess"):
        refusal = await site.guest.refusal("POST", "/auth/link", {"code": spent})
        assert refusal == (401, "INVALID_SIGN_IN_CODE")


@pytest.mark.usefixtures("either_database")
async def test_changing_the_secret_keeps_logins_links_and_quotas(gateway, serve):
    site = await serve(ROUNDTABLE_SECRET_KEY=SECRET)
    user = await site.sign_in()
    sharing = f"/chats/{(await user.ask())['chat_id']}/share"
    share = await user.call("PUT", sharing)
    await site.guest.ask()

    with pytest.raises(SetupError, match="ROUNDTABLE_OLD_SECRET_KEY"):
        await serve(ROUNDTABLE_SECRET_KEY=SECRET[::-1])
    await serve(ROUNDTABLE_OLD_SECRET_KEY=SECRET)
    site = await serve(ROUNDTABLE_OLD_SECRET_KEY=None)

    assert (await Client(site.http, user.token).get(sharing))["share"]["token"] == share["token"]
    assert (await site.guest.get(f"/shares/{share['token']}"))["runs"]
    assert (await site.guest.get("/me"))["quota"]["used"] == 7


@pytest.mark.parametrize(
    ("limit", "value", "kept"),
    [
        ("MAX_GUEST_CHATS", 3, [True, False, True, True]),
        ("GUEST_CHAT_LIFETIME", timedelta(0), [True, False, False, True]),
    ],
)
async def test_guest_memory_drops_the_oldest_idle_chats(
    site, gateway, monkeypatch, limit, value, kept
):
    gateway.on(Say("Hm.", hold=threading.Event()))
    running = await site.guest.start()
    monkeypatch.setattr(f"roundtable.chats.service.{limit}", value)

    ids = [running["chat_id"]] + [(await site.guest.chat())["id"] for _ in range(3)]

    assert [(await site.guest.send("GET", f"/chats/{id_}")).is_success for id_ in ids] == kept


async def test_guest_memory_is_bounded_in_bytes(site, monkeypatch):
    # The empty tables take part of this, and more with each that is added.
    monkeypatch.setattr("roundtable.chats.service.MAX_GUEST_BYTES", 640_000)

    ids = [(await site.guest.chat(context_note="😀" * 8_000))["id"] for _ in range(24)]

    kept = [(await site.guest.send("GET", f"/chats/{id_}")).is_success for id_ in ids]
    assert kept == sorted(kept)
    assert 2 <= sum(kept) <= 640_000 // 32_000 + 1


async def test_empty_guest_chats_go_before_ones_with_a_run(site, monkeypatch):
    monkeypatch.setattr("roundtable.chats.service.MAX_GUEST_CHATS", 3)
    monkeypatch.setattr("roundtable.storage.chats.TIME_TO_ASK", timedelta(0))
    run = await site.guest.ask()

    for _ in range(5):
        await site.guest.chat()

    assert await site.guest.now(run) == run
