"""Looks for stored keys in every reply, log, export and database file."""

import base64
import io
import logging
import re
import zipfile
from pathlib import Path
from typing import get_args

import pypdf
import pytest
from sqlmodel import SQLModel

from roundtable.web.openapi import document
from roundtable_schemas.exports import ExportFormat
from tests.scripted.gateway import Fail, Say

SEARCH_KEY = "s3arch0000000000000000000000key"


def spellings(key):
    """Base64 has three, depending on where in the data the key begins."""
    shifted = (base64.b64encode(key.encode()[shift:])[:-4] for shift in range(3))
    return [key.encode(), key.encode().hex().encode(), key[-12:].encode(), *shifted]


def readable(content):
    if content.startswith(b"%PDF"):
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        return re.sub(r"\s", "", "".join(page.extract_text() for page in pages)).encode()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return content


@pytest.mark.usefixtures("either_database")
async def test_no_stored_key_is_anywhere(lab, openrouter, serve, caplog, request):
    caplog.set_level(logging.DEBUG)
    for name in ("roundtable", "uvicorn", "openai", "httpx2"):
        caplog.set_level(logging.DEBUG, name)
    site = await serve(TAVILY_BASE_URL=lab.url)
    operator, seen = await site.operator(), []

    async def keep(response):
        seen.extend([readable(await response.aread()), str(response.headers).encode()])

    site.http.event_hooks["response"] = [keep]
    await operator.call("PUT", "/providers/lab", lab.body())
    await operator.call("PATCH", "/defaults", {"search_key": SEARCH_KEY})
    begun = await operator.call("POST", "/key-exchanges")
    back = {"attempt": begun["attempt"], "code": openrouter.authorize(begun["url"])}
    await operator.call("POST", "/key-exchanges/finish", back)

    # Services repeat keys in their errors, and people paste them into the wrong field.
    for wrong in ("kind", "base_url", "models", "surplus"):
        await operator.refusal("PUT", "/providers/other", lab.body(**{wrong: lab.key}))
    await operator.refusal("PUT", "/providers/other", lab.body(key=lab.key * 200))
    await operator.refusal("PUT", "/providers/other", lab.body(key=f"{lab.key}!"))
    lab.on(Say(searches=("queues",)), may_search=True, searched=False, kind="answer")
    lab.search.reply = lambda query: (401, {"detail": {"error": f"Bad key {SEARCH_KEY}"}})
    lab.on(Fail(402, {"error": {"message": f"The key {lab.key} is spent."}}), model="gamma")
    seats = ["alpha", "gamma", "openai/gpt-5.5"]
    run = await operator.ask(mode="auditable", models=seats, web_search=True)
    await operator.decide(run, "Agreed.")
    share = await operator.call("PUT", f"/chats/{run['chat_id']}/share")

    ids = {"chat_id": run["chat_id"], "run_id": run["id"], "token": share["token"]}
    for template, methods in document()["paths"].items():
        if "get" in methods and {*re.findall(r"{(\w+)}", template)} <= ids.keys():
            await operator.send("GET", site.url + template.format(**ids))
    for path in [
        *(f"/runs/{run['id']}/calls/{index}" for index in range(len(run["calls"]))),
        *(f"/chats/{run['chat_id']}/export?format={each}" for each in get_args(ExportFormat)),
        *(f"/runs/{run['id']}/memo?format={each}" for each in ("pdf", "docx", "md")),
        f"/runs/{run['id']}/audit?prompts=true",
    ]:
        assert (await operator.send("GET", path)).is_success, path

    async with site.services.database.read(bulky=True) as session:
        tables = SQLModel.metadata.tables.values()
        dump = str([(await session.exec(table.select())).all() for table in tables])
    files = [path for path in Path().rglob("*") if path.is_file()]
    if not site.services.database.is_sqlite:
        files += await request.getfixturevalue("postgres").files_of(site.services.database)
    on_disk = b"".join(path.read_bytes() for path in files)
    places = {
        "replies": b"".join(seen),
        "log": caplog.text.encode(),
        "tables": dump.encode(),
        "files": on_disk,
    }

    assert lab.key in lab.keys_seen and lab.search.keys == {f"Bearer {SEARCH_KEY}"}
    assert b"The key [key] is spent" in places["replies"] and b"provider/lab" in on_disk
    assert [
        (place, key)
        for place, content in places.items()
        for key in (lab.key, openrouter.key, SEARCH_KEY)
        if any(each in content for each in spellings(key))
    ] == []
