"""Nobody learns the price afterwards."""

import json
import re
from pathlib import Path

import pytest

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.client.prices import in_full, in_words
from roundtable_schemas.estimates import CostRange, Estimate

pytestmark = pytest.mark.usefixtures("priced")


@pytest.mark.usefixtures("here_or_hosted")
async def test_an_estimate_counts_files_and_history_and_leaves_nothing(ask, gateway, site, owner):
    async def estimate(*arguments):
        return json.loads((await ask("--estimate", "--json", *arguments)).stdout)

    Path("log.txt").write_text("The billing moves in May.\n" * 1_000)
    chat_id = (await owner.ask(mode="auditable"))["chat_id"]
    gateway.asked.clear()

    bare, with_file = await estimate(), await estimate("Which?", "--file", "log.txt")
    in_chat = await estimate("Which?", "--file", "log.txt", "--chat", chat_id)
    in_text = await ask("--estimate")
    unpriced = await ask("--estimate", "--protocol", "direct", "--model", "epsilon")

    costs = [each["cost_usd"]["likely"] for each in (bare, with_file, in_chat)]
    assert (bare["hits"], costs[0] < costs[1] < costs[2]) == (8, True)
    assert "with no cap. With every reply and tool at its limit" in in_text.stdout
    assert unpriced.stdout == "At most 1 hit. The cost is unknown: no price is known for epsilon.\n"
    caller = await site.services.accounts.local_caller(OWNER_EMAIL)
    assert (gateway.asked, await site.services.chats.ids(caller)) == ([], [chat_id])
    assert await site.services.attachments.of_chat(caller, chat_id) == []


def test_a_run_says_its_price_first_and_keeps_to_the_least_cap_that_is_named(roundtable, gateway):
    question = "ask", "Which?", "--rounds", "5"

    refused = roundtable(*question, "--max-cost", "0.000001")
    assert (refused.exit_code, gateway.asked) == (2, [])
    least = re.search(r"needs at least \$([\d.]*\d)", refused.stderr)[1]
    estimated = roundtable(*question, "--max-cost-usd", least, "--estimate")
    capped = roundtable(*question, "--max-cost-usd", least, "--json")

    run = json.loads(capped.stdout)
    assert re.fullmatch(r"At most \d+ hits\. About \$\S+ with a cap of \S+\n", estimated.stdout)
    assert -1 < capped.stderr.find(estimated.stdout) < capped.stderr.find("Round zero")
    assert (capped.exit_code, run["max_cost_usd"]) == (0, float(least))
    assert run["usage"]["cost_usd"] <= float(least)


def test_the_top_of_the_range_is_given_only_in_full_and_with_its_meaning():
    cost = CostRange(low=0.005, likely=0.6233, high=1_315.96)
    estimate = Estimate.model_construct(hits=69, cost_usd=cost)

    assert in_words(estimate, None) == "At most 69 hits. About $0.62, with no cap."
    assert in_full(estimate, None).endswith("at its limit, it would be $1,315.96.")


def test_free_models_get_no_range():
    free = CostRange(low=0, likely=0, high=0)

    said = in_full(Estimate.model_construct(hits=1, cost_usd=free), None)

    assert said == "At most 1 hit. These models cost nothing to call."
