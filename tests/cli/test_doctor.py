import asyncio
import re
from pathlib import Path

import pytest

from tests.scripted.gateway import Fail, Say
from tests.scripted.identity_provider import CLIENT_ID, CLIENT_SECRET, identity_provider
from tests.support.site import SECRET


def test_doctor_passes_a_working_set_up(roundtable, gateway):
    result = roundtable("doctor")

    assert result.exit_code == 0
    assert "5 models on offer, and alpha answers" in result.stdout
    assert "as a guest: completed in 7 calls" in result.stdout
    assert "with search: completed in 9 calls" in result.stdout
    assert roundtable("doctor", "--no-call").exit_code == 0
    assert len(gateway.asked) == 1 + 7 + 9


def under_a_guests_cap(asked):
    return asked.is_turn and asked.question and asked.body["max_tokens"] in (2_000, 14_000)


@pytest.mark.parametrize(
    ("fails_when", "reply", "line"),
    [
        (under_a_guests_cap, Say("", "Hmm.", "length"), "guest: alpha gave an empty.*REASONING"),
        (lambda asked: "response_format" in asked.body, Fail(500), "search: gateway had an error"),
        (lambda asked: asked.may_search, Fail(403), "search: gateway does not let this key"),
        (lambda asked: asked.kind == "check", Say("Fine."), "search: The support check failed"),
    ],
    ids=["cap", "schema", "tool", "checker"],
)
def test_doctor_fails_where_a_council_would(roundtable, gateway, fails_when, reply, line):
    gateway.on(lambda asked: reply if fails_when(asked) else None)

    result = roundtable("doctor")

    assert (result.exit_code, "and alpha answers" in result.stdout) == (1, True)
    assert re.search(f"wrong Trial .*{line}", result.stdout)


def test_doctor_notes_what_a_council_can_do_without(roundtable, gateway):
    gateway.on(Fail(400, {"error": {"message": "No tools."}}), model="beta", may_search=True)

    result = roundtable("doctor")

    assert result.exit_code == 0
    assert result.stdout.count("with search: beta: Asked without web search") == 1


def test_doctor_with_no_key_names_the_local_models_and_fetches_nothing(
    roundtable, env, closed_port
):
    env(HF_ENDPOINT=f"http://127.0.0.1:{closed_port}")

    result = roundtable("doctor")

    assert (result.exit_code, "to be downloaded at first use" in result.stdout) == (0, True)


def test_doctor_finds_a_runtime_that_cannot_start(roundtable, env, tmp_path):
    (tmp_path / "xllamacpp.py").write_text('raise ImportError("libgomp.so.1: not found")')
    env(PYTHONPATH=tmp_path)

    result = roundtable("doctor")

    assert result.exit_code == 1
    assert re.search("libgomp.so.1: not found.*libgomp1", result.stdout)


@pytest.mark.parametrize(
    ("variables", "reply", "message"),
    [
        ({}, Fail(401), "did not accept the key. Check ROUNDTABLE_GATEWAY_KEY"),
        ({}, Fail(402), "no credit left.*Add credit"),
        ({"ROUNDTABLE_GATEWAY_URL": "http://127.0.0.1:{closed}/v1"}, None, "could not be reached"),
        ({"ROUNDTABLE_GATEWAY_URL": "{gateway}/extra"}, None, "usually ends in /v1"),
        ({"ROUNDTABLE_GATEWAY_URL": "localhost"}, None, "ROUNDTABLE_GATEWAY_URL: must be an http"),
        ({"ROUNDTABLE_GATEWAY_KEY": "hunter2é"}, None, "ROUNDTABLE_GATEWAY_KEY: has a character"),
        ({"ROUNDTABLE_ORGANIZER": "omega"}, None, "names omega.*such as alpha"),
        ({"ROUNDTABLE_IDLE_TIMEOUT": "soon"}, None, "ROUNDTABLE_IDLE_TIMEOUT: .*number"),
        ({"ROUNDTABLE_SECRET_KEY": "hunter2"}, None, "ROUNDTABLE_SECRET_KEY: .*at least 32"),
        ({"ROUNDTABLE_DATA_DIR": "a-file/data"}, None, "Set ROUNDTABLE_DATA_DIR"),
        ({"ROUNDTABLE_CONFIG": "added.toml"}, None, "no provider lists omega"),
        ({"ROUNDTABLE_CONFIG": "case.toml"}, None, "unknown provider “Gateway”"),
        ({"DATABASE_URL": "mysql://u:hunter2@127.0.0.1/db"}, None, "must look like postgresql://"),
        (
            {"DATABASE_URL": "postgresql://u:hunter2@127.0.0.1:{closed}/db"},
            None,
            "needs ROUNDTABLE_SECRET",
        ),
        (
            {
                "DATABASE_URL": "postgresql://u:hunter2@127.0.0.1:{closed}/db",
                "ROUNDTABLE_SECRET_KEY": SECRET,
            },
            None,
            "db on 127.0.0.1 cannot be used.*Check DATABASE_URL",
        ),
    ],
)
def test_doctor_names_the_fault_and_the_remedy(
    roundtable, gateway, env, closed_port, variables, reply, message
):
    Path("a-file").touch()
    Path("added.toml").write_text('[[models]]\nid = "omega"')
    Path("case.toml").write_text('[[models]]\nid = "alpha"\nprovider = "Gateway"')
    env(**{k: v.format(closed=closed_port, gateway=gateway.url) for k, v in variables.items()})
    gateway.on(reply)

    result = roundtable("doctor")

    assert result.exit_code == 1
    assert re.search(message, result.output)
    assert "hunter2" not in result.output


async def test_doctor_says_that_an_issuer_must_name_a_tenant(roundtable, gateway, env):
    async with identity_provider() as provider:
        provider.advertised = {"issuer": f"{provider.issuer}/{{tenantid}}/v2.0"}
        env(
            ROUNDTABLE_OIDC_ISSUER=provider.issuer,
            ROUNDTABLE_OIDC_CLIENT_ID=CLIENT_ID,
            ROUNDTABLE_OIDC_CLIENT_SECRET=CLIENT_SECRET,
        )

        result = await asyncio.to_thread(roundtable, "doctor", "--no-call")

    assert result.exit_code == 1
    assert "must name a tenant" in " ".join(result.stdout.split())
