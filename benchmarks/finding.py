"""Times the search and the filters of chats. Exits with 1 if a target is missed.

    uv run python -m benchmarks.finding [--postgres]

One user has 500 chats of two runs, each with six turns and a conclusion of 600 words. The words are
made up, and are drawn from 30,000 by Zipf's law, so that a run has about as many different ones as
prose has. Each text has a dash, so that none takes the quick way for ASCII. A request is timed to
its last byte, on a restarted server.
"""

import asyncio
import json
import random
import statistics
import time
from itertools import accumulate

import click
import uvloop
from sqlalchemy import bindparam
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel import col, select, update

from benchmarks.harness.client import User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.seeding import copy_chat, database_of
from benchmarks.harness.site import Site, new_site, postgres_option, wrap_option
from benchmarks.storage import ABSENT_WORD, PAGE, REQUESTS, hold_chat
from roundtable.storage.tables import EventRow

RUNS = 2
TEXT_WORDS = 600
VOCABULARY = 30_000
KEYSTROKE_MS = 200

_chance = random.Random(0)
# As in prose, the rarer words are the longer ones.
_WORDS = [
    "".join(_chance.choices("etaoinshrdlucmfwypvbg", k=2 + rank.bit_length() // 2))
    for rank in range(1, VOCABULARY + 1)
]
_WEIGHTS = [*accumulate(1 / rank for rank in range(1, VOCABULARY + 1))]
COMMON_WORD, RARER_WORD = _WORDS[100], _WORDS[10_000]


def text() -> str:
    words = _chance.choices(_WORDS, cum_weights=_WEIGHTS, k=TEXT_WORDS)
    return " ".join(word + _chance.choice([*[""] * 14, ",", "."]) for word in words) + " —"


async def vary_texts(site: Site) -> None:
    """The copies all say the same in a few dozen words, which would make a tiny index."""
    key = col(EventRow.run_id), col(EventRow.seq)
    rewrite = update(EventRow).filter_by(run_id=bindparam("run"), seq=bindparam("at"))
    engine = create_async_engine(database_of(site))
    async with engine.begin() as connection:
        for kind in ("turn", "result"):
            which = col(EventRow.data).startswith(f'{{"type":"{kind}.finished"')
            rows = []
            for run_id, seq, data in await connection.execute(
                select(*key, EventRow.data).where(which)
            ):
                event = json.loads(data)
                event.get("turn", event)["text" if kind == "turn" else "conclusion"] = text()
                data = json.dumps(event, ensure_ascii=False, separators=(",", ":"))
                rows.append({"run": run_id, "at": seq, "data": data})
            await connection.execute(rewrite, rows)
    await engine.dispose()


async def time_requests(server: Server, token: str, report: Report) -> None:
    async def milliseconds(path: str) -> float:
        began = time.perf_counter()
        await user.fetch(path)
        return (time.perf_counter() - began) * 1000

    async with new_session() as session:
        user, page = User(session, server.url, token), f"/chats?limit={PAGE}&waiting_first=true"
        await user.fetch("/models")
        await user.fetch(page)

        report.heading("The first search, which builds the index")
        first, others = asyncio.create_task(milliseconds(f"{page}&q={COMMON_WORD}")), []
        while not first.done():
            others.append(await milliseconds("/me"))
            await asyncio.sleep(0.05)
        report.figure("Search", first.result() / 1000, "s", digits=1, most=10)
        report.figure("The slowest other request meanwhile", max(others), "ms")
        found = (await user.call(f"{page}&q={COMMON_WORD}"))["items"]
        if sum(COMMON_WORD in chat["match"]["excerpt"] for chat in found) != PAGE:
            raise Broken("The search did not give a page of chats with excerpts.")

        report.heading(f"Later requests, median of {REQUESTS}")
        for name, path in {
            "Search, a common word": f"{page}&q={COMMON_WORD}",
            "Search, a rarer word": f"{page}&q={RARER_WORD}",
            "Search, three words": f"{page}&q={'+'.join(_WORDS[1000:1003])}",
            "Search, no match": f"{page}&q={ABSENT_WORD}",
            "No search": page,
            "Three filters, no match": f"{page}&protocol=debate&decision=none&state=failed",
            "The filters' values": "/chat-filters",
        }.items():
            times = [await milliseconds(path) for _ in range(REQUESTS)]
            report.figure(name, statistics.median(times), "ms", most=KEYSTROKE_MS)


@click.command(help=__doc__)
@click.option("--chats", default=500, show_default=True, type=click.IntRange(100))
@postgres_option
@wrap_option
def main(chats: int, postgres: bool, wrap: str) -> None:
    script = Script.instant(tokens=TEXT_WORDS)
    with running_gateway(script) as gateway, new_site(gateway, postgres=postgres) as site:
        report = Report(f"AI RoundTable: finding among {chats:,} chats on {site.database_name}")
        token = site.token()
        with site.serve() as server:
            chat_id = uvloop.run(hold_chat(server, token, RUNS, "regular"))
        uvloop.run(copy_chat(site, chat_id, chats - 1))
        uvloop.run(vary_texts(site))
        with site.serve(wrap) as server:
            uvloop.run(time_requests(server, token, report))
    report.finish()


if __name__ == "__main__":
    main()
