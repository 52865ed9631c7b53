"""Nothing that is made public tells of the operator's settings, keys, plans or addresses."""

import json

import pytest

from roundtable.provenance.verification import verify
from roundtable.shares.snapshot import public_run
from roundtable.storage.columns import now
from roundtable_schemas.runs import Notice, Run
from tests.scripted.gateway import Fail, Say
from tests.support.site import Client, codes, turn_of
from tests.support.stored import restore, within

CODES_OF_NOTICES = [
    *("CHECK_FAILED", "CHECK_INCOMPLETE", "DEBATE_UNFINISHED", "ENDED_EARLY", "FILES_FOLDED"),
    *("HISTORY_TRIMMED", "IMAGES_NOT_SEEN", "MODEL_CANNOT_SEARCH", "NO_CLAIM_ACCEPTED"),
    *("ORGANIZER_FALLBACK", "PROMPT_TRIMMED", "RESULT_CUT_OFF", "SEARCH_FAILED"),
    *("SEARCH_UNAVAILABLE", "SEAT_DID_NOT_ANSWER", "TURNS_SHORTENED"),
]


def made_public(*notices):
    run = Run(
        id="r",
        chat_id="c",
        mode="regular",
        question="Q?",
        rounds=1,
        created_at=now(),
        seats=[],
        notices=[Notice(code=code, message=message) for code, message in notices],
    )
    return public_run(run).notices


async def published(site, user, run):
    """The shared run, the bundle without prompts, and the text of those and of an export."""
    chat = f"/chats/{run['chat_id']}"
    share = await user.call("PUT", f"{chat}/share")
    [shared] = (await site.guest.get(f"/shares/{share['token']}"))["runs"]
    bundle = await user.get(f"/runs/{run['id']}/audit")
    export = await user.send("GET", f"{chat}/export?format=txt")
    assert export.is_success
    return shared, bundle, json.dumps([shared, bundle]) + export.text


async def test_a_failed_search_is_public_and_its_cause_is_not(gateway, serve):
    site = await serve(TAVILY_API_KEY="tvly-a-key", TAVILY_BASE_URL=gateway.url)
    user = await site.sign_in()
    gateway.search.reply = lambda query: (int(query), {"detail": {"error": "No."}})
    searching = Say("Let me look.", searches=("401", "432"), finish="tool_calls")
    gateway.on(searching, kind="answer", may_search=True, searched=False)
    run = await user.ask(web_search=True)

    shared, _, text = await published(site, user, run)

    assert shared["notices"] == [{"code": "SEARCH_FAILED", "message": "A search failed."}]
    assert [(each["query"], each["error"]) for each in turn_of(shared, "alpha")["searches"]] == [
        ("401", "The search failed."),
        ("432", "The search failed."),
    ]
    causes = [each["error"] for each in turn_of(run, "alpha")["searches"]]
    assert [each for each in ("TAVILY", *causes) if each in text] == []
    assert await user.now(run) == run


async def test_a_missing_key_a_spent_account_and_a_models_folder_stay_private(site, user, gateway):
    gateway.on(Say("Use it.", answered_by="/home/kim/models/a.gguf"), kind="answer", model="alpha")
    gateway.on(Say("Use it.", answered_by="north/beta-2"), kind="answer", model="beta")
    gateway.on(Fail(402), kind="critique", model="gamma")
    gateway.on(Fail(402), kind="brief", model="alpha")
    run = await user.ask(mode="auditable", web_search=True)

    shared, bundle, text = await published(site, user, run)

    assert codes(shared) == ["SEAT_FAILED", "SEARCH_UNAVAILABLE", "ORGANIZER_FALLBACK"]
    assert [each for each in ("TAVILY", "no key", "NO_CREDIT", "kim") if each in text] == []
    reported = [turn_of(shared, model)["answered_by"] for model in ("alpha", "beta")]
    assert reported == ["a.gguf", "north/beta-2"]
    assert [call["error"] for call in bundle["calls"] if call["error"]] == ["FAILED"] * 2
    assert not any(check.faults for check in verify(bundle))
    private = await user.get(f"/runs/{run['id']}/audit?prompts=true")
    assert [call["error"] for call in private["calls"] if call["error"]] == ["NO_CREDIT"] * 2


def test_no_rewording_of_a_notice_can_make_a_detail_public():
    detail = "Set SOME_KEY, or pay at https://llm.corp.example."
    public = made_public(*((code, detail) for code in [*CODES_OF_NOTICES, "ADDED_LATER"]))

    assert sorted(notice.code for notice in public) == CODES_OF_NOTICES
    assert [notice for notice in public if "SOME_KEY" in notice.message] == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("CHECK_INCOMPLETE", "The checker gave no verdict on 2 of 11 claims."),
        (
            "DEBATE_UNFINISHED",
            "The debate was interrupted after 0 of 2 critique rounds. "
            "Seat A (x/alpha) was lost in round zero. Seat B (beta) was lost in critique round 1.",
        ),
        ("ENDED_EARLY", "The result was asked for after 1 of 3 critique rounds."),
        (
            "FILES_FOLDED",
            "To make room, the seats were not shown a b.pdf, c.txt. Attach what they need again.",
        ),
        ("IMAGES_NOT_SEEN", "x/alpha, llama3:8b cannot see images, and answered without them."),
        ("MODEL_CANNOT_SEARCH", "beta cannot search, and answered without."),
        ("RESULT_CUT_OFF", "Only the first 60 of 75 items were read."),
        ("SEAT_DID_NOT_ANSWER", "Seat C (gamma) gave no answer of its own."),
    ],
)
def test_a_notice_about_the_debate_stays_exact_until_something_is_added(code, message):
    kept, general = made_public((code, message), (code, f"{message} Raise SOME_LIMIT."))

    assert kept.message == message
    assert "SOME_LIMIT" not in general.message


@pytest.mark.usefixtures("either_database", "gateway")
async def test_a_share_that_was_stored_with_details_opens_whole_without_them(serve, env):
    recorded = await restore("before-0006", env)
    [(path, expected)] = recorded["replies"].items()
    site = await serve()
    user = Client(site.http, recorded["token"])
    assert json.dumps(expected).count("TAVILY_API_KEY") == 3

    shared = await site.guest.get(path)

    first, second = expected["runs"]
    first["notices"][0]["message"] = "A search failed."
    turn_of(first, "alpha")["searches"][0]["error"] = "The search failed."
    second["notices"][0]["message"] = "Search was not available, so nobody searched."
    assert within(shared, expected) == expected
    [chat] = [each for each in (await user.get("/chats"))["items"] if each["shared"]]
    assert not (await user.get(f"/chats/{chat['id']}/share"))["share"]["outdated"]
