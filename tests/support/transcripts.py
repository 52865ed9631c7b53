"""Finished turns, made by the product's own splitter and critique reader."""

import json

from roundtable.council.critique import CritiqueReader
from roundtable.provenance.passages import split_passages
from roundtable_schemas.turns import Turn


def turn(id_, seat, text, status="completed"):
    passages = split_passages(id_, text) if status == "completed" else []
    fields = {"round": 0, "model": "m", "provider": "p"}
    return Turn(id=id_, seat=seat, status=status, text=text, passages=passages, **fields)


def critique(id_, seat, readable, *points, **fields):
    written = {"points": [{"stance": s, "target": t, "text": text} for s, t, text in points]}
    rendered = CritiqueReader(id_, readable).read(json.dumps(written | fields), cut_off=False)
    update = {"round": 1, "critique": rendered.critique, "passages": rendered.passages}
    return turn(id_, seat, rendered.text).model_copy(update=update)


def item(cites, text="Use PostgreSQL.", section="answer"):
    return {"section": section, "cites": cites, "text": text}
