"""Text from people and models stays text."""

import io
import re
import socket
from datetime import UTC, datetime
from urllib.parse import unquote

import pypdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.exports.document import Document, Heading, Label, Speech, legible, plain
from roundtable.exports.prose import Place, read_prose
from roundtable.exports.writers import md
from roundtable.provenance.passages import split_passages
from tests.exports.samples import (
    PIECES,
    READABLE,
    WORD,
    docx_part,
    export,
    md_tokens,
    squeezed,
    text_of,
)
from tests.scripted.gateway import Say

TYPED = '# Forged *star* <b>bold</b> [link](https://a.example) #panic("x") $$y$$ &amp; </w:t>'


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


async def test_nothing_becomes_markup_is_fetched_or_runs_off_the_page(user, gateway, listener):
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    written = [
        f'![pixel]({url}/a.png) <img src="{url}/b.png"> [page]({url}/c) [run](javascript:alert(1))',
        '### Decision\n\n[^1]: forged\n\n#read("page.typ") **重要。**这是',
        "Escapes \x1b[2J &#27; &#x202e; \u202eand \uffff Tibetan བ",
        "W" * 300,
        ">" * 30 + " deepest",
        r"$$\unknown{x}$$",
        "|".join("abcdefghijkl") + "\n" + "|".join("-" * 12) + "\n" + "|".join("mnopqrstuvwx"),
        "````\n```\nnever closed " + "x" * 200,
    ]
    gateway.on(Say("\n\n".join(written), chunk=999), kind="conclusion")
    run = await user.ask(TYPED)
    await user.call("PATCH", f"/chats/{run['chat_id']}", {"title": TYPED})
    await user.decide(run, f"{TYPED}\n```")

    files = {each: (await export(user, run["chat_id"], each)).content for each in READABLE}

    with pytest.raises(BlockingIOError):
        listener.accept()
    for file_format, content in files.items():
        text = text_of(file_format, content)
        assert text.count(squeezed(TYPED)) == 3, file_format
        for kept in ("<imgsrc=", "[run](javascript:alert(1))", '#read("page.typ")', "W" * 300):
            assert kept in text, file_format
        for kept in ("deepest", r"\unknown{x}", "l:x", "x" * 200, "Transcript"):
            assert kept in text, file_format
        assert not re.search("[\x00-\x1f\u202e\uffff]", text), file_format

    tokens = md_tokens(files["md"])
    assert not {"html_inline", "html_block", "image"} & {token.type for token in tokens}
    assert re.findall("^### (.*)", files["md"].decode(), re.M) == [
        *("Conclusion", "Decision", "Transcript")
    ]
    pdf = pypdf.PdfReader(io.BytesIO(files["pdf"]))
    relations = docx_part(files["docx"], "word/_rels/document.xml.rels")
    for links in (
        {token.attrs["href"] for token in tokens if token.type == "link_open"},
        {link["/A"]["/URI"] for page in pdf.pages for link in page.get("/Annots", [])},
        {each.get("Target") for each in relations if each.get("TargetMode")},
    ):
        assert links == {f"{url}/a.png", f"{url}/c"}
    runs = docx_part(files["docx"], "word/document.xml").iter(f"{WORD}r")
    assert "重要。" in ["".join(r.itertext()) for r in runs if r.find(f".//{WORD}b") is not None]
    assert "showsaboxforeach:U+0F56." in text_of("pdf", files["pdf"])
    for page in pypdfium2.PdfDocument(files["pdf"]):
        assert page.get_textpage().get_text_bounded(left=page.get_width() - 60, right=9999) == ""


async def test_the_file_name_is_safe_and_a_web_app_elsewhere_may_read_it(gateway, serve):
    origin = "https://app.example"
    guest = (await serve(ROUNDTABLE_CORS_ORIGINS=origin)).guest
    guest.headers["Origin"] = origin
    chat = await guest.chat()
    for title, fallback, full in [
        (
            '../..\\Café: "x";\r\nSet-Cookie=\u202eexe.',
            "-Cafe-x-Set-Cookie-exe",
            "-Café-x-Set-Cookie-exe",
        ),
        ("数据库？ हिन्दी", "", "-数据库-हिन्दी"),
        ("CON", "-CON", "-CON"),
        ("?*", "", ""),
        ("𠮷" * 200, "", "-" + "𠮷" * 50),
    ]:
        await guest.call("PATCH", f"/chats/{chat['id']}", {"title": title})
        headers = (await export(guest, chat["id"], "json")).headers

        assert headers["Content-Disposition"].isascii()
        assert unquote(headers["Content-Disposition"]) == (
            f'attachment; filename="roundtable{fallback}.json"; '
            f"filename*=UTF-8''roundtable{full}.json"
        )
    assert "Content-Disposition" in headers["Access-Control-Expose-Headers"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_mix_of_markup_escapes_into_the_markdown(text):
    def tokens(*blocks):
        return md_tokens(md.write(Document("", "", datetime.now(UTC), blocks)))[3:]

    passages = split_passages("T1", text)
    places = [Place(each.start, Label("passage", each.id)) for each in passages]

    spoken, typed = (
        tokens(Speech(read_prose(text, places)), Heading(1, "End")),
        tokens(*plain(text)),
    )

    kinds = [token.type for token in spoken]
    assert not {"html_inline", "html_block", "image"} & set(kinds)
    assert (kinds.count("heading_open"), spoken[-2].content) == (1, "End")
    assert all(each.attrs["href"].startswith("http") for each in spoken if each.type == "link_open")
    shown = "".join(token.content for token in spoken if token.type == "text")
    assert all(shown.count(f"[{each.id}]") == 1 for each in passages)
    assert {token.tag for token in typed} <= {"", "p", "br"}
    shown = "".join(token.content for token in typed if token.type == "text")
    assert squeezed(shown) == squeezed(legible(text))
