import re

import pytest


@pytest.mark.parametrize("path", ["/", "/signin", "/some/page", "/schema"])
async def test_a_page_loads_only_this_servers_files(site, path):
    page = await site.http.get(site.url + path)

    assert page.headers["content-type"].startswith("text/html")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    sources = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert any(source.endswith(".js") for source in sources)
    for source in sources:
        assert re.match(r"/\w", source)
        file = await site.http.get(site.url + source)
        assert file.is_success
        assert "html" not in file.headers["content-type"]


async def test_nothing_outside_the_web_app_is_served(site):
    index = (await site.http.get(site.url)).text

    for path in ("/..%2Fapp.py", "/%2e%2e/app.py", "/%00", "/" + "x" * 5_000):
        assert (await site.http.get(site.url + path)).text == index
    assert (await site.http.get(f"{site.url}/assets/gone.js")).status_code == 404


async def test_the_openapi_document_is_whole(site):
    response = await site.http.get(f"{site.url}/schema/openapi.json")
    document = response.json()

    assert "/api/v1/runs/{run_id}/events" in document["paths"]
    named = set(re.findall(r"#/components/schemas/(\w+)", response.text))
    assert named == set(document["components"]["schemas"])


async def test_healthz(site):
    assert (await site.http.get(f"{site.url}/healthz")).json() == {"status": "ok"}
