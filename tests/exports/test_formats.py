"""What each format holds, and in which order."""

import asyncio
import io
import threading

import pypdf

from roundtable_schemas.exports import ChatExport
from tests.exports.samples import (
    QUESTION,
    READABLE,
    SCRIPTS,
    WORD,
    assert_in_order,
    decided_chat,
    docx_part,
    export,
    links_of,
    md_tokens,
    squeezed,
    text_of,
)
from tests.scripted.gateway import Fail, Say
from tests.support.site import all_have_text, turn_of

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


async def test_a_decided_chat_in_every_format(gateway, serve):
    site = await serve(TAVILY_API_KEY="key", TAVILY_BASE_URL=gateway.url)
    user = await site.sign_in()
    run = await decided_chat(user, gateway)
    files = {each: (await export(user, run["chat_id"], each)).content for each in READABLE}
    whole = await export(user, run["chat_id"], "json")

    assert ChatExport.model_validate_json(whole.content).version == 1
    assert whole.json()["chat"] == await user.get(f"/chats/{run['chat_id']}")
    answer, challenge = turn_of(run, "alpha"), turn_of(run, "beta", 1)["critique"]["points"][0]
    cited = run["brief"]["items"][0]["citations"][0]["passage_id"]
    for file_format, content in files.items():
        text = text_of(file_format, content)
        assert_in_order(
            text,
            *(QUESTION, "alpha (Architect)", "Architecture decision", "load.txt"),
            *("Prior art", "We run one engine.", "(delta) was lost in round zero."),
            *("Brief", "Answer", "Keep the ledger in PostgreSQL. [1][2]", "●", "own knowledge"),
            *(
                "Conditions and risks",
                "Writes may outgrow one machine. [3][1]",
                "Only partly supported.",
            ),
            *("Notes", f"[1] {cited} · Seat {answer['seat']} · alpha · Independent answers"),
            *("Use PostgreSQL for the ledger.", "Rejected", "An invented claim.", "“T99”"),
            *("Left out", f"challenged {challenge['target']}", "That figure has no source."),
            *("Decision", "Modified", "PostgreSQL, managed.", run["result_sha256"]),
            *("Superseded", "Rejected", "Wait for the benchmark.", "Transcript", "Independent"),
            *(cited, "Use PostgreSQL for the ledger.", "$5 or $10", "List<T>", "Serializable"),
            *("Money is never a float.", "SELECT sum(amount)", "“ledger”", "A second view"),
            *("Steering by someone@example.com", "We have no DBA.", "Critique round 1"),
            *(f"Challenges {challenge['target']}", "Says it was moved", "Steering", "Be brief."),
        )
        assert "skipped" not in text
        for state in ("Failed.", "Refrained:", "Cutoff:"):
            assert state in text, file_format
        for private in ("Private thinking.", "Private context.", "Account 4711"):
            assert private in whole.text
            assert squeezed(private) not in text, file_format
        if file_format != "pdf":
            assert_in_order(text, *SCRIPTS)

    assert b"- Keep the ledger in PostgreSQL." in files["txt"]
    kinds = {token.type for token in md_tokens(files["md"])}
    assert kinds >= {"table_open", "ordered_list_open", "fence", "s_open", "link_open"}
    check_pdf(files["pdf"], cited)
    check_docx(files["docx"], cited)


def check_pdf(content, cited):
    reader, links = pypdf.PdfReader(io.BytesIO(content)), links_of("pdf", content)

    for label, arrival in [
        ("[1]", f"[1]{cited}·Seat"),
        (cited, f"{cited}UsePostgreSQLfortheledger."),
        (cited, f"[1]{cited}·Seat"),
        ("[1]", "KeeptheledgerinPostgreSQL."),
    ]:
        assert any(label in start and arrival in end for start, end in links), (label, arrival)
    assert [each.title for each in reader.outline[1] if not isinstance(each, list)] == [
        *("Brief", "Notes", "Rejected by the citation check", "Left out of the brief"),
        *("Decision", "Transcript"),
    ]

    fonts = {
        str(font.get_object()["/BaseFont"])
        for page in reader.pages
        for font in page["/Resources"]["/Font"].values()
    }
    for script in ("CJK", "Arabic", "Hebrew", "Devanagari", "Thai", "Emoji", "Math"):
        assert any(script in font for font in fonts), script
    text = text_of("pdf", content)
    assert_in_order(text, *SCRIPTS[:5])
    assert "nofont" not in text
    assert "\\frac" not in text


def check_docx(content, cited):
    body, links = docx_part(content, "word/document.xml"), links_of("docx", content)
    assert any(start == "[1]" and end.startswith(f"[1]{cited}") for start, end in links)
    assert any(start == cited and end.startswith(f"[{cited}]UsePost") for start, end in links)

    defined = {each.get(f"{WORD}styleId") for each in docx_part(content, "word/styles.xml")}
    used = {each.get(f"{WORD}val") for each in body.iter() if each.tag.endswith("Style")}
    assert {"Title", "Heading1", "Heading4", "Quote", "Code", "Table"} <= used <= defined
    starts = docx_part(content, "word/numbering.xml").iter(f"{WORD}start")
    assert "3" in [each.get(f"{WORD}val") for each in starts]
    assert ["".join(each.itertext()) for each in body.iter(f"{MATH}den")] == ["μ(1−ρ)", "b"]


async def test_a_guests_runs_in_every_state_and_never_the_chats_key(site, gateway):
    guest, gate = site.guest, threading.Event()
    chat = await guest.chat()
    empty = await export(guest, chat["id"], "docx")
    await guest.ask("First? " + "line\n" * 20 + "The end.", chat=chat)
    gateway.on(Fail(402), kind="answer")
    await guest.ask("Second?", chat=chat)
    gateway.on(Say("Half a thought", chunk=99, hold=gate), kind="answer")
    stopped = await guest.once(await guest.start("Third?", chat=chat), all_have_text)
    await guest.call("POST", f"/runs/{stopped['id']}/stop")
    await guest.finished(stopped)
    await guest.once(await guest.start("Fourth?", chat=chat), all_have_text)

    files = await asyncio.gather(*(export(guest, chat["id"], each) for each in ("txt", "pdf")))
    gate.set()

    assert_in_order(text_of("docx", empty.content), "Untitled chat", "Nothing has been asked")
    for file_format, file in zip(("txt", "pdf"), files, strict=True):
        text = text_of(file_format, file.content)
        assert_in_order(
            text,
            *("1. First?", "Conclusion", "The council favours PostgreSQL."),
            *("The whole question", "The end.", "2. Second?", "No result", "The run failed."),
            *("3. Third?", "The run was stopped.", "Half a thought", "Stopped."),
            *("4. Fourth?", "still at work", "Half a thought", "Still writing"),
        )
        assert chat["id"] not in text + str(file.headers) + file.content.decode("latin-1")


async def test_an_attached_file_is_followed_from_the_claim_to_its_words(user, gateway):
    def answer(asked):
        price, sla = map(asked.source_with, ("$40", "invoicing"))
        return Say(f"**Buy it** at $40 a seat [{price}]. The SLA covers invoicing [{sla}, S9.9].")

    def brief(asked):
        claims = [
            ("answer", "Buy it", "**Buy** at $40 a seat."),
            ("risk", "SLA", "The SLA covers invoicing."),
        ]
        return Say(
            {
                "items": [
                    {"section": section, "cites": [asked.passage_with(words)], "text": text}
                    for section, words, text in claims
                ]
            }
        )

    def check(asked):
        conflict = {
            "reason": "The file excludes it.",
            "conflicts_with": [asked.source_with("invoicing")],
        }
        verdicts = [
            {"item": 1, "reason": "It says so.", "verdict": "supported"},
            {"item": 2, "verdict": "unsupported", **conflict},
        ]
        misreport = {"passage": asked.passage_with("SLA covers"), **conflict}
        return Say({"misreports": [misreport], "verdicts": verdicts})

    gateway.on(answer, kind="answer")
    gateway.on(brief, kind="brief")
    gateway.on(check, kind="check")
    chat = await user.chat("auditable")
    offer = "# Price\nA seat is $40.\n# Service\nThe SLA excludes invoicing.\n# Bank\nNobody cites."
    file = await user.attach(chat, "offer.md", offer.encode())
    run = await user.ask("Buy it?", chat=chat, attachment_ids=[file["id"]])

    files = {each: (await export(user, chat["id"], each)).content for each in READABLE}
    memo = await user.send("GET", f"/runs/{run['id']}/memo")

    opening = (
        *("misreported a source", "The SLA covers invoicing", "The SLA excludes invoicing."),
        *("Answer", "Buy at $40 a seat.", "A ● B ● C ● Rests on S1", run["brief"]["tally"]["line"]),
    )
    assert_in_order(text_of("pdf", memo.content), *opening, "Main sources", "offer.md")
    for file_format, content in files.items():
        text = text_of(file_format, content)
        assert_in_order(
            text,
            *(*opening, "Notes", "Buy it at $40 a seat [S1.1].", "Rejected", "says otherwise"),
            *("The SLA excludes invoicing.", "Sources", "offer.md", "Price · cited in T1.1"),
            *("A seat is $40.", "Transcript", "[S1.2, S9.9 (unknown source)]"),
        )
        assert "Nobodycites" not in text
    for file_format in ("pdf", "docx"):
        links = links_of(file_format, files[file_format])
        assert any("S1.1" in start and "Price·citedin" in end for start, end in links)
