"""A decision that says what was shown supersedes nothing else."""

import asyncio

import pytest

from tests.support.site import Client

pytestmark = pytest.mark.usefixtures("either_database")


def decide(client, run, text, seen):
    body = {"outcome": "reject", "text": text, "result_sha256": run["result_sha256"]}
    body["seen_ids"] = None if seen is None else [each["id"] for each in seen]
    return client.send("POST", f"/runs/{run['id']}/decisions", body)


async def recorded(user, run):
    return [each["text"] for each in (await user.get(f"/runs/{run['id']}/decisions"))["items"]]


async def test_it_is_refused_until_the_standing_decision_has_been_seen(user):
    run = await user.ask()
    first = await user.decide(run, "Yes.")
    second = await user.decide(run, "Yes, in May.")

    for seen in ([], [first]):
        refused = await decide(user, run, "No.", seen)
        assert (refused.status_code, refused.json()["code"]) == (409, "DECISION_NOT_SEEN")
    third = (await decide(user, run, "No.", [first, second])).json()

    assert third["supersedes"] == second["id"]
    # A request that is repeated because its reply was lost has not seen its own decision.
    assert (await decide(user, run, "No.", [first, second])).json() == third
    assert (await decide(user, run, "Unchecked.", None)).is_success
    assert await recorded(user, run) == ["Yes.", "Yes, in May.", "No.", "Unchecked."]


async def test_of_forms_that_are_sent_to_two_servers_at_once_one_is_recorded(user, serve):
    clients = [user, Client((await serve()).http, user.token)] * 3
    run, seen = await user.ask(), []

    for round_ in range(3):
        replies = await asyncio.gather(
            *(decide(each, run, f"{round_}.{n}", seen) for n, each in enumerate(clients))
        )
        assert sorted(reply.status_code for reply in replies) == [201, *[409] * 5]
        seen += [reply.json() for reply in replies if reply.is_success]

    assert await recorded(user, run) == [each["text"] for each in seen]
