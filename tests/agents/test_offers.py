"""Which agents are on offer, to whom, and on whose word."""

import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest

from roundtable.cli.checkup import check_up
from roundtable.errors import SetupError
from roundtable.gateway.router import Router
from roundtable.settings import load_settings
from tests.agents.seating import as_toml, fake


async def offered(*, operator=True):
    async with aclosing(Router(load_settings())) as router:
        return await router.models("operator" if operator else "user")


def agents(listed):
    return [model.id for model in listed.models if model.agent]


async def test_agents_are_off_until_named_and_no_default_beside_a_provider(gateway, env):
    without = await offered()
    env(ROUNDTABLE_AGENTS="claude, codex")

    listed = await offered()

    assert (agents(without), agents(listed)) == ([], ["agent/claude", "agent/codex"])
    assert listed.model_copy(update={"models": without.models}) == without
    assert (listed.models[-1].tools, listed.models[-1].prompt_usd_per_1m) == (False, None)


async def test_agents_do_not_stand_in_for_a_provider_that_is_down(env, closed_port):
    env(ROUNDTABLE_AGENTS="claude", ROUNDTABLE_GATEWAY_URL=f"http://127.0.0.1:{closed_port}/v1")

    assert (await offered()).default_seats == []


async def test_others_see_no_agent_even_where_the_operator_names_one(gateway, configure, env):
    configure({"name": "claude"}, before='default_seats = ["agent/claude", "beta"]\n')
    env(ROUNDTABLE_ORGANIZER="agent/claude", ROUNDTABLE_CHECKER="agent/claude")

    own, others = await offered(), await offered(operator=False)

    assert own.default_seats[:1] == own.organizers == [own.checker] == ["agent/claude"]
    assert (others.status, others.problems) == ("ready", [])
    assert "claude" not in others.model_dump_json()


async def test_agents_alone_fill_every_part_for_operators_and_nothing_is_downloaded(env):
    env(ROUNDTABLE_AGENTS="claude,codex")

    own, others = await offered(), await offered(operator=False)

    assert (own.status, own.downloads, own.problems) == ("ready", [], [])
    assert own.default_seats == ["agent/claude", "agent/codex", "agent/claude"]
    assert (own.organizers[0], own.checker) == ("agent/claude", "agent/codex")
    assert (others.status, others.models) == ("unavailable", [])
    assert others.problems[0].message == "No model is on offer."


@pytest.mark.parametrize(
    "power",
    [
        {"command": ["./theirs.sh"]},
        {"env": ["OPENAI_API_KEY"]},
        {"binds": ["~"]},
        {"login": ["~/.ssh"]},
        {"sandbox": False},
    ],
    ids=lambda power: next(iter(power)),
)
async def test_a_file_that_came_with_a_project_chooses_no_command(gateway, env, power):
    Path("roundtable.toml").write_text(as_toml({"name": "claude"}, {"name": "codex", **power}))
    Path(".env").write_text("ROUNDTABLE_CONFIG=roundtable.toml\n")

    listed = await offered()

    assert agents(listed) == ["agent/claude"]
    assert "ROUNDTABLE_CONFIG" in listed.problems[0].remedy
    assert (await offered(operator=False)).problems == []
    env(ROUNDTABLE_CONFIG="roundtable.toml")
    assert agents(await offered()) == ["agent/claude", "agent/codex"]


@pytest.mark.parametrize(
    ("tables", "error"),
    [
        ([{"name": "mine"}], "agents.0.kind: Should be one of claude, "),
        ([{"name": "mine", "kind": "acp"}], "agents.0.command: .* needs one"),
        ([{"name": "codex"}, {"name": "codex"}], "line 4: agents.1.name: Another agent"),
        ([{"name": "codex", "model": "--yolo"}], "line 3: agents.0.model"),
        ([{"name": "codex", "command": "codex 'open"}], "No closing quotation"),
        ([{"name": "codex"}], "ROUNDTABLE_AGENTS names “clod”"),
    ],
)
def test_a_mistake_is_named(configure, env, tables, error):
    configure(*tables)
    env(ROUNDTABLE_AGENTS="clod" if "clod" in error else None)

    with pytest.raises(SetupError, match=error):
        Router(load_settings())


def test_doctor_tries_the_sandbox_and_each_agent(configure, capsys):
    configure(
        {"name": "reader", "kind": "command", "command": "cat word.txt"},
        fake("say", "No idea.", name="guesser"),
        fake("fail", "Please log in.", name="stranger"),
    )

    assert not asyncio.run(check_up(load_settings(), call=True))

    said = " ".join(capsys.readouterr().out.split())
    assert "ok Sandbox: bubblewrap starts." in said
    assert "cat, in the sandbox, reads a file and answers." in said
    assert "note Agent agent/guesser" in said
    assert "wrong Agent agent/stranger: agent/stranger is not logged in. Run" in said
    assert "Local models" not in said
