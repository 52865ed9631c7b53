"""A file and a terminal show a model's text as the web app does, whose tests have these cases."""

import json
import re
from pathlib import Path

import pytest

from roundtable.exports import document as doc
from roundtable.exports.prose import Place, read_prose
from tests.scripted.gateway import Say

CASES = Path(__file__).parents[2] / "frontend/src/markdown/readings.json"
READINGS = json.loads(CASES.read_text(encoding="utf-8"))
TAGS = {"strong": "strong", "em": "em", "s": "del", "code": "code"}


def shown(part):
    match part:
        case list():
            return "".join(map(shown, part))
        case doc.Text(text, marks):
            text = text.replace("\n", "<break>")
            for mark in reversed(TAGS):
                text = f"<{TAGS[mark]}>{text}</{TAGS[mark]}>" if mark in marks else text
            return text
        case doc.Formula(source):
            return f"<math>{' '.join(source.split())}</math>"
        case doc.Code(text):
            return f"<code>{text}</code>"
        case doc.Label():
            return f"[{part.text}]"
        case doc.Paragraph(inner) | doc.Quote(inner) | doc.Items(inner) | doc.Table(inner):
            return shown(list(inner))


def read(text, *places, unfinished=False):
    """Each piece of text has all its marks, so neighbours' tags are joined."""
    blocks = read_prose(text, places, unfinished=unfinished)
    return re.sub(r"</(\w+)><\1>", "", shown(blocks))


@pytest.mark.parametrize(("text", "meant"), READINGS["whole"])
def test_a_text_reads_as_it_was_meant(text, meant):
    assert read(text) == meant


@pytest.mark.parametrize(("text", "meant"), READINGS["unfinished"])
def test_a_text_that_broke_off_reads_as_it_was_meant(text, meant):
    assert read(text, unfinished=True) == meant


def test_a_passage_keeps_its_label_in_a_text_that_broke_off():
    label = doc.Label("passage", "T1.2")

    assert read("2*3*4. **Two", Place(7, label), unfinished=True) == (
        "2*3*4. [T1.2]<strong>Two</strong>"
    )


@pytest.mark.parametrize("finish", ["length", None])
async def test_an_export_closes_what_a_turn_or_a_conclusion_broke_off_in(user, gateway, finish):
    gateway.on(Say("A turn in **bold", finish=finish), model="gamma")
    gateway.on(Say("An end in **bold", finish=finish), kind="conclusion")
    run = await user.ask()

    file = await user.send("GET", f"/chats/{run['chat_id']}/export?format=txt")

    assert "A turn in bold" in file.text and "An end in bold" in file.text
