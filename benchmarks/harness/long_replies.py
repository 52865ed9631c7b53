"""What the gateway says in the realistic council: essays, and critiques of many points."""

import json
import random
import re
from typing import Any

from benchmarks.harness.essays import Writer
from benchmarks.harness.replies import check_of, is_for_a_brief, passages_in, peers_passages_in

POINTS = 8
CLAIMS = 12

_STANCES = ("agree", "challenge", "extend")
_SECTIONS = ("answer", *["insight", "risk"] * CLAIMS)


def long_reply_to(prompt: str, tokens: int, seed: int) -> str:
    """A turn or a conclusion has about `tokens`. A brief and its check are as long as they come."""
    if check := check_of(prompt):
        return _as_json(check)
    if '<turn id="' not in prompt:
        return Writer(seed).essay(tokens)
    return _as_json(_brief(prompt) if is_for_a_brief(prompt) else _critique(prompt, tokens, seed))


def _critique(prompt: str, tokens: int, seed: int) -> dict[str, Any]:
    writer, chance, share = Writer(seed), random.Random(seed), tokens // (POINTS + 2)
    points = [
        {"stance": chance.choice(_STANCES), "target": target, "text": writer.sentences(share)}
        for target in chance.sample(peers_passages_in(prompt), POINTS)
    ]
    return {"refrain": False, "points": points, "position": writer.sentences(share), "moved_by": []}


def _brief(prompt: str) -> dict[str, Any]:
    """Each claim is the first sentence of a passage, and they come from all over the debate."""
    sentences = {
        id_: sentence[1]
        for id_, text in passages_in(prompt).items()
        if (sentence := re.match(r"(?:\(.*?\) )?([A-Z].*?\.)(?: |$)", text))
    }
    cited = sorted(sentences)[:: len(sentences) // CLAIMS][:CLAIMS]
    return {
        "items": [
            {"section": section, "cites": [id_], "text": sentences[id_]}
            for section, id_ in zip(_SECTIONS, cited, strict=False)
        ]
    }


def _as_json(reply: dict[str, Any]) -> str:
    return json.dumps(reply, ensure_ascii=False, indent=2)
