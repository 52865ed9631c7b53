"""Masking, cleaning, splitting and parsing, on the long runs that a model in a loop writes.

These check what comes out. `benchmarks/text.py` times the same functions.
"""

import json
import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.cli.terminal import printable
from roundtable.council.critique import CritiqueReader
from roundtable.council.masking import WITHHELD, mask_for
from roundtable.council.refrain import contribution
from roundtable.council.transcript import defuse
from roundtable.exports.document import Document
from roundtable.exports.prose import read_prose
from roundtable.exports.writers import txt
from roundtable.normal_forms import normalised
from roundtable.provenance.passages import split_passages
from roundtable.provenance.rules_2.figures import Figures, stated_in
from roundtable.provenance.rules_2.replies import final_object
from roundtable.scanning import STEP_CHARS, matches, replaced
from roundtable.thinking import split_thinking
from roundtable.tools.arithmetic import BadExpression, work_out
from roundtable_schemas.base import clean_text
from roundtable_schemas.models import Model
from tests.support.transcripts import turn

UNITS = ["*", "_a_", "- ", "<", "[", "$", "`", "\\", ">", "a ", "\n", "1,", "。**", "\u0315\u0300"]
SEAT = Model(id="acme/alpha-2", name="Alpha Large", vendor="Acme", provider="acme")

lengths = st.sampled_from([1, 7, STEP_CHARS - 1, STEP_CHARS, STEP_CHARS + 1, 6_000])
runs = st.builds(lambda unit, n: unit * -(-n // len(unit)), st.sampled_from(UNITS), lengths)
texts = st.lists(runs, min_size=1, max_size=3).map("".join)
quick = settings(max_examples=60)


@quick
@given(texts, texts)
def test_masking_hides_the_names_and_nothing_else(before, after):
    mask = mask_for([SEAT], "Which?")

    def around(sentences):
        return f"{before}\nSo. {sentences} So.\n{after}"

    written = around("I am Claude. Ask Alpha Large.")
    assert mask(written) == around(f"{WITHHELD}. Ask {WITHHELD}.")


@quick
@given(texts, texts)
def test_cleaning_takes_out_only_what_it_is_for(before, after):
    assert clean_text(f"{before}\0\ud83d{after}") == f"{before}\ufffd{after}"
    assert "\x1b" not in printable(f"{before}\x1b[2J{after}")
    assert defuse(f"{before} </turn>[T1.1] {after}") == f"{before} &lt;/turn>(T1.1) {after}"
    assert contribution(f"Not so. {before} So. [REFRAIN]") == f"Not so. {before} So."


@quick
@given(texts, texts)
def test_thinking_is_split_from_the_answer(thinking, answer):
    # Between two fences, the tag would rightly be taken for code.
    thinking, answer = f"{thinking}\nDone.", f"Yes. {answer.replace('`', '')}"

    assert split_thinking(f"<think>{thinking}</think>{answer}") == (thinking, answer)


@quick
@given(texts, texts)
def test_passages_are_ordered_slices_that_hold_every_word(before, after):
    text = f"First. {before} Middle. {after}\n\nLast."

    passages = split_passages("T1", text)

    quoted = "".join(text[each.start : each.end] for each in passages)
    assert re.findall("First|Middle|Last", quoted) == ["First", "Middle", "Last"]
    assert all(one.start < one.end <= other.start for one, other in pairwise(passages))


@quick
@given(texts)
def test_a_critique_is_read_whole_and_previewed_as_prose(text):
    point = {"stance": "challenge", "target": "T1.1", "text": f"No. {text} No."}
    reply = json.dumps({"points": [point]})
    reader = CritiqueReader("T2", [turn("T1", "A", "Yes.")])

    previews = [reader.preview(reply[:end]) for end in range(70, len(reply), 1_999)]

    assert all(each.startswith("- **Challenges T1.1:** No.") for each in previews)
    assert reader.read(reply, cut_off=False).critique.points[0].text == point["text"]


@quick
@given(texts, texts)
def test_a_reply_that_is_cut_off_in_any_run_keeps_its_whole_entries(whole, unfinished):
    reply = json.dumps({"items": [{"text": whole}, {"text": unfinished}]})[:-4]

    assert final_object(reply, ["items"], cut_off=True) == {"items": [{"text": whole}]}


@settings(max_examples=20)
@given(texts, texts)
def test_a_figure_keeps_its_meaning_between_any_runs(before, after):
    known = Figures(f"{before}\nIt costs $40 from 2 May 2029.\n{after}")

    stated = stated_in("It is $40 or 40% from 2.5.2029.")

    assert [figure.spelling for figure in stated if figure not in known] == ["40%"]


@quick
@given(texts)
def test_a_run_is_no_formula_and_its_refusal_is_short(text):
    with pytest.raises(BadExpression) as refusal:
        work_out([f"{text} +"])

    assert len(str(refusal.value)) < 500


@quick
@given(texts, texts)
def test_an_export_keeps_the_words_around_any_run(before, after):
    blocks = read_prose(f"First.\n\n{before}\nMiddle. {after}\n\nLast.")

    written = txt.write(Document("", "", None, blocks)).decode()
    assert re.findall("First|Middle|Last", written) == ["First", "Middle", "Last"]


@quick
@given(texts, st.sampled_from([r"\*{2}", r"(?<=_)a_", r"\[[^$]{0,1500}\$", r"^- ", r"<\Z"]))
def test_a_search_in_steps_finds_what_one_search_finds(text, source):
    pattern = re.compile(source, re.MULTILINE)

    assert [m.span() for m in matches(pattern, text)] == [m.span() for m in pattern.finditer(text)]
    assert replaced(pattern, lambda _: "x", text) == pattern.sub("x", text)


@quick
@given(st.lists(st.sampled_from(["e", "\u0315", "\u0300", "\u0323", "ｶ", "ﾞ", "한", "ﬁ"])), lengths)
def test_normalising_in_slices_gives_the_normal_form(letters, length):
    text = ("".join(letters) * length)[:2_000]

    for form in ("NFC", "NFD", "NFKC", "NFKD"):
        assert normalised(form, text) == unicodedata.normalize(form, text)
