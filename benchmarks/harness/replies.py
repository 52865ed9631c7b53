"""What the gateway says: new prose for every call, or the JSON that its stage wants."""

import json
import re
from itertools import count, pairwise
from typing import Any

from benchmarks.harness.prose import prose, tokens

MODELS = ("alpha", "beta", "gamma")
CLAIMS = 3

_seeds = count(1)


def reply_to(prompt: str, length: int, critique_share: float, ending: str) -> list[str]:
    """The reply, in exactly `length` pieces."""
    if check := check_of(prompt):
        return _in_pieces(check, length)
    if "<responses_to_evaluate>" in prompt:
        return _in_pieces(_ranking(length), length)
    if '<turn id="' not in prompt:
        *pieces, last = tokens(next(_seeds), length)
        return [*pieces, last + ending]
    if is_for_a_brief(prompt):
        return _in_pieces(_brief(prompt), length)
    return _in_pieces(_critique(prompt, round(length * critique_share) // 3), length)


def is_for_a_brief(prompt: str) -> bool:
    return prompt.startswith("You are the organizer")


def check_of(prompt: str) -> dict[str, Any] | None:
    """The reply to either of the checker's calls. None if the prompt is for neither."""
    if '<claim item="' in prompt:
        return _support(prompt)
    return _standing(prompt) if '<claim number="' in prompt else None


def passages_in(prompt: str) -> dict[str, str]:
    return dict(re.findall(r"^\[(T\d+\.\d+)\] (.*)$", prompt, re.MULTILINE))


def peers_passages_in(prompt: str) -> list[str]:
    own = re.findall(r'<turn id="(T\d+)"[^>]* yours="true"', prompt)
    return [id_ for id_ in passages_in(prompt) if id_.split(".")[0] not in own]


def _critique(prompt: str, words: int) -> dict[str, Any]:
    """Two points and a position, each of so many words."""
    targets = peers_passages_in(prompt)
    points = [
        {"stance": stance, "target": target, "text": prose(next(_seeds), words)}
        for stance, target in (("agree", targets[0]), ("challenge", targets[-1]))
    ]
    position = prose(next(_seeds), words)
    return {"refrain": False, "points": points, "position": position, "moved_by": []}


def _brief(prompt: str) -> dict[str, Any]:
    passages = passages_in(prompt)
    cited = sorted(id_ for id_ in passages if id_.endswith(".1"))[:CLAIMS]
    sections = ("answer", "insight", "risk")
    return {
        "items": [
            {"section": section, "cites": [id_], "text": passages[id_].split(". ")[0]}
            for section, id_ in zip(sections, cited, strict=True)
        ]
    }


def _support(prompt: str) -> dict[str, Any]:
    return {
        "verdicts": [
            {"item": int(number), "reason": prose(next(_seeds), 12), "verdict": "supported"}
            for number in re.findall(r'<claim item="(\d+)"', prompt)
        ]
    }


def _standing(prompt: str) -> dict[str, Any]:
    shown: dict[str, list[str]] = {}
    for turn, seat in re.findall(r'<turn id="(T\d+)" seat="(\w)"', prompt):
        shown.setdefault(seat, []).append(f"{turn}.1")
    seats = [{"seat": seat, "passages": passages} for seat, passages in shown.items()]
    claims = re.findall(r'<claim number="(\d+)"', prompt)
    stances = [each | {"first": "for", "last": "for"} for each in seats]
    return {
        "tally": [each | {"first": "yes", "last": "yes", "moved_by": []} for each in seats],
        "standing": [{"item": int(number), "seats": stances} for number in claims],
        "closed": [],
    }


def _ranking(length: int) -> dict[str, Any]:
    """llm-council-core's second stage."""
    labels = [f"Response {letter}" for letter in "ABC"]
    scores = {label: 9 - place for place, label in enumerate(labels)}
    return {"ranking": labels, "scores": scores, "notes": prose(next(_seeds), length // 2)}


def _in_pieces(reply: dict[str, Any], pieces: int) -> list[str]:
    text = json.dumps(reply)
    cuts = (len(text) * place // pieces for place in range(pieces + 1))
    return [text[start:end] for start, end in pairwise(cuts)]
