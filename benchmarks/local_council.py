"""Times the default council with no key, as `roundtable ask` runs it.

uv run python benchmarks/local_council.py [regular] [auditable]
"""

import json
import os
import statistics
import subprocess
import sys
import time

QUESTIONS = (
    "Should a two-person startup use PostgreSQL or MongoDB for its first product?",
    "Is it better to rent or to buy a flat if I may move in four years?",
    "Should a small bakery open on Sundays?",
)


def time_council(question: str, mode: str) -> float:
    """Seconds from the command to its result, loading the models included."""
    started = time.monotonic()
    command = [sys.executable, "-m", "roundtable", "ask", question, "--mode", mode, "--json"]
    run = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds = time.monotonic() - started
    brief = run["brief"]
    claims = f", {len(brief['items'])} claims, {len(brief['rejected'])} rejected" if brief else ""
    models = ", ".join(sorted(seat["model"] for seat in run["seats"]))
    print(f"{mode}: {seconds:.0f} s{claims} ({models})", flush=True)
    return seconds


def main() -> None:
    print(
        f"{os.cpu_count()} cores. Run `roundtable ask` once before, so that no download is timed."
    )
    for mode in sys.argv[1:] or ("regular", "auditable"):
        times = [time_council(question, mode) for question in QUESTIONS]
        print(f"{mode}: median {statistics.median(times):.0f} s, slowest {max(times):.0f} s")


if __name__ == "__main__":
    main()
