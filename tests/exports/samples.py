"""Chats to export, made through the API, and readers for what comes back."""

import io
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pypdf
import pypdfium2
from markdown_it import MarkdownIt

from roundtable.extraction.docx.document import read as read_docx
from tests.scripted.gateway import Fail, Say, judged
from tests.support.site import SEATS

READABLE = ("md", "txt", "pdf", "docx")
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# As a careless viewer would read it: with HTML, and any link.
VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
VIEWER.validateLink = lambda url: True

QUESTION = "Should we use PostgreSQL or MongoDB for the billing service?"
ANSWER = r"""## Recommendation

Use **PostgreSQL** for the ledger. It handles 1,200 writes a second. A row costs $5 or $10 a year,
and `Invoice` keeps a List<T> of lines. See [the manual](https://docs.example/manual).

| Option | Transactions | Cost |
|---|:-:|--:|
| PostgreSQL | Serializable | $40 |
| MongoDB | Per document | $57 |

3. Create the schema.
   - Money is *never* a float.
   - ~~Shard early.~~
4. Replay last month:

   ```sql
   SELECT sum(amount) FROM invoices WHERE paid; -- 合计
   ```

> A ledger only grows.

The wait is \(W = \frac{\rho}{\mu (1 - \rho)}\), and in all:

$$
T = \sum_{i=1}^{n} \sqrt{x_i^2 + 1}
- \left(\frac{\hat{a}}{b}\right)
$$
"""
SCRIPTS = [
    "Выбирайте надёжную базу.",
    "Επιλέξτε αξιόπιστη βάση.",
    "请选择可靠的数据库。",
    "信頼できるデータベースを選ぶ。",
    "믿을 수 있는 데이터베이스.",
    "اختر قاعدة بيانات موثوقة.",
    "בחרו מסד נתונים אמין.",
    "भरोसेमंद डेटाबेस चुनें।",
    "เลือกฐานข้อมูลที่เชื่อถือได้",
    "Ship it 🚀 → ∀x ≤ ½ ✓",
]
PIECES = [
    *("`", "``", "```", "*", "**", "_", "~~", "~~~", "<b>", "![", "[", "]", "](", ")", "!", "\\"),
    *("](http://a.b)", "](javascript:x)", "|", "$", "$$", r"\(", r"\)"),
    *("&#10;", "&lt;", "http://a.b/", "===", "---", "[^1]: ", "# ", "- ", "1. ", "> ", "Word. "),
    *("\n", "\n\n", "\r", " ", "    ", "\t", "a|b\n-|-\n", "\u202e", "\ufffc0\ufffc", "重。"),
]


async def decided_chat(user, gateway):
    """An Auditable run with one of everything. Needs a server that can search."""
    prior = await user.decide(await user.ask("Which database for billing?"), "We run one engine.")

    def critique(asked):
        target = asked.passage_with("1,200 writes")
        point = {"stance": "challenge", "target": target, "text": "That figure has no source."}
        return Say({"points": [point], "position": "Measure it first.", "moved_by": [target]})

    def brief(asked):
        ledger, writes, table = map(asked.passage_with, ("the ledger", "1,200", "Serializable"))
        claims = [
            ("answer", [ledger, table], "Keep the ledger\n\nin PostgreSQL."),
            ("risk", [writes, ledger], "Writes may outgrow one machine."),
            ("risk", ["T99"], "An invented claim."),
        ]
        return Say({"items": [{"section": s, "cites": c, "text": text} for s, c, text in claims]})

    answer = Say(ANSWER, reasoning="Private thinking.", chunk=999)
    gateway.on(lambda asked: answer if asked.searched else Say(searches=["ledger"]), model="alpha")
    gateway.on(Say("\n\n".join(SCRIPTS), finish="length", chunk=999), model="beta")
    gateway.on(Say({"refrain": True}), kind="critique")
    gateway.on(critique, kind="critique", model="beta")
    gateway.on(Fail(402, {"error": {"message": "Account 4711 is empty."}}), model="delta")
    gateway.on(brief, kind="brief")
    gateway.on(lambda asked: judged(asked, partial="outgrow"), kind="check")
    chat = await user.chat("auditable", context_note="Private context.")
    run = await user.start(
        QUESTION,
        chat=chat,
        models=[*SEATS, "delta"],
        roles=["architect", None, None, None],
        template="architecture-decision",
        rounds=1,
        pause=True,
        web_search=True,
        prior_art_ids=[prior["id"]],
        attachment_ids=[(await user.attach(chat, "load.txt", b"40 a second"))["id"]],
    )
    await user.steer(await user.waiting(run), note="We have no DBA.")
    await user.steer(await user.waiting(run), note="Be brief.", to_result=True)
    run = await user.finished(run)
    await user.decide(run, "Wait for the benchmark.", "reject")
    await user.decide(run, "PostgreSQL, managed.", "modify")
    return run


async def export(client, chat_id, file_format):
    response = await client.send("GET", f"/chats/{chat_id}/export?format={file_format}")
    assert response.status_code == 200, response.text
    return response


def text_of(file_format, content):
    """What a reader sees, without the white space that line breaks and labels add."""
    match file_format:
        case "md":
            text = "".join(token.content for token in md_tokens(content) if token.type != "inline")
        case "txt":
            text = content.decode()
        case "pdf":
            pages = pypdfium2.PdfDocument(content)
            text = "".join(page.get_textpage().get_text_bounded(bottom=60) for page in pages)
        case "docx":
            text = read_docx(content).text
    return squeezed(text)


def squeezed(text):
    return re.sub(r"[\s\u2060]", "", text)


def md_tokens(content):
    blocks = VIEWER.parse(content.decode())
    return [token for block in blocks for token in (block, *(block.children or []))]


def docx_part(content, name):
    return ElementTree.fromstring(ZipFile(io.BytesIO(content)).read(name))


def assert_in_order(text, *phrases):
    for phrase in phrases:
        _, found, text = text.partition(squeezed(phrase))
        assert found, phrase


def links_of(file_format, content):
    """The words of each link within the file, and those at the place where it arrives."""
    return list(_pdf_links(content) if file_format == "pdf" else _docx_links(content))


def _pdf_links(content):
    reader, pages = pypdf.PdfReader(io.BytesIO(content)), pypdfium2.PdfDocument(content)

    def words_at(page, left, bottom, right, top):
        return squeezed(pages[page].get_textpage().get_text_bounded(left, bottom, right, top))

    for number, page in enumerate(reader.pages):
        for link in (each.get_object() for each in page.get("/Annots", [])):
            if "/Dest" in link:
                place = link["/Dest"].get_object()
                # A heading's place goes by a name.
                is_named = isinstance(place, str)
                target, _, _, top, _ = (
                    reader.named_destinations[place].dest_array if is_named else place
                )
                to = reader.get_page_number(target.get_object())
                yield words_at(number, *link["/Rect"]), words_at(to, 0, top - 50, 600, top)


def _docx_links(content):
    body = docx_part(content, "word/document.xml")
    places = {
        mark.get(f"{WORD}name"): squeezed("".join(paragraph.itertext()))
        for paragraph in body.iter(f"{WORD}p")
        for mark in paragraph.iter(f"{WORD}bookmarkStart")
    }
    for link in body.iter(f"{WORD}hyperlink"):
        if anchor := link.get(f"{WORD}anchor"):
            yield "".join(link.itertext()), places[anchor]
