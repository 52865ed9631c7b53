"""Checks that a council saved and streamed just what the gateway said."""

import json
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.harness.client import Held, Json
from benchmarks.harness.gateway import Said
from benchmarks.harness.long_replies import CLAIMS

RESULT = "result"


def fault_in(run: Json, held: Held, calls: Sequence[Said]) -> str | None:
    if run["status"] != "completed":
        return f"is {run['status']}: {run['error']}"
    if len(run["turns"]) != len(run["seats"]) * (run["rounds"] + 1):
        return f"has {len(run['turns'])} turns"
    if len(run["calls"]) != len(calls):
        return f"recorded {len(run['calls'])} of {len(calls)} calls"
    streamed, finished = _streamed(held)
    for turn in run["turns"]:
        said = [each for each in calls if each.model == turn["model"]][turn["round"]]
        if not _is_as_said(turn, said):
            return f"saved {turn['id']} otherwise than it was said"
        shown = {"text": turn["text"], "reasoning": turn["reasoning"]}
        if streamed[turn["id"]] != shown or finished.get(turn["id"]) != turn:
            return f"streamed {turn['id']} otherwise than it was saved"
    if run["mode"] == "regular":
        is_whole = run["conclusion"] == streamed[RESULT]["text"] == calls[-1].content
        return None if is_whole else "lacks part of its conclusion"
    supported = [item for item in run["brief"]["items"] if item["support"] == "supported"]
    return None if len(supported) == CLAIMS else f"has {len(supported)} checked claims"


def _is_as_said(turn: Json, said: Said) -> bool:
    if turn["status"] != "completed" or turn["reasoning"] != said.reasoning:
        return False
    if not (critique := turn["critique"]):
        return bool(turn["text"] == said.content)
    written = json.loads(said.content)
    points = [{key: each[key] for key in written["points"][0]} for each in critique["points"]]
    texts = [critique["position"], *(each["text"] for each in points)]
    is_kept = (points, critique["position"]) == (written["points"], written["position"])
    return is_kept and all(text in turn["text"] for text in texts)


def _streamed(held: Held) -> tuple[dict[str, dict[str, str]], dict[str, Json]]:
    """By the turns' IDs: what the deltas add up to, and the finished turns."""
    texts: dict[str, dict[str, str]] = defaultdict(lambda: {"text": "", "reasoning": ""})
    finished = {}
    for name, data in held.events:
        event = json.loads(data)
        match name:
            case b"snapshot":
                for turn in event["turns"]:
                    texts[turn["id"]] = {"text": turn["text"], "reasoning": turn["reasoning"]}
                    finished[turn["id"]] = turn
            case b"turn.started":
                texts.pop(event["turn_id"], None)
            case b"turn.delta" | b"result.delta":
                texts[event.get("turn_id", RESULT)]["text"] += event["text"]
            case b"turn.reasoning":
                texts[event["turn_id"]]["reasoning"] += event["text"]
            case b"turn.finished":
                finished[event["turn_id"]] = event["turn"]
    return texts, finished
