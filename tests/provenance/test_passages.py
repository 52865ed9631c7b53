from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.provenance.passages import split_passages


def quotes(text):
    return [text[passage.start : passage.end] for passage in split_passages("T1", text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Use it.", "Why?", "It works!"],
        ["Dr. Smith agrees, e.g. On Mondays.", "So does Prof. Lee of the U.S. Navy."],
        ["It costs $3.50, or 1.2% more.", "Version 3.11.7 is out.", "See fig. 3 and No. 5."],
        ["J. K. Rowling chose plan B.", "It sold."],
        ["Bring apples, pears, etc. and a bag.", "Bring pens, ink, etc.", "Then go."],
        ["Wait... then go.", "Run `a. B` first.", "Read [this. That](https://example.com/a.b)."],
        ["**Yes, it is fast.**", 'He said "No."', "(It was late.)", "Go."],
        [r"We have \(a. B\) here.", "And $$x. Y$$ there."],
        ["Das gilt z. B. am 3. Oktober.", "Es kostet 3,50 Euro."],
        ["It is fast.[1]", "It takes 20 ms.", "Gen. Smith agrees."],
        ["It doesn't.", "Buy the house.", "Rent is half of London’s.", "Footfall is high."],
        ["It rose [S2.4].", "It fell. [S2.5, S3.1]", "It held.[S1.1][S1.2]", "So wait."],
        ["**Productivity.** It held.", "**Scale is not the point.**", "Cost is."],
        ["The total is 12.", "That is all."],
        ["Great 🎉 news.", "More 👩‍👩‍👧 here."],
        ["यह सही है।", "वह गलत है।"],
        ["هل هذا صحيح؟", "نعم."],
    ],
)
def test_sentences(sentences):
    assert quotes(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["这是第一句。", "价格是3.5元！", "真的吗？", "是的"],
        ["彼は「はい。」と言った。", "「いいえ。」", "終わり。"],
        ["**重要。**这是原因。", "**其次**是成本。[S1.2]", "最后是时间。"],
    ],
)
def test_cjk_sentences_need_no_spaces(sentences):
    assert quotes("".join(sentences)) == sentences


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_blocks(line_end):
    code = "```python\nx = 1. Y\n\n# not a heading\n```"
    text = (
        "## Verdict ##\n\nOne. Two\nwraps.\n\n- First item. Still first.\n  - Nested\n"
        "1. Numbered\n\n"
        f"| A | B |\n|---|---|\n| 1. X | y |\n\n---\n\n{code}\n\n> Quoted. Again.\n> More."
    )
    expected = [
        *("One.", "Two\nwraps.", "First item. Still first.", "Nested", "Numbered"),
        *("| 1. X | y |", code, "Quoted.", "Again.", "More."),
    ]
    assert quotes(text.replace("\n", line_end)) == [q.replace("\n", line_end) for q in expected]


@pytest.mark.parametrize(
    "passages",
    [
        ["**Why:** it is fast", "**Risk**: it is new", "• One", "• Two"],
        ["So:", "$$\na\n=\nb\n- c\n$$", "\\[\nx. Y\n\\]"],
        ['[1]: https://example.com "The source says 40%"'],
    ],
)
def test_lines_that_markdown_would_misread(passages):
    assert quotes("\n".join(passages)) == passages


def test_headings_and_headers_are_no_passages_but_stay_with_what_is_under_them():
    text = "# Buy\n## Why\nIt is cheap.\n\n**Costs:**\n\n"
    text += "| A | B |\n|-|-|\n| 1 | 2 |\n\n[S1.1]\n\n# Do it"

    def at(place):
        return place and text[place.start : place.end]

    assert [(at(p.heading), at(p.header), at(p)) for p in split_passages("T1", text)] == [
        ("Buy\n## Why", None, "It is cheap."),
        ("**Costs:**", "| A | B |", "| 1 | 2 |"),
        ("**Costs:**", None, "Do it"),
    ]


def test_a_long_list_item_is_cited_by_the_sentence():
    sentence = "This sentence is one of many in a single list item."
    assert quotes("- " + " ".join([sentence] * 7)) == [sentence] * 7


def test_an_unclosed_fence_is_one_passage():
    assert quotes("Look:\n```\na. B\n\nc") == ["Look:", "```\na. B\n\nc"]


def test_a_turn_of_symbols_can_still_be_quoted():
    assert quotes(" 👍 ") == ["👍"]


FRAGMENTS = [
    *("word", "Word", "Dr.", "3.5", "e.g.", "中文", "😀", "\u2028", "\x0c", "\x85", "\xa0"),
    *(". ", "! ", "。", "**", "`", "```", "$$", "[a](b)", "<b>", "\\", "|", " ", "\t", "    "),
    *("\n", "\n\n", "\r\n", "\r", "\n- ", "\n1. ", "\n> ", "\n# ", "\n|-|-|\n", "\n===\n"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.text())
def test_passages_are_exact_ordered_slices(text):
    passages = split_passages("T7", text)

    assert [passage.id for passage in passages] == [f"T7.{n + 1}" for n in range(len(passages))]
    assert bool(passages) == bool(text.strip())
    for passage in passages:
        assert 0 <= passage.start < passage.end <= len(text)
        quote = text[passage.start : passage.end]
        assert quote == quote.strip()
    assert all(one.end <= other.start for one, other in pairwise(passages))


@given(st.lists(st.sampled_from([f for f in FRAGMENTS if "|" not in f]), max_size=40).map("".join))
def test_no_word_is_left_out_of_every_passage(text):
    passages = split_passages("T1", text)
    spans = {(each.start, each.end) for p in passages for each in (p, p.heading) if each}

    assert "".join(text[start:end] for start, end in spans).count("ord") == text.count("ord")
