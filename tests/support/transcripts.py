"""Finished turns, made by the product's own splitter and critique reader."""

import json

from roundtable.council.critique import CritiqueReader
from roundtable.provenance.passages import split_passages
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.replay import replay
from roundtable_schemas.audits import AuditedCall
from roundtable_schemas.turns import Turn


def turn(id_, seat, text, status="completed"):
    passages = split_passages(id_, text) if status == "completed" else []
    fields = {"round": 0, "model": "m", "provider": "p"}
    return Turn(id=id_, seat=seat, status=status, text=text, passages=passages, **fields)


def critique(id_, seat, readable, *points, round_=1, **fields):
    written = {"points": [{"stance": s, "target": t, "text": text} for s, t, text in points]}
    rendered = CritiqueReader(id_, readable).read(json.dumps(written | fields), cut_off=False)
    update = {"round": round_, "critique": rendered.critique, "passages": rendered.passages}
    return turn(id_, seat, rendered.text).model_copy(update=update)


def item(cites, text="Use PostgreSQL.", section="answer"):
    return {"section": section, "cites": cites, "text": text}


def brief_from(turns, items, *, sources=(), support=None, standing=None):
    """What the rules make of these replies. A check that is None was not made."""
    unknown = dict.fromkeys(["turn_id", "answered_by", "error", "prompt_sha256", "messages"])
    replies = [
        ("result", "", {"items": items}),
        ("check", "support", support),
        ("check", "standing", standing),
    ]
    calls = [
        AuditedCall(
            purpose=purpose,
            task=task,
            output=json.dumps(reply),
            model="m",
            provider="p",
            cut_off=False,
            **unknown,
        )
        for purpose, task, reply in replies
        if reply is not None
    ]
    return replay(Proceedings("Should we?", turns, sources), calls).brief
