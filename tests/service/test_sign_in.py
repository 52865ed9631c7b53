import re
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.scripted.identity_provider import CLIENT_ID, CLIENT_SECRET, rsa_key
from tests.support.site import Client

pytestmark = pytest.mark.usefixtures("gateway")


@pytest.fixture
def as_google(provider, env, monkeypatch):
    monkeypatch.setattr("roundtable.accounts.oidc.GOOGLE_ISSUER", provider.issuer)
    env(GOOGLE_CLIENT_ID=CLIENT_ID, GOOGLE_CLIENT_SECRET=CLIENT_SECRET)


async def begin(site, provider="oidc"):
    return await site.guest.call("POST", "/auth/begin", {"provider": provider})


async def sign_in(site, provider, through="oidc", returned=None, **claims):
    begun = await begin(site, through)
    body = {"attempt": begun["attempt"], **provider.authorize(begun["url"], **claims)}
    return await site.guest.send("POST", "/auth/finish", body | (returned or {}))


async def signed_in(site, provider, **claims):
    return Client(site.http, (await sign_in(site, provider, **claims)).json()["token"])


async def test_without_a_provider_there_is_none_to_offer(site):
    assert (await site.guest.get("/me"))["identity_providers"] == []
    assert await site.guest.refusal("POST", "/auth/begin", {"provider": "oidc"}) == (
        404,
        "NOT_FOUND",
    )


async def test_the_flow_uses_pkce_and_returns_to_the_web_app(provider, serve):
    site = await serve(ROUNDTABLE_PUBLIC_URL="https://app.example.com", ROUNDTABLE_OIDC_NAME="Work")

    asked = dict(parse_qsl(urlsplit((await begin(site))["url"]).query))

    assert (await site.guest.get("/me"))["identity_providers"] == [{"id": "oidc", "name": "Work"}]
    assert asked["redirect_uri"] == "https://app.example.com/signin/callback"
    assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")


@pytest.mark.usefixtures("either_database")
async def test_users_are_keyed_on_issuer_and_subject_never_on_email(provider, serve):
    site = await serve()
    local = await site.sign_in("person@example.com")
    first = await signed_in(site, provider)
    renamed = await signed_in(site, provider, email="new@example.com")
    namesake = await signed_in(site, provider, sub="person-2")

    users = [(await each.get("/me"))["user"] for each in (first, renamed, namesake, local)]

    assert users[0] == users[1] == {"id": users[0]["id"], "email": "new@example.com"}
    assert len({user["id"] for user in users}) == 3


@pytest.mark.usefixtures("either_database")
async def test_a_faulty_answer_is_refused(provider, serve):
    site = await serve()
    faults = [
        {"returned": {"state": "wrong"}},
        {"returned": {"state": "é"}},
        {"returned": {"code": "guessed"}},
        {"returned": {"attempt": "junk"}},
        {"returned": {"attempt": (await begin(site))["attempt"]}},
        {"returned": {"iss": "https://elsewhere.example.com"}},
        {"nonce": "wrong"},
        {"nonce": None},
        {"aud": "another-client"},
        {"aud": "another-client", "azp": CLIENT_ID},
        {"iss": "https://elsewhere.example.com"},
        {"exp": int(time.time()) - 40},
        {"sub": None},
        {"sub": "a\0b"},
        {"algorithm": "none"},
        {"algorithm": "HS256", "key": CLIENT_SECRET},
        {"key": rsa_key("impostor")},
    ]

    for fault in faults:
        response = await sign_in(site, provider, **fault)
        assert (response.status_code, response.json().get("code")) == (403, "SIGN_IN_REFUSED"), (
            fault
        )
    assert (await sign_in(site, provider, returned={"iss": provider.issuer})).is_success


async def test_an_attempt_expires(provider, serve, monkeypatch):
    monkeypatch.setattr("roundtable.accounts.oidc.ATTEMPT_SECONDS", -1)

    assert (await sign_in(await serve(), provider)).status_code == 403


async def test_an_email_that_is_not_in_the_token_comes_from_userinfo(provider, serve):
    site = await serve()

    provider.userinfo = {"sub": "person-1", "email": "from@example.com"}
    assert (await sign_in(site, provider, email=None)).json()["user"]["email"] == "from@example.com"
    provider.userinfo["sub"] = "someone-else"
    assert (await sign_in(site, provider, email=None)).status_code == 403


@pytest.mark.usefixtures("as_google")
async def test_both_spellings_of_googles_issuer_are_one_account(provider, serve):
    site = await serve()

    logins = [
        (await sign_in(site, provider, "google", iss=issuer)).json()
        for issuer in (provider.issuer, "accounts.google.com")
    ]

    assert logins[0]["user"] == logins[1]["user"]
    assert (await sign_in(site, provider, iss="accounts.google.com")).status_code == 403


async def test_a_provider_that_is_down_is_explained(provider, serve):
    provider.down = True

    refusal = await (await serve()).guest.refusal("POST", "/auth/begin", {"provider": "oidc"})

    assert refusal == (503, "IDENTITY_PROVIDER_UNAVAILABLE")


async def test_the_operator_can_restrict_who_signs_in(provider, serve):
    earlier = await signed_in(await serve(), provider, sub="earlier", email="old@other.example")
    site = await serve(ROUNDTABLE_ALLOWED_EMAILS="@Example.com, one@other.example")

    async def welcome(email, verified=True):
        return (await sign_in(site, provider, email=email, email_verified=verified)).is_success

    assert await welcome("Anyone@EXAMPLE.com")
    assert await welcome("one@other.example")
    assert not await welcome("anyone@example.com", verified=False)
    for email in (
        "two@other.example",
        "a@sub.example.com",
        "example.com",
        "a@example.com@x.example",
    ):
        assert not await welcome(email)
    assert await Client(site.http, earlier.token).refusal("GET", "/me") == (401, "INVALID_TOKEN")
    assert (await (await site.sign_in("operator@other.example")).get("/me"))["user"]


async def test_the_operator_can_require_a_verified_email(provider, serve):
    site = await serve(ROUNDTABLE_REQUIRE_VERIFIED_EMAIL="on")

    assert (await sign_in(site, provider)).is_success
    assert (await sign_in(site, provider, email_verified=None)).json()[
        "code"
    ] == "EMAIL_NOT_ALLOWED"


@pytest.mark.usefixtures("as_google")
@pytest.mark.parametrize("through", ["google", "oidc"])
async def test_google_admits_to_a_domain_only_those_of_its_organization(provider, serve, through):
    listed = "@corp.example, @brand.example, @gmail.com, Guest@other.example"
    site = await serve(ROUNDTABLE_ALLOWED_EMAILS=listed)

    async def welcome(email, **claims):
        return (await sign_in(site, provider, through, email=email, **claims)).is_success

    assert await welcome("kim@Corp.example", hd="corp.example")
    assert await welcome("kim@brand.example", hd="corp.example")
    assert await welcome("kim@gmail.com")
    assert await welcome("guest@other.example")
    for organization in (None, "", "other.example", ["corp.example"]):
        assert not await welcome("kim@corp.example", hd=organization)
    assert not await welcome("kim@other.example", hd="corp.example")
    assert not await welcome("kim@corp.example", hd="corp.example", email_verified=False)


@pytest.mark.usefixtures("as_google")
async def test_listing_a_domain_does_not_admit_personal_google_accounts_from_before(
    provider, serve
):
    open_site = await serve()
    personal = await signed_in(open_site, provider)
    member = await signed_in(open_site, provider, sub="person-2", hd="example.com")
    verified_only = await serve(ROUNDTABLE_REQUIRE_VERIFIED_EMAIL="on")
    assert (await sign_in(verified_only, provider, sub="person-3")).is_success

    site = await serve(ROUNDTABLE_ALLOWED_EMAILS="@example.com")

    assert await Client(site.http, personal.token).refusal("GET", "/me") == (401, "INVALID_TOKEN")
    assert (await Client(site.http, member.token).get("/me"))["user"]


async def test_entra_vouches_for_an_email_with_xms_edov(provider, serve):
    site = await serve(ROUNDTABLE_ALLOWED_EMAILS="@example.com")

    async def welcome(said, verified=None):
        return (await sign_in(site, provider, email_verified=verified, xms_edov=said)).is_success

    assert [await welcome(said) for said in (True, "true", "1")] == [True] * 3
    assert [await welcome(said) for said in (None, False, "false", "0")] == [False] * 4
    assert not await welcome(True, verified=False)


async def test_an_issuer_for_all_tenants_is_refused_before_anyone_is_sent_to_it(
    provider, serve, caplog
):
    provider.advertised = {"issuer": f"{provider.issuer}/{{tenantid}}/v2.0"}

    response = await (await serve()).guest.send("POST", "/auth/begin", {"provider": "oidc"})

    assert (response.status_code, response.json()["code"]) == (503, "IDENTITY_PROVIDER_UNAVAILABLE")
    assert "names no tenant" in response.json()["detail"]
    assert re.search("ROUNDTABLE_OIDC_ISSUER .* must name a tenant", caplog.text)


@pytest.mark.usefixtures("either_database")
async def test_signing_out_everywhere_ends_logins_and_leaves_api_tokens(provider, serve):
    site = await serve()
    here, there = await signed_in(site, provider), await signed_in(site, provider)
    stranger = await signed_in(site, provider, sub="person-2")
    script = Client(site.http, (await here.call("POST", "/tokens", {"name": "CI"}))["token"])

    await here.call("POST", "/auth/logout-everywhere")

    works = [(await each.send("GET", "/me")).is_success for each in (here, there, script, stranger)]
    assert works == [False, False, True, True]


async def test_sign_in_is_rate_limited_by_address(serve):
    site = await serve(ROUNDTABLE_TRUSTED_PROXIES="127.0.0.1")
    one, other = site.guest_at("192.0.2.1"), site.guest_at("192.0.2.2")

    statuses = [
        (await one.send("POST", "/auth/link", {"code": "x"})).status_code for _ in range(61)
    ]

    assert statuses == [401] * 60 + [429]
    assert (await other.send("POST", "/auth/link", {"code": "x"})).status_code == 401
