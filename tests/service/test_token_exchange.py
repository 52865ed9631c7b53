"""Signing a browser in with an API token."""

from datetime import timedelta

import jwt
import pytest

from tests.support.site import Client

pytestmark = pytest.mark.usefixtures("gateway")

REFUSED = (401, "INVALID_TOKEN")


async def exchanged(site, client, **fields):
    login = await site.guest.call("POST", "/auth/token", {"token": client.token, **fields})
    return Client(site.http, login["token"])


async def working(*clients):
    return [(await client.send("GET", "/me")).is_success for client in clients]


def claims(client):
    return jwt.decode(client.token, options={"verify_signature": False})


@pytest.mark.usefixtures("either_database")
async def test_signing_out_ends_exchanged_logins_and_leaves_the_api_token(serve):
    site = await serve()
    script = await site.sign_in()
    first, second, third = [await exchanged(site, script) for _ in range(3)]
    assert (await first.get("/me"))["user"] == (await script.get("/me"))["user"]

    await first.call("POST", "/auth/logout")
    assert await working(first, second, third, script) == [False, True, True, True]

    await second.call("POST", "/auth/logout-everywhere")
    assert await working(second, third, script) == [False, False, True]
    assert [token["name"] for token in (await script.get("/tokens"))["items"]] == ["test"]


@pytest.mark.usefixtures("either_database")
@pytest.mark.parametrize("by_signing_out", [False, True])
async def test_revoking_an_api_token_ends_the_logins_that_came_from_it(serve, by_signing_out):
    site = await serve()
    leaked, other = await site.sign_in(), await site.sign_in()
    token_id = claims(leaked)["jti"]
    login, unrelated = await exchanged(site, leaked), await exchanged(site, other)
    passed_on = await exchanged(site, login)

    if by_signing_out:
        await leaked.call("POST", "/auth/logout")
    else:
        await other.call("DELETE", f"/tokens/{token_id}")

    assert await working(leaked, login, passed_on) == [False] * 3
    assert await working(other, unrelated) == [True] * 2


@pytest.mark.usefixtures("either_database")
async def test_a_remembered_token_does_not_outlast_signing_out_everywhere(serve):
    site = await serve()
    old = await site.sign_in()
    for _ in range(2):
        await (await exchanged(site, old)).call("POST", "/auth/logout-everywhere")
    pasted_again = await exchanged(site, old)

    body = {"token": old.token, "remembered": True}
    assert await site.guest.refusal("POST", "/auth/token", body) == REFUSED
    newer = await exchanged(site, await site.sign_in(), remembered=True)
    assert await working(old, pasted_again, newer) == [True] * 3


async def test_exchanging_a_login_does_not_prolong_it(site, user, monkeypatch):
    login = await exchanged(site, user)
    monkeypatch.setattr("roundtable.accounts.logins.LOGIN_LIFETIME", timedelta(days=300))

    assert claims(await exchanged(site, login))["exp"] == claims(login)["exp"]


async def test_only_a_good_token_is_exchanged(site, user):
    await user.call("POST", "/auth/logout")

    for token in (user.token, "junk", "", "é.\ud800.\0"):
        assert await site.guest.refusal("POST", "/auth/token", {"token": token}) == REFUSED
