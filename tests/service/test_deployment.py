import pytest

from roundtable.errors import SetupError

pytestmark = pytest.mark.usefixtures("gateway")

APP = "https://app.example.com"


async def test_the_server_answers_only_to_its_own_names(serve):
    site = await serve(ROUNDTABLE_PUBLIC_URL=APP, ROUNDTABLE_ALLOWED_HOSTS="API.example.com")

    async def answers(host, path="/api/v1/me"):
        return (await site.http.get(site.url + path, headers={"Host": host})).is_success

    for host in (
        "localhost:5173",
        "[::1]:80",
        "192.0.2.1",
        "app.example.com",
        "api.example.com:443",
    ):
        assert await answers(host)
    for host in (
        "other.example",
        "localhost.other.example",
        "other.example@localhost",
        "1.2.x",
        "",
    ):
        assert not await answers(host)
    assert not await answers("other.example", "/")


@pytest.mark.parametrize(
    ("origins", "allowed"), [(APP, APP), ("https://other.example", None), (None, None)]
)
async def test_only_listed_origins_may_call_from_a_browser(serve, origins, allowed):
    site = await serve(ROUNDTABLE_CORS_ORIGINS=origins)
    asking = {
        "Access-Control-Request-Method": "PUT",
        "Access-Control-Request-Headers": "authorization,idempotency-key,last-event-id",
    }

    preflight = await site.http.options("/chats", headers={"Origin": APP, **asking})
    refusal = await site.http.get("/chats", headers={"Origin": APP})

    for response in (preflight, refusal):
        assert response.headers.get("access-control-allow-origin") == allowed
        assert "access-control-allow-credentials" not in response.headers


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"ROUNDTABLE_CORS_ORIGINS": "*"}, "ROUNDTABLE_CORS_ORIGINS: must be an http"),
        ({"ROUNDTABLE_CORS_ORIGINS": "https://*.example.com"}, "no path or"),
        ({"ROUNDTABLE_TRUSTED_PROXIES": "nginx"}, "ROUNDTABLE_TRUSTED_PROXIES: 'nginx'"),
        ({"GOOGLE_CLIENT_ID": "an-id"}, "needs both GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET"),
    ],
)
async def test_a_faulty_setting_stops_the_start(serve, variables, message):
    with pytest.raises(SetupError, match=message):
        await serve(**variables)


async def test_a_share_page_is_not_indexed_and_sends_no_referrer(site):
    page = await site.http.get(f"{site.url}/share/any-token")

    assert "noindex" in page.headers["x-robots-tag"]
    assert '<meta name="robots" content="noindex' in page.text
    assert page.headers["referrer-policy"] == "no-referrer"
