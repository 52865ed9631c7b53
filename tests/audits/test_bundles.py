import copy
import json
import threading
from pathlib import Path

import pytest
import rfc8785
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from roundtable.cli import main
from roundtable.provenance.signing import Signer
from roundtable.provenance.verification import REPLAYS, NotABundle, read_bundle, verify
from roundtable_schemas.audits import Bundle
from tests.scripted.gateway import Fail, Say, judged
from tests.support.site import SECRET, eventually
from tests.support.transcripts import item

FIXTURES = Path(__file__).parents[1] / "fixtures"
SEED = bytes(32)
KEY_PATH = "/.well-known/roundtable-audit-key"


def checked(bundle, *options):
    """The command's exit code, and what it printed."""
    content = bundle if isinstance(bundle, bytes) else json.dumps(bundle).encode()
    Path("bundle.json").write_bytes(content)
    result = CliRunner().invoke(main, ["verify", "bundle.json", *options], catch_exceptions=False)
    return result.exit_code, result.output


def faults(document):
    try:
        return [
            f for check in verify(read_bundle(json.dumps(document).encode())) for f in check.faults
        ]
    except NotABundle as error:
        return [str(error)]


@pytest.fixture
def bundle():
    return json.loads((FIXTURES / "audit-rules-1.json").read_bytes())


async def test_a_bundle_verifies_with_the_published_key(either_database, site, user, gateway):
    first = [item(["T1.1"]), item(["T9"], "Backups are simple."), item(["T1.3"], "It is hard.")]
    gateway.on(Say({"items": first}), kind="brief")
    gateway.on(Say({"items": [first[1] | {"cites": ["T2"]}]}), kind="brief", repair=True)
    gateway.on(Say("Prose."), kind="brief", model="alpha")
    gateway.on(lambda asked: judged(asked, unsupported="hard"), kind="check")
    run = await user.ask(mode="auditable")
    key = await site.http.get(site.url + KEY_PATH)
    Path("key.json").write_bytes(key.content)

    response = await user.send("GET", f"/runs/{run['id']}/audit")

    bundle, public_key = response.json(), key.json()["public_key"]
    assert response.text.startswith('{\n  "format": "roundtable-audit",\n  "version": 1,')
    assert (bundle["brief"], bundle["turns"]) == (run["brief"], run["turns"])
    assert [each["verdict"] for each in bundle["verdicts"]] == [
        "supported",
        "unsupported",
        "supported",
    ]
    assert json.loads(bundle["calls"][-4]["output"]) == {"items": first}
    for given in (public_key, "key.json", key.text):
        code, said = checked(response.content, "--key", given)
        assert (code, "Signer: it is the key you gave" in said) == (0, True), said
    code, said = checked(response.content)
    assert (code, "Signer: not checked" in said, key.json()["fingerprint"] in said) == (
        0,
        True,
        True,
    )
    # As docs/audit.md describes it, with none of our code.
    signature = bytes.fromhex(bundle.pop("signature"))
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(
        signature, rfc8785.dumps(bundle)
    )


async def test_private_text_is_in_a_bundle_only_on_request(user, gateway):
    gateway.on(Say("Use it.", reasoning="Their secret recipe…"), kind="answer")
    gateway.on(Fail(400, {"error": {"message": "Bad: secret recipe"}}), model="gamma")
    run = await user.ask(chat=await user.chat("auditable", context_note="A secret recipe."))

    plain = await user.get(f"/runs/{run['id']}/audit")
    full = await user.get(f"/runs/{run['id']}/audit?prompts=true")

    assert "secret recipe" not in json.dumps(plain)
    assert "A secret recipe." in full["calls"][0]["messages"][0]["content"]
    assert [c["prompt_sha256"] for c in plain["calls"]] == [
        c["prompt_sha256"] for c in full["calls"]
    ]
    assert (checked(plain)[0], checked(full)[0]) == (0, 0)


async def test_runs_that_end_in_any_way_have_a_bundle(site, user, gateway):
    regular = await site.guest.ask()
    gateway.on(Fail(402), kind="brief", times=2)
    failed = await user.ask(mode="auditable")
    bundles = [await user.get(f"/runs/{run['id']}/audit") for run in (regular, failed)]
    verdicts = {"verdicts": [{"item": 1, "reason": "So.", "verdict": "supported"}]}
    gateway.on(Say(verdicts, hold=threading.Event()), kind="check")
    await user.call("POST", f"/runs/{failed['id']}/retry")
    await eventually(lambda: gateway.calls(kind="check"))

    assert await user.refusal("GET", f"/runs/{failed['id']}/audit") == (409, "RUN_NOT_FINISHED")
    await user.call("POST", f"/runs/{failed['id']}/stop")
    bundles.append(await user.get(f"/runs/{failed['id']}/audit"))

    assert [(each["status"], checked(each)[0]) for each in bundles] == [
        ("completed", 0),
        ("failed", 0),
        ("stopped", 0),
    ]


async def test_the_key_outlives_a_change_of_the_server_secret(gateway, serve):
    async def key(**settings):
        site = await serve(**settings)
        return (await site.http.get(site.url + KEY_PATH)).json()

    before = await key(ROUNDTABLE_SECRET_KEY=SECRET)

    assert await key(ROUNDTABLE_SECRET_KEY=SECRET * 2, ROUNDTABLE_OLD_SECRET_KEY=SECRET) == before


def test_the_bundles_of_every_release_still_verify():
    bundles = [json.loads(path.read_bytes()) for path in FIXTURES.glob("audit-*.json")]

    assert {each["rules"] for each in bundles} >= set(REPLAYS)
    assert [faults(each) for each in bundles] == [[]] * len(bundles)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_the_file_another_way_does_not_break_it(bundle, encoding):
    text = json.dumps(bundle, indent="\t", sort_keys=True, ensure_ascii=encoding == "utf-8")

    assert checked(text.replace("\n", "\r\n").encode(encoding))[0] == 0


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


def changed(value):
    match value:
        case bool():
            return not value
        case int() | float():
            return value + 1
        case str():
            return value.swapcase() if value.swapcase() != value else value + "0"
        case list():
            return [*value, value[-1] if value else None]
        case dict():
            return value | {"added": 1}
    return ""


def test_changing_or_removing_any_value_breaks_the_signature(bundle):
    brief = bundle["brief"]
    brief["items"], brief["rejected"] = brief["items"][:3], brief["rejected"][:1]
    short = {
        "turns": bundle["turns"][-1:],
        "calls": bundle["calls"][:1],
        "signer": Signer(SEED).key,
    }
    bundle = Signer(SEED).sign(Bundle.model_validate(bundle | short))
    assert not next(verify(bundle)).faults
    # One place of each kind, such as turns[*].passages[*].start.
    kinds = {(len(path), *(k for k in path if isinstance(k, str))): path for path in places(bundle)}
    assert len(kinds) > 100

    for *parents, last in kinds.values():
        for remove in (False, True):
            holder = forged = copy.deepcopy(bundle)
            for key in parents:
                holder = holder[key]
            if remove:
                del holder[last]
            else:
                holder[last] = changed(holder[last])

            assert next(verify(forged)).faults, (parents, last)


def test_the_command_says_which_part_differs(bundle):
    bundle["turns"][1]["text"] = "Not " + bundle["turns"][1]["text"]

    code, said = checked(bundle)

    assert code == 1
    assert "Signature: turns[1] differs from what was signed." in said
    assert "has a quote that is not passage T2.1 of its turn." in said


def hide_a_rejection(bundle):
    bundle["brief"]["rejected"].pop()


def forge_quote(bundle):
    bundle["brief"]["items"][0]["citations"][0]["quote"] = "Trust me."


def upgrade_verdict(bundle):
    next(i for i in bundle["brief"]["items"] if i["support"] == "partial")["support"] = "supported"


def hide_dissent(bundle):
    bundle["brief"]["omitted"] = []


def hide_the_rules(bundle):
    forge_quote(bundle)
    bundle["rules"] = 0


def break_a_critique(bundle):
    next(turn for turn in bundle["turns"] if turn["critique"])["passages"] = []


@pytest.mark.parametrize(
    ("forge", "found"),
    [
        (hide_a_rejection, "brief.rejected is not what the turns and the raw output give"),
        (forge_quote, "brief.items[0] has a quote that is not passage"),
        (upgrade_verdict, "].support is not what"),
        (hide_dissent, "brief.omitted is not what"),
        (hide_the_rules, "the brief names rules 1, and the bundle rules 0"),
        (break_a_critique, "has a critique that does not fit its passages"),
        (lambda bundle: bundle.update(rules=99), "needs a newer roundtable"),
        (lambda bundle: bundle["calls"][0].update(messages=[]), "do not have the hash"),
    ],
)
def test_a_forger_with_a_key_of_their_own_is_still_caught(bundle, forge, found):
    forge(bundle)
    forger = Signer(SEED)

    code, said = checked(forger.sign(Bundle.model_validate(bundle | {"signer": forger.key})))

    assert (code, found in said) == (1, True), said


def test_a_field_that_a_forger_leaves_out_is_missed(bundle):
    del bundle["brief"]["omitted"]

    assert "Brief: brief.omitted is not what" in checked(bundle)[1]


def test_another_signer_fails_against_the_servers_key(bundle):
    forger = Signer(SEED)
    signed_again = forger.sign(Bundle.model_validate(bundle | {"signer": forger.key}))

    assert checked(signed_again)[0] == 0
    code, said = checked(signed_again, "--key", bundle["signer"]["public_key"])
    assert (code, f"Signer: the file names key {forger.key.fingerprint}" in said) == (1, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\x00\xfe", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "no audit bundle"),
        (b'{"format": "roundtable-audit"}', "signature or the signer's key is missing"),
        (b'{"format": "roundtable-audit", "rounds": NaN}', "cannot have been signed"),
        (b'{"format": "roundtable-audit", "question": "\\ud800"}', "cannot have been signed"),
        (b'{"question": "Forged?", "question": "Real?"}', "“question” twice"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_bundle_gets_its_cause(content, cause):
    code, said = checked(content)

    assert (code, cause in said) == (1, True), said


def test_a_missing_file_or_a_bad_key_is_a_failure(bundle):
    missing = CliRunner().invoke(main, ["verify", "nothing.json"])

    assert (missing.exit_code, "No such file" in missing.output) == (1, True)
    for key in ("", "abc", "z" * 64):
        code, said = checked(bundle, "--key", key)
        assert (code, "64 hex digits" in said) == (1, True)
