"""What is stored of a text finds all that the text has, and an excerpt shows it as written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.folding import fold
from roundtable.storage.search_words import excerpt, folded, searched_words, stored_words

TEXTS = st.text() | st.text("abAΣßиéﬁ\u0306\u0301\u00ad\u3000、, ")


@given(TEXTS)
def test_the_quick_folding_is_the_same_folding(text):
    assert folded(text * 50) == fold(text * 50)


@given(TEXTS, TEXTS)
def test_the_stored_words_have_just_what_the_text_has(text, search):
    for word in [*searched_words(text), *searched_words(search)]:
        assert (word in stored_words(text)) == (word in fold(text))


@pytest.mark.parametrize("padding", ["plain words ", "Straße ﷺ ", "e\u0301\u00ad ", "数据库", "\n"])
@pytest.mark.parametrize("word", ["Zürich", "ＡＰＩ", "账单", "x" * 200])
def test_an_excerpt_has_the_word_as_it_is_written(padding, word):
    shown = excerpt(padding * 500 + word + padding * 500, fold(word))

    assert word in shown
    assert (shown[0], shown[-1], "\n" in shown) == ("…", "…", False)
    assert len(shown) < len(word) + 200


def test_an_excerpt_is_cut_between_words_and_only_where_it_must_be():
    assert excerpt("Use\n\n**Redis**.", "redis") == "Use **Redis**."
    words = excerpt("lorem " * 50 + "Redis" + " ipsum" * 50, "redis").strip("…").split()
    assert {*words} == {"lorem", "Redis", "ipsum"}
    assert len(excerpt("Re" + "\u200b" * 10_000 + "dis", "redis")) < 200
