"""What earlier releases stored opens whole. Each fixture is a data folder that one wrote."""

import json
import shutil
from pathlib import Path

import pytest

from roundtable.provenance.verification import verify
from roundtable.storage.migrations import revisions
from tests.support.site import Client
from tests.support.stored import restore, within

FOLDERS = sorted((Path(__file__).parents[1] / "fixtures").glob("schema-*"))


def test_the_current_schema_has_a_fixture():
    assert FOLDERS[-1].name == f"schema-{revisions()[-1]}"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
async def test_an_earlier_data_folder_opens_and_its_chats_go_on(folder, gateway, serve):
    shutil.copytree(folder, "data")
    recorded = json.loads((folder / "replies.json").read_bytes())
    user = Client((await serve()).http, recorded["token"])

    for path, then in recorded["replies"].items():
        assert within(await user.get(path), then) == then, path

    for listed in (await user.get("/chats"))["items"]:
        # One may wait, one may have been under way when its server stopped, and one has failed.
        runs = (await user.get(f"/chats/{listed['id']}"))["runs"]
        if (last := await user.unpaused(runs[-1]))["retryable"]:
            last = await user.finished(await user.call("POST", f"/runs/{last['id']}/retry"))
        follow_up = await user.ask("And now?", chat=listed)

        assert (last["status"], follow_up["status"]) == ("completed", "completed")
        assert int(follow_up["turns"][0]["id"][1:]) == int(last["turns"][-1]["id"][1:]) + 1
        bundle = await user.get(f"/runs/{runs[0]['id']}/audit")
        assert not any(check.faults for check in verify(bundle))


@pytest.mark.usefixtures("either_database")
async def test_a_key_that_an_earlier_release_sealed_opens(env, serve):
    await restore("schema-0011", env)

    # Nothing lists its models, since the provider's address is long gone.
    [supplier] = (await serve()).services.gateway.suppliers.hosted

    assert supplier.provider.key.get_secret_value() == "a-key-of-no-service"
