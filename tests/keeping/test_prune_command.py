import json
import re
import shlex
from pathlib import Path

from tests.support.keeping import age, what_is_left

MANUAL = Path(__file__).parents[2] / "docs" / "retention.md"
QUESTION = "Do we buy the zebra farm?"


def shape(text):
    """Without the IDs and the figures."""
    return re.sub(r"[0-9a-f]{32}|\d", "0", text)


async def test_the_manuals_example_and_then_the_real_run(
    either_database, site, user, roundtable, env
):
    runs = [await user.ask(QUESTION, protocol="direct", models=["alpha"]) for _ in range(3)]
    for days, run in zip((400, 40, 20), runs, strict=True):
        await age(site, days, run)
    example, shown = re.findall(r"```(?:sh|text)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    program, *arguments = shlex.split(example)
    env(ROUNDTABLE_KEEP_CHATS_DAYS=1)

    tried = await roundtable(*arguments)

    assert (program, tried.exit_code, shape(tried.stdout)) == ("roundtable", 0, shape(shown))
    assert [await what_is_left(user, run) for run in runs] == ["all"] * 3

    foretold = json.loads((await roundtable(*arguments, "--json")).stdout)
    arguments.remove("--dry-run")
    done = await roundtable(*arguments, "--json")

    assert json.loads(done.stdout) == foretold | {"dry_run": False}
    assert [await what_is_left(user, run) for run in runs] == ["nothing", "no traces", "all"]
    assert "zebra" not in tried.output + done.output

    by_the_setting = await roundtable("prune")
    assert "Retention removed the traces of 0 chats, and 2 chats whole" in by_the_setting.stdout


async def test_with_nothing_set_or_a_bad_value_it_says_so_and_opens_no_database(roundtable, env):
    off = await roundtable("prune")
    assert (off.exit_code, off.stdout) == (0, "")
    assert "Retention is off" in off.stderr and "ROUNDTABLE_MAX_STORED_MB" in off.stderr
    assert json.loads((await roundtable("prune", "--json")).stdout)["removals"] == []

    for option in ("--keep-chats-days=0", "--keep-traces-days=99999999", "--max-stored-mb=-1"):
        refused = await roundtable("prune", option)
        assert (refused.exit_code, option.split("=")[0] in refused.stderr) == (2, True)
    env(ROUNDTABLE_KEEP_CHATS_DAYS=0)
    assert "ROUNDTABLE_KEEP_CHATS_DAYS" in (await roundtable("prune")).stderr
    assert not Path("data").exists()
