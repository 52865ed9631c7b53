"""Documents through the real server: read, shown to the seats, cited, shared and counted."""

import base64
import json
from pathlib import Path

import pytest

from roundtable.council import sight
from tests.scripted.gateway import Say
from tests.support import files, mails, workbooks
from tests.support.samples import samples
from tests.support.site import codes

SAMPLES = samples()
SCANNED = files.pdf("The offer is on the next page.", files.SCAN)


@pytest.fixture
async def user(gateway, serve):
    """Of the seats, only alpha can see."""
    Path("roundtable.toml").write_text('[[models]]\nid = "alpha"\nimages = true')
    return await (await serve()).sign_in()


def citing(gateway, words):
    gateway.on(lambda asked: Say(f"It is dear [{asked.source_with(words)}]."), kind="answer")


async def test_every_format_is_named_and_has_a_kind_that_released_clients_know(user):
    chat = await user.chat()
    kinds = {"pdf": "pdf", "docx": "docx", "png": "image", "heic": "image"}

    for name, (data, words) in SAMPLES.items():
        file = await user.attach(chat, f"SAMPLE.{name.upper()}", data)

        assert (file["format"], file["kind"]) == (name, kinds.get(name, "text"))
        assert words in file["text"]


@pytest.mark.parametrize(
    ("name", "data", "words", "locator"),
    [
        ("a.ods", SAMPLES["ods"][0], "Rent", "sheet 1 (Budget), row 4"),
        ("a.pptx", SAMPLES["pptx"][0], "Birch", "slide 1"),
        ("a.ipynb", SAMPLES["ipynb"][0], "euros", "cell 1"),
        ("a.epub", SAMPLES["epub"][0], "euros", "Handbook"),
        ("a.xls", b"Item;Cost\nRent;5\n", "Rent", "row 2"),
        (
            "a.msg",
            mails.msg(files={"plan.xlsx": SAMPLES["xlsx"][0]}),
            "Rent",
            "attachment 1 (plan.xlsx), sheet 1 (Budget), row 4",
        ),
    ],
    ids=["sheet", "slide", "cell", "heading", "text as a sheet", "attachment"],
)
async def test_a_citation_names_its_place(user, gateway, name, data, words, locator):
    chat = await user.chat()
    file = await user.attach(chat, name, data)
    citing(gateway, words)

    run = await user.ask(chat=chat, attachment_ids=[file["id"]])

    assert [each["locator"] for each in run["sources"][0]["passages"]] == [locator]


async def test_a_scanned_page_is_named_to_all_and_shown_to_seats_that_see(
    either_database, user, gateway
):
    chat = await user.chat("auditable")
    photo = await user.attach(chat, "photo.png", files.image())
    file = await user.attach(chat, "offer.pdf", SCANNED)
    citing(gateway, "Warning")

    run = await user.ask(chat=chat, attachment_ids=[photo["id"], file["id"]])

    path = f"/chats/{chat['id']}/attachments/{file['id']}/pictures"
    shown = await user.send("GET", f"{path}/1")
    url = f"data:{shown.headers['content-type']};base64,{base64.b64encode(shown.content).decode()}"
    [warning] = file["warnings"]
    assert (file["pictures"], "page 2" in warning) == (["page 2"], True)
    for asked in (*gateway.calls(kind="answer"), *gateway.calls(kind="critique")):
        assert asked.images[1:] == [url] * (asked.model == "alpha")
        assert (warning in asked.prompt, "image 2 is page 2" in asked.prompt) == (True, True)
    assert "IMAGES_NOT_SEEN" in codes(run)
    assert [each["locator"] for each in run["sources"][0]["passages"]] == ["page 2"]
    assert "from its picture" in gateway.calls(kind="check")[0].prompt
    for number in (0, 2, 10**30):
        assert (await user.refusal("GET", f"{path}/{number}"))[0] == 404


async def test_a_warning_goes_with_its_passage_to_the_checker_and_into_exports(user, gateway):
    chat = await user.chat("auditable")
    file = await user.attach(chat, "offer.pdf", files.pdf(f"Fee 250\n{files.SCAN}"))
    citing(gateway, "Fee 250")

    run = await user.ask(chat=chat, attachment_ids=[file["id"]])

    [passage] = run["sources"][0]["passages"]
    export = await user.send("GET", f"/chats/{chat['id']}/export?format=txt")
    assert "scan" in passage["warning"]
    assert f"(Warning: {passage['warning']}) Fee 250" in gateway.calls(kind="check")[0].prompt
    assert passage["warning"] in " ".join(export.text.split())


async def test_pictures_that_find_no_room_are_announced(gateway, serve):
    Path("roundtable.toml").write_text(
        '[[models]]\nid = "alpha"\nimages = true\ncontext_length = 16000'
    )
    user = await (await serve()).sign_in()
    chat = await user.chat()
    file = await user.attach(chat, "scan.pdf", files.pdf(*[files.SCAN] * 4))

    run = await user.ask(chat=chat, attachment_ids=[file["id"]])

    assert len(gateway.calls(kind="answer", model="alpha")[0].images) == 2
    assert "room for 2 of the 4 pictures" in json.dumps(run["notices"])


async def test_a_file_that_is_attached_twice_counts_once(either_database, user, gateway):
    chat = await user.chat()
    first, again, later = [await user.attach(chat, f"{n}.pdf", SCANNED) for n in "abc"]

    async def needed(*attached):
        ids = [("attachment_id", each["id"]) for each in attached]
        return (await user.get(f"/chats/{chat['id']}/context", params=ids))["attachment_tokens"]

    assert await needed(first, again) - await needed(first) < 20 < await needed(again)
    await user.ask(chat=chat, attachment_ids=[first["id"], again["id"]])
    run = await user.ask("And now?", chat=chat, attachment_ids=[later["id"]])

    for asked in gateway.calls(kind="answer", model="alpha"):
        assert (asked.prompt.count("on the next page"), len(asked.images)) == (1, 1)
        assert "Also attached as: b.pdf" in asked.prompt
    assert {*run["source_numbers"]["files"].values()} == {"S1"}

    await user.call("POST", f"/chats/{chat['id']}/compact")
    await user.ask("And after that?", chat=chat)

    prompt = gateway.calls(kind="answer")[-1].prompt
    assert ("[S1.1] The offer" in prompt, "no longer shown" in prompt) == (True, False)


async def test_an_image_that_is_attached_again_is_among_the_latest(user, gateway, monkeypatch):
    monkeypatch.setattr(sight, "MAX_IMAGES", 1)
    chat = await user.chat()

    for colour in ("red", "blue", "red"):
        file = await user.attach(chat, "a.png", files.image(colour=colour))
        await user.ask(chat=chat, attachment_ids=[file["id"]])

    red, blue, again = (each.images for each in gateway.calls(kind="answer", model="alpha"))
    assert red == again != blue


async def test_a_share_names_no_sheet_or_attachment_of_a_private_file(user, gateway):
    chat = await user.chat()
    tabs = workbooks.Tab("Open", [["x"]]), workbooks.Tab("Layoffs", [["Rent", 5]], hidden=True)
    file = await user.attach(
        chat, "a.msg", mails.msg(files={"Heron.xlsx": workbooks.workbook("xlsx", *tabs)})
    )
    citing(gateway, "Rent")
    await user.ask(chat=chat, attachment_ids=[file["id"]])

    [public] = (await user.get(f"/chats/{chat['id']}/share"))["preview"]["runs"]

    assert ("Heron" in json.dumps(file["warnings"]), "Layoffs" in file["text"]) == (True, True)
    assert [word for word in ("Heron", "Layoffs") if word in json.dumps(public)] == []
    assert public["sources"][0]["passages"][0]["locator"] == "attachment 1, sheet 2, row 1"
