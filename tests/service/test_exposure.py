"""What strangers can reach, over every route, and what a stolen database or log would give."""

import asyncio
import json
import logging
import re
import sys

import pytest
from sqlmodel import SQLModel

from roundtable.settings import load_settings
from roundtable.storage.migrations import open_database
from roundtable.web.openapi import document
from tests.scripted.gateway import Fail
from tests.scripted.identity_provider import ACCESS_TOKEN
from tests.support import files
from tests.support.projects import zipped
from tests.support.site import SECRET, Client

pytestmark = pytest.mark.usefixtures("either_database")

# A route that is not named here must refuse a guest. One with an ID must refuse another user too.
OPEN_TO_GUESTS = {
    *("list_models", "get_me", "get_new_context", "create_chat", "get_shared_chat"),
    *("list_roles", "list_templates", "estimate_run", "list_projects"),
    *("begin_sign_in", "finish_sign_in", "sign_in_with_link", "sign_in_with_token"),
}
FOR_OPERATORS = {
    *("list_providers", "put_provider", "delete_provider", "get_defaults", "change_defaults"),
    *("begin_key_exchange", "finish_key_exchange"),
}
SCHEMATHESIS = "import gc; gc.disable(); from schemathesis.cli import schemathesis; schemathesis()"
BODIES = {
    "NewChat": {"mode": "regular"},
    "ChatChanges": {"title": "Taken"},
    "NewRun": {"question": "Taken?"},
    "NewSteering": {"note": "Taken"},
    "NewSnapshot": {"project_id": "x"},
    "NewEstimate": {},
    "GateAnswer": {"key": "questions", "outcome": "accept"},
    "NewPreset": {"name": "Taken"},
    "NewDecision": {"outcome": "reject", "text": "Taken", "result_sha256": "0" * 64},
    "PriorArtQuery": {"question": "The owner's question"},
    "NewApiToken": {"name": "Taken"},
    "NewSignIn": {"provider": "oidc"},
    "NewProvider": {"kind": "compatible"},
    "KeyExchangeReturn": {"attempt": "x", "code": "x"},
    "DefaultsChanges": {"checker": "off"},
    "SignInCode": {"code": "x"},
    "SignInToken": {"token": "x"},
    "SignInReturn": {"attempt": "x", "state": "x", "code": "x"},
}
QUERIES = {"get_lines": "?path=a.py", "list_runs": "?before={run_id}"}


def operations(ids):
    for template, methods in document()["paths"].items():
        for method, operation in methods.items():
            schema = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
            path = template.removeprefix("/api/v1").format(**ids)
            request = method.upper(), path + QUERIES.get(operation["operationId"], "").format(**ids)
            yield (
                operation["operationId"],
                "{" in template,
                (*request, schema and BODIES[schema[1]]),
            )


async def belongings(user, gateway):
    await user.decide(await user.ask("The owner's earlier question"), "The owner's decision")
    gateway.on(Fail(402), kind="conclusion", times=2)
    run = await user.ask("The owner's question")
    scan = files.pdf("The owner's", files.SCAN)
    project = await user.upload_project({"id": run["chat_id"]}, zipped({"a.py": "The owner's"}))
    return {
        "sha256": project.json()["sha256"],
        "chat_id": run["chat_id"],
        "run_id": run["id"],
        "project_id": "x",
        "name": "gateway",
        "index": 0,
        "attachment_id": (await user.attach({"id": run["chat_id"]}, "a.pdf", scan))["id"],
        "number": 1,
        "token_id": (await user.call("POST", "/tokens", {"name": "The owner's token"}))["id"],
        "preset_id": (await user.call("POST", "/presets", {"name": "The owner's preset"}))["id"],
        "token": (await user.call("PUT", f"/chats/{run['chat_id']}/share"))["token"],
    }


async def test_no_route_gives_a_stranger_the_owners_things(site, user, gateway):
    ids = await belongings(user, gateway)
    before = await user.get("/me/export")
    walked = set()

    for name, takes_an_id, request in operations(ids):
        other = await site.sign_in("other@example.com")
        as_guest, as_other = await site.guest.send(*request), await other.send(*request)
        walked.add(name)
        if name in FOR_OPERATORS:
            assert (as_guest.status_code, as_other.status_code) == (401, 403), name
        elif name not in OPEN_TO_GUESTS:
            assert as_guest.json()["code"] in ("LOGIN_REQUIRED", "NOT_FOUND"), name
            assert as_other.status_code == 404 if takes_an_id else as_other.is_success, name
        if name != "get_shared_chat":
            assert "The owner's" not in as_guest.text + as_other.text, name

    assert walked > OPEN_TO_GUESTS | FOR_OPERATORS
    assert await user.get("/me/export") == before


async def test_a_dump_and_the_log_hold_no_token_address_guest_text_or_snapshot(
    gateway, provider, serve, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG, "roundtable")
    caplog.set_level(logging.DEBUG, "uvicorn")
    site = await serve(ROUNDTABLE_TRUSTED_PROXIES="127.0.0.1", ROUNDTABLE_SECRET_KEY=SECRET)
    guest = site.guest_at("203.0.113.77")
    guests_run = await guest.ask("Guest text", chat=await guest.chat(context_note="Guest note"))
    begun = await guest.call("POST", "/auth/begin", {"provider": "oidc"})
    returned = {"attempt": begun["attempt"], **provider.authorize(begun["url"])}
    user = Client(site.http, (await guest.call("POST", "/auth/finish", returned))["token"])
    api_token = (await user.call("POST", "/tokens", {"name": "CI"}))["token"]
    accounts = site.services.accounts
    link_code = await accounts.logins.issue_link_code(await accounts.local_caller("a@example.com"))
    chat = f"/chats/{(await user.ask('A saved question'))['chat_id']}"
    await user.call("PATCH", chat, {"title": "Only in the snapshot"})
    share = await user.call("PUT", f"{chat}/share")
    await user.call("PATCH", chat, {"title": "Renamed"})
    assert (await guest.get(f"/shares/{share['token']}"))["title"] == "Only in the snapshot"

    async with open_database(load_settings()) as database, database.read() as session:
        tables = SQLModel.metadata.tables.values()
        dump = str([(await session.exec(table.select())).all() for table in tables])

    assert "A saved question" in dump
    secrets = [
        *(user.token.rpartition(".")[2], api_token.rpartition(".")[2], link_code, share["token"]),
        *(ACCESS_TOKEN, returned["code"], SECRET, "203.0.113", "Only in the snapshot"),
        *("Guest text", "Guest note", guests_run["chat_id"]),
    ]
    assert [secret for secret in secrets if secret in dump + caplog.text] == []


@pytest.mark.slow
async def test_generated_requests_get_no_server_error(site, user, gateway, tmp_path):
    ids = await belongings(user, gateway)
    known = "\n".join(f'"path.{name}" = {json.dumps(value)}' for name, value in ids.items())
    # These would end the login, or remove what the other requests work on.
    last = {"log_out", "log_out_everywhere", "delete_account", "delete_chat", "revoke_share"}

    async def fuzz(parameters, *options):
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{parameters}")
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", SCHEMATHESIS),
            *("run", f"{site.url}/schema/openapi.json", "--url", site.url, *options),
            *("--checks", "not_a_server_error,response_schema_conformance"),
            *("--phases", "fuzzing", "--seed", "1", "--max-examples", "12"),
            *("--generation-database", "none"),
            *("--suppress-health-check", "too_slow", "--request-timeout", "60"),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        report = (await process.communicate())[0].decode()
        assert process.returncode == 0, report
        assert int(re.search(r"(\d+) generated", report)[1]) > 50

    skipping = [word for name in last for word in ("--exclude-operation-id", name)]
    await fuzz(known, "--header", f"Authorization: Bearer {user.token}", *skipping)
    # A guest's requests go to memory, whichever the database is.
    if site.services.database.is_sqlite:
        await fuzz("")
