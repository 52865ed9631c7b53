"""The memo: what it holds, who gets it, and that no brief makes it longer than two pages."""

import re
import shutil
import subprocess
import threading
from functools import cache

import pypdfium2
import pytest
from limits import RateLimitItemPerMinute

from roundtable.exports import service
from roundtable_schemas.runs import Notice
from tests.exports.records import STUDY, TALLY, brief, claim, sourced_run, sources, written
from tests.exports.samples import READABLE, assert_in_order, squeezed, text_of
from tests.scripted.gateway import Fail, Say

SECTIONS = ("answer", "risk", "disagreement", "next_step")
FILLINGS = {
    "prose": "The vendor is cheaper, unless the volume doubles. ",
    "chinese": "请选择可靠的数据库，除非交易量翻倍。",
    "wide letters": "W",
    "the widest glyphs": "﷽⸻",
    "tall scripts": "မြန်မာဘာသာ اختر قاعدة بيانات ",
    "no font": "བོད་ཡིག་",
    "lines": "a\n\n",
    "code": "`illicit.lil(i)` ",
    "formulas": r"\(\frac{a}{\frac{b}{c}}\) and so on, ",
    "tall formulas": r"\(\begin{matrix}" + r"a\\" * 35 + r"\end{matrix}\) ",
}
WORST_CASES = [(name, 2_000) for name in FILLINGS] + [
    *(("prose", 20), ("prose", 300), ("chinese", 120), ("tall formulas", 160)),
]


@cache
def crowded(file_format, filling, chars):
    """100 claims of `chars` characters, with their number at each end, and much of all else."""

    def text(length):
        return (FILLINGS[filling] * length)[:length]

    def claims(section, numbers):
        partial = {"support": "partial", "support_reason": text(chars // 8)}
        return [claim(section, f"«{n} {text(chars - 12)} {n}»", "T1.2", **partial) for n in numbers]

    full = brief()
    full.items = [c for at, each in enumerate(SECTIONS) for c in claims(each, range(at, 80, 4))]
    full.corrections = claims("agreement", range(80, 100))
    full.misreports = [full.misreports[0].model_copy(update={"quote": text(chars)})] * 50
    full.tally.line = text(300)
    web = sources()[1].model_copy(update={"title": text(500), "url": f"{STUDY}/{'x' * chars}"})
    more = [web.model_copy(update={"id": f"S{n}", "passages": []}) for n in range(4, 60)]
    run = sourced_run(
        brief=full,
        question=f"Start. {text(99_980)} The end?",
        sources=[*sources(), *more],
        notices=[Notice(code="", message=text(300))] * 5,
    )
    for seat in run.seats:
        seat.model = text(chars // 7)
    return written(file_format, run, memo=True, decided=[text(2 * chars)])


@pytest.mark.parametrize("file_format", READABLE)
def test_a_memo_has_what_a_decision_turns_on_and_not_the_debate(file_format):
    content = written(file_format, sourced_run(), memo=True, decided=["Wait.", "Buy for a year."])

    text = text_of(file_format, content)
    assert_in_order(
        text,
        *("Should we build billing", "misreported a source", "61 companies", "23 organisations"),
        *("Answer", "Buy it, run migrate", "A ● C ● D ◑ Rests on S1", TALLY, "● for it"),
        *("Conditions and risks", "Open disagreements", "own knowledge", "Corrections"),
        *("Next steps", "Decision", "Modified on 4 March 2026", "Buy for a year."),
        *("Main sources", "proposal.pdf (row 7; page 3)", "2023-02-21", STUDY),
        *("Who sat", "A: alpha; C: gamma; D: delta", "1 agreement, 2 rejected claims"),
    )
    assert not re.search("Wait|Amazon|Itsaves|forroom", text)


@pytest.mark.parametrize(("filling", "chars"), WORST_CASES)
def test_no_brief_makes_a_third_page_or_half_a_claim(filling, chars):
    pages = pypdfium2.PdfDocument(crowded("pdf", filling, chars))
    text = crowded("txt", filling, chars).decode()

    shown = re.findall(r"«(\d+)", text)
    assert len(pages) <= 2
    assert shown == re.findall(r"(\d+)»", text)
    assert "misreported a source 50 times" in text
    assert re.search(r"Start\..{300,} \[…\]", text) or re.search("[:,] the question", text)
    assert "0" in shown or filling in ("the widest glyphs", "tall formulas")
    kinds = r"(\d+) (?:parts? of the answer|condition|open disagreement|correction|next step)"
    left_out = re.findall(kinds, text.partition("Left out for room:")[2])
    assert len(shown) + sum(map(int, left_out)) == 100
    assert "Left out for room" in pages[len(pages) - 1].get_textpage().get_text_bounded()


def test_a_long_list_crowds_out_no_other_part():
    text = squeezed(crowded("txt", "prose", 300).decode())

    assert_in_order(
        text,
        *("Start.", "[…]", "The end?", "«0", "«1", "«2", "«80", "«3", "Modified", "Who sat"),
        "the middle of the question",
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice lays the pages out.")
def test_a_docx_keeps_to_two_pages_too(tmp_path):
    files = [tmp_path / f"{filling} {chars}.docx" for filling, chars in WORST_CASES]
    for file, case in zip(files, WORST_CASES, strict=True):
        file.write_bytes(crowded("docx", *case))

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path]
    subprocess.run([*convert, *files], check=True, capture_output=True)

    pages = {file.stem: len(pypdfium2.PdfDocument(file.with_suffix(".pdf"))) for file in files}
    assert {name: count for name, count in pages.items() if count > 2} == {}


async def test_a_memo_is_of_one_run_and_has_the_limits_of_an_export(site, user, monkeypatch):
    chat = await user.chat("auditable")
    earlier, run = [await user.ask(each, chat=chat) for each in ("Which queue?", "Which store?")]
    await user.decide(earlier, "Kafka it is.")
    path = f"/runs/{run['id']}/memo"

    default = await user.send("GET", path)
    text = (await user.send("GET", f"{path}?format=txt")).text
    decided = (await user.send("GET", f"/runs/{earlier['id']}/memo?format=md")).text

    assert default.headers["Content-Type"] == "application/pdf"
    assert 'filename="roundtable-memo-' in default.headers["Content-Disposition"]
    assert_in_order(text_of("pdf", default.content), "Which store?", "Answer", "Who sat")
    assert ("Which queue?" in text, "Kafka" in text, "Kafka it is." in decided) == (0, 0, 1)
    for stranger in (site.guest, await site.sign_in("other@example.com")):
        assert await stranger.refusal("GET", path) == (404, "NOT_FOUND")
    assert await user.refusal("GET", f"{path}?format=json") == (422, "INVALID_REQUEST")
    monkeypatch.setattr(service, "MAX_SECONDS", 0)
    assert await user.refusal("GET", path) == (503, "EXPORT_FAILED")
    monkeypatch.setitem(service.MAX_CHARACTERS, "pdf", 10)
    monkeypatch.setattr(service, "EXPORTS", RateLimitItemPerMinute(1, namespace="few"))
    assert await user.refusal("GET", path) == (409, "CHAT_TOO_LARGE")
    assert await user.refusal("GET", path) == (429, "RATE_LIMITED")


async def test_a_run_with_no_brief_is_told_why_it_has_no_memo(user, gateway):
    regular = await user.ask()
    gateway.on(Fail(402), kind="brief")
    failed = await user.ask(chat=await user.chat("auditable"))
    gateway.on(Say("So far", hold=threading.Event()))
    running = await user.start(chat=await user.chat("auditable"))

    for run, why in [(regular, "Auditable"), (failed, "ended without"), (running, "none yet")]:
        problem = (await user.send("GET", f"/runs/{run['id']}/memo")).json()
        assert (problem["status"], problem["code"]) == (409, "NO_BRIEF")
        assert why in problem["detail"]
