"""Roles, templates and presets."""

import re
from pathlib import Path

import pytest

from roundtable.errors import SetupError
from roundtable.presets.roster import Roster
from roundtable.settings import load_settings
from roundtable_schemas import limits
from tests.support.site import SEATS

LEGAL = '''\
[[roles]]
id = "legal"
name = "Legal \\"counsel\\""
card = """
Find the clause
that costs $1."""

[[templates]]
id = "contract"
name = "Contract"
roles = [
  "legal",
  "reviewer",
]
focus = "What to strike out."
'''


def seating(run):
    return sorted((seat["model"], seat["role"] and seat["role"]["id"]) for seat in run["seats"])


async def test_a_template_sets_roles_rounds_and_focus_and_peers_see_roles_only(user, gateway):
    cards = {role["id"]: role["card"] for role in (await user.get("/roles"))["items"]}

    run = await user.ask(mode="auditable", template="architecture-decision")

    roles = dict(zip(SEATS, ["architect", "security", "devils-advocate"], strict=True))
    assert (seating(run), run["rounds"], run["status"]) == ([*roles.items()], 2, "completed")
    for asked in gateway.asked:
        held = [id_ for id_, card in cards.items() if card in asked.prompt]
        assert held == ([roles[asked.model]] if asked.is_turn else [])
        assert (run["template"]["focus"] in asked.prompt) == (asked.kind == "brief")
        assert not re.search("|".join(SEATS), asked.prompt)
        if asked.kind in ("critique", "brief"):
            seen = set(re.findall(r'seat="(\w)" role="(.*?)"', asked.prompt))
            assert seen == {(seat["label"], seat["role"]["name"]) for seat in run["seats"]}
    shared = (await user.get(f"/chats/{run['chat_id']}/share"))["preview"]["runs"][0]
    assert (shared["seats"], shared["template"]) == (run["seats"], run["template"])


async def test_what_a_request_says_wins_over_its_template(user):
    async def council(**fields):
        run = await user.ask(template="risk-review", **fields)
        return [role for _, role in seating(run)], run["rounds"]

    assert await council(models=SEATS[:2], rounds=1) == (["security", "tester"], 1)
    assert await council(roles=[None, "researcher", None]) == ([None, "researcher", None], 2)
    assert (await council(models=[*SEATS, "delta"], rounds=1))[0].count(None) == 1
    assert len((await council(models=None, roles=["tester"] * 5, rounds=1))[0]) == 5


async def test_an_unknown_role_or_template_is_refused_with_the_choices(user, gateway):
    path = f"/chats/{(await user.chat())['id']}/runs"

    for fields, code, named in [
        ({"template": "review"}, "UNKNOWN_TEMPLATE", "code-review"),
        ({"roles": ["poet", None]}, "UNKNOWN_ROLE", "devils-advocate"),
        ({"models": SEATS, "roles": ["tester", None]}, "INVALID_REQUEST", "each of the 3 models"),
    ]:
        problem = (await user.send("POST", path, {"question": "Q?", **fields})).json()
        assert (problem["code"], named in problem["detail"]) == (code, True)
    assert gateway.asked == []


async def test_an_idempotency_key_covers_the_whole_council(user):
    path, key = f"/chats/{(await user.chat())['id']}/runs", {"Idempotency-Key": "once"}
    body = {"question": "Q?", "template": "risk-review", "origin": "cli"}
    run = await user.finished(await user.call("POST", path, body, headers=key))

    assert (await user.call("POST", path, body, headers=key), run["origin"]) == (run, "cli")
    for change in [{"template": None}, {"roles": ["tester"] * 3}, {"pause": True}, {"rounds": 1}]:
        refusal = await user.refusal("POST", path, body | change, headers=key)
        assert refusal == (422, "IDEMPOTENCY_KEY_REUSED"), change


async def test_an_operator_adds_roles_and_templates_and_a_run_keeps_its_own(gateway, serve):
    Path("roundtable.toml").write_text(LEGAL.replace("\n", "\r\n"), "utf-8-sig", newline="")
    user = await (await serve()).sign_in()
    run = await user.waiting(await user.start(models=None, template="contract", pause=True))
    Path("roundtable.toml").unlink()
    later = await (await serve()).sign_in()

    assert (await later.unpaused(run))["status"] == "completed"
    [debate] = gateway.calls(kind="debate", model="alpha")
    assert "Find the clause\nthat costs $1." in debate.prompt
    assert 'role="Legal &quot;counsel&quot;"' in debate.prompt
    assert "What to strike out." in gateway.calls(kind="conclusion")[0].prompt
    assert len((await user.get("/templates"))["items"]) == 5


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"legal"\nname', '"Legal!"\nname', "line 2: roles.0.id: String should match"),
        ("Find the clause\nthat costs $1.", " \n ", "line 4: roles.0.card: String should have"),
        ('name = "Contract"\n', "", "line 8: templates.0.name: Field required"),
        ("focus", "rounds = 9\nfocus", "line 15: templates.0.rounds: Input should be less"),
        ("focus", 'color = "red"\nfocus', "line 15: templates.0.color: Extra inputs"),
        ('"reviewer"', '"reveiwer"', "line 11: templates.0.roles: “reveiwer” is not one of: arch"),
        ("[[templates]]", LEGAL[: LEGAL.index("\n\n")] + "\n[[templates]]", "line 9: roles.1.id"),
        ('"Contract"', "Contract", "is not valid TOML: Invalid value (at line 10"),
        ("Contract", "Contr\udce4ct", "line 10: not UTF-8"),
    ],
)
def test_a_fault_in_the_operators_file_names_its_line(old, new, fault):
    Path("roundtable.toml").write_text(LEGAL.replace(old, new), "utf-8", "surrogateescape")

    with pytest.raises(SetupError, match=rf"^roundtable\.toml,? {re.escape(fault)}"):
        Roster(load_settings())


@pytest.mark.usefixtures("either_database")
async def test_presets_are_saved_by_name_and_start_runs(site, user, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PRESETS", 2)
    await user.call("POST", "/presets", {"name": "Weekly  review", "models": SEATS[:2]})
    other = await user.call("POST", "/presets", {"name": "a second"})
    body = {"name": "Weekly review ", "template": "risk-review", "pause": True}

    preset = await user.call("POST", "/presets", body)

    assert (await user.get("/presets"))["items"] == [other, preset]
    assert (await user.get("/me/export"))["presets"] == [other, preset]
    assert (await (await site.sign_in("other@example.com")).get("/presets"))["items"] == []
    assert await user.refusal("POST", "/presets", {"name": "Third"}) == (409, "TOO_MANY_PRESETS")
    unknown = {"name": "a second", "models": ["alpha", "omega"]}
    assert await user.refusal("POST", "/presets", unknown) == (422, "UNKNOWN_MODEL")
    council = {name: preset[name] for name in preset.keys() - {"id", "name", "created_at"}}
    run = await user.waiting(await user.start(**council))
    assert (seating(run)[0], run["rounds"]) == (("alpha", "security"), 2)
    await user.call("DELETE", f"/presets/{other['id']}")
    assert (await user.get("/presets"))["items"] == [preset]
