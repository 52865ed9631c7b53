"""A problem's `detail` is for a person, and its `errors` for a program."""

import threading

import pytest

from roundtable.client.remote import RemoteClient
from roundtable.errors import Refusal
from roundtable_schemas.runs import NewRun
from tests.scripted.gateway import Say
from tests.support.site import SEATS

RUNS = "POST /chats/{chat}/runs"
SHA = {"outcome": "accept", "text": "Yes."}
CASES = [
    (RUNS, {"question": "So?"}, "chat_id", "This chat already has a run under way."),
    (RUNS, {}, "question", "The question is required."),
    (RUNS, {"question": "So?", "rounds": 9}, "rounds", "The number of rounds must be at most 5."),
    (RUNS, {"question": "So?", "title": ""}, "title", "The field “title” is not one that this"),
    (
        RUNS,
        {"question": "So?", "roles": ["x"] * 2, "models": SEATS},
        "roles",
        "The list of roles must have a",
    ),
    (RUNS, {"question": "So?", "template": "x"}, "template", "“x” is not"),
    (RUNS, {"question": "x" * 100_000}, "question", "A question and its context note may have"),
    (RUNS, [], "body", "The request's body must be a JSON object."),
    ("POST /chats", {"mode": 1}, "mode", "The mode must be 'regular' or 'auditable'."),
    ("POST /chats/{chat}/attachments", {}, "file", "The upload must be one file"),
    (
        "POST /runs/{run}/decisions",
        SHA | {"result_sha256": "x"},
        "result_sha256",
        "The field “result_sha256” is not in the right form.",
    ),
    ("GET /chats?limit=101", None, "limit", "The size of a page must be at most 100."),
    ("GET /chats?limit=x", None, "limit", "The size of a page must be a whole number."),
    ("GET /chats?q=" + "x" * 201, None, "q", "The search must have at most 200 characters."),
    ("GET /chats?cursor=x", None, "cursor", "The cursor must be the next_cursor"),
    ("GET /context?rounds=0", None, "rounds", "The number of rounds must be at least 1."),
    ("GET /context?" + "model=a&" * 6, None, "model", "The list of models must have at most 5"),
    ("GET /context?web_search=x", None, "web_search", "The field “web_search” must be true or"),
    ("GET /chats/{chat}/export?format=x", None, "file_format", "The format is not one of the"),
]


async def test_detail_is_a_sentence_and_errors_name_the_field(user, gateway):
    gateway.on(Say("Hm.", hold=threading.Event()))
    run = await user.start(chat=await user.chat(context_note="A note."))

    for request, body, field, sentence in CASES:
        method, path = request.format(chat=run["chat_id"], run=run["id"]).split()
        problem = (await user.send(method, path, body)).json()

        assert problem["detail"].startswith(sentence)
        assert [error["field"] for error in problem["errors"]] == [field]


async def test_a_remote_command_still_names_the_argument(site, user):
    client = RemoteClient(site.url, user.token)
    new = NewRun(question="So?", roles=["x", "x"], models=SEATS)

    with pytest.raises(Refusal, match=r"^roles: must have a role") as refused:
        await client.start((await user.chat())["id"], new)
    await client.aclose()

    assert (refused.value.status, refused.value.code) == (422, "INVALID_REQUEST")
