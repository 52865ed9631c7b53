"""Bad input gets a problem document that names the field and the limit, and costs no call."""

import asyncio
import threading

import pytest

from roundtable.web.openapi import document
from roundtable_schemas import limits
from tests.scripted.gateway import Say
from tests.support.site import SEATS

GOOD = {"question": "Which?", "models": SEATS, "rounds": 1}


def problem(response, status, code):
    assert response.headers["content-type"].startswith("application/problem+json")
    body = response.json()
    assert (response.status_code, body["status"], body["code"]) == (status, status, code)
    assert body["title"] and body["detail"]
    return body


async def post_run(client, body, chat=None, **options):
    chat = chat or await client.chat()
    return await client.send("POST", f"/chats/{chat['id']}/runs", body, **options)


@pytest.mark.parametrize(
    ("change", "code", "field", "limit"),
    [
        ({"models": ["alpha", "alhpa"]}, "UNKNOWN_MODEL", "models", None),
        ({"models": ["alpha"]}, "INVALID_REQUEST", "models", 2),
        ({"models": []}, "INVALID_REQUEST", "models", 1),
        ({"models": ["alpha"] * 6}, "INVALID_REQUEST", "models", 5),
        ({"models": ["alpha", 3]}, "INVALID_REQUEST", "models.1", None),
        ({"rounds": 0}, "INVALID_REQUEST", "rounds", 1),
        ({"rounds": 6}, "INVALID_REQUEST", "rounds", 5),
        ({"rounds": True}, "INVALID_REQUEST", "rounds", None),
        ({"rounds": float("nan")}, "INVALID_REQUEST", "rounds", None),
        ({"question": ""}, "INVALID_REQUEST", "question", 1),
        ({"question": "\0"}, "INVALID_REQUEST", "question", 1),
        ({"question": " \n\u3000"}, "INVALID_REQUEST", "question", None),
        ({"question": "\u200b\ufeff"}, "INVALID_REQUEST", "question", None),
        ({"question": None}, "INVALID_REQUEST", "question", None),
        ({"question": "x" * 100_001}, "QUESTION_TOO_LONG", "question", 100_000),
        ({"round": 2}, "INVALID_REQUEST", "round", None),
        ({"attachment_ids": ["a"]}, "UNKNOWN_ATTACHMENT", "attachment_ids", None),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_run_is_refused(user, gateway, change, code, field, limit):
    chat = await user.chat()

    body = problem(await post_run(user, GOOD | change, chat), 422, code)

    assert [(error["field"], error["limit"]) for error in body["errors"]] == [(field, limit)]
    assert body["detail"].startswith(("The ", "“"))
    assert limit is None or f"{limit:,}" in body["detail"]
    assert (gateway.asked, (await user.get(f"/chats/{chat['id']}"))["runs"]) == ([], [])


async def test_bodies_are_still_read_strictly_once_the_api_has_been_described(site, user):
    document.cache_clear()
    assert (await site.http.get(f"{site.url}/schema/openapi.json")).is_success

    problem(await post_run(user, GOOD | {"rounds": "2"}), 422, "INVALID_REQUEST")


@pytest.mark.parametrize(("who", "limit"), [("guest", 8_000), ("user", 100_000)])
async def test_question_and_note_share_a_limit_in_code_points(serve, gateway, who, limit):
    for listed in gateway.listing["data"]:
        listed["context_length"] = 1_000_000
    site = await serve()
    client = await site.sign_in() if who == "user" else site.guest
    chat = await client.chat(context_note="n" * 1_000)

    refused = await post_run(client, GOOD | {"question": "😀" * (limit - 999)}, chat)

    assert problem(refused, 422, "QUESTION_TOO_LONG")["errors"][0]["limit"] == limit
    assert gateway.asked == []
    assert (await client.ask("😀" * (limit - 1_000), chat=chat))["status"] == "completed"
    assert (await client.get("/me"))["max_question_chars"] == limit


async def test_a_guests_note_alone_can_be_too_long(site):
    note = {"mode": "regular", "context_note": "n" * 8_001}

    too_long = await site.guest.send("POST", "/chats", note)

    assert problem(too_long, 422, "QUESTION_TOO_LONG")["errors"][0]["limit"] == 8_000


@pytest.mark.parametrize(
    ("content", "status", "code"),
    [
        (b"{not json", 400, "INVALID_JSON"),
        (b'{"question": "\xff"}', 400, "INVALID_JSON"),
        (b"[" * 100_000, 422, "INVALID_REQUEST"),
        (b"", 422, "INVALID_REQUEST"),
        (b"null", 422, "INVALID_REQUEST"),
        (b"[1]", 422, "INVALID_REQUEST"),
        (b'{"question": "Hi", "\\ud800": 1}', 422, "INVALID_REQUEST"),
        (b" " * (limits.MAX_BODY_BYTES + 1), 413, "BODY_TOO_LARGE"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_body_is_refused(user, content, status, code):
    problem(await post_run(user, None, content=content), status, code)


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/nowhere", 404, "NOT_FOUND"),
        ("GET", "/chats/%00", 404, "NOT_FOUND"),
        ("GET", f"/runs/{'0' * 32}/events", 404, "NOT_FOUND"),
        ("PUT", "/me", 405, "METHOD_NOT_ALLOWED"),
        ("GET", "/chats?limit=101", 422, "INVALID_REQUEST"),
        ("GET", "/chats?cursor=%00é", 422, "INVALID_REQUEST"),
    ],
)
async def test_every_error_is_a_problem_document(user, method, path, status, code):
    problem(await user.send(method, path), status, code)


@pytest.mark.usefixtures("either_database")
async def test_a_chat_has_one_active_run_however_many_ask_at_once(gateway, serve):
    release = threading.Event()
    gateway.on(Say("Hm.", hold=release), kind="answer")
    user = await (await serve()).sign_in()
    chat = await user.chat()

    responses = await asyncio.gather(*(post_run(user, GOOD, chat) for _ in range(8)))
    release.set()

    [accepted] = [response for response in responses if response.status_code == 202]
    for refused in set(responses) - {accepted}:
        assert problem(refused, 409, "CHAT_BUSY")["errors"][0]["limit"] == 1
    await user.events(accepted.json())
    assert len(gateway.asked) == 7
    assert (await post_run(user, GOOD, chat)).status_code == 202


@pytest.mark.usefixtures("either_database")
async def test_an_idempotency_key_starts_one_run(gateway, serve):
    user = await (await serve()).sign_in()
    chat, key = await user.chat("auditable"), {"Idempotency-Key": "once"}

    racing = await asyncio.gather(*(post_run(user, GOOD, chat, headers=key) for _ in range(4)))
    await user.events(racing[0].json())
    later = await post_run(user, GOOD, chat, headers=key)
    other = await post_run(user, GOOD | {"rounds": 2}, chat, headers=key)

    assert {(each.status_code, each.json()["id"]) for each in racing} == {(202, later.json()["id"])}
    assert len(gateway.asked) == 9
    problem(other, 422, "IDEMPOTENCY_KEY_REUSED")


@pytest.mark.usefixtures("either_database")
async def test_a_user_has_a_limit_on_active_runs(gateway, serve):
    gateway.on(Say("Hm.", hold=threading.Event()))
    site = await serve(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=2)
    user, other = await site.sign_in(), await site.sign_in("other@example.com")
    chats = [await user.chat() for _ in range(6)]

    responses = await asyncio.gather(*(post_run(user, GOOD, chat) for chat in chats))

    assert sorted(response.status_code for response in responses) == [202] * 2 + [429] * 4
    refused = max(responses, key=lambda response: response.status_code)
    assert "at most 2" in problem(refused, 429, "TOO_MANY_ACTIVE_RUNS")["detail"]
    assert refused.headers["retry-after"] == "10"
    assert (await post_run(other, GOOD)).status_code == 202
