import pytest

from roundtable.extraction.layout import Span, inline, named, table


def up(text):
    return Span(text, "raised")


def down(text):
    return Span(text, "lowered")


@pytest.mark.parametrize(
    ("spans", "written"),
    [
        (["10", up("6"), " units"], "10^6 units"),
        (["10", up("-"), up("3")], "10^-3"),
        (["2", up("n")], "2^n"),
        (["2", up("n+1")], "2^(n+1)"),
        (["$250", up("1"), "30 days"], "$250^(1)30 days"),
        (["5", up("2"), ".5"], "5^(2).5"),
        (["$250", up("1 "), "30 days"], "$250^1 30 days"),
        (["1", up("st"), " prize"], "1st prize"),
        (["Acme", up("®")], "Acme®"),
        (["H", down("2"), "O"], "H2O"),
        (["101", down("2")], "101_2"),
        (["x", down("1"), "5"], "x_(1)5"),
        ([Span("30 ", struck=True), Span("days ", struck=True), "90"], "~~30 days~~ 90"),
        ([Span("10", struck=True), Span("6", "raised", True), "7"], "~~10^6~~7"),
        (["a", Span(" ", "raised", True), "b"], "a b"),
    ],
)
def test_no_look_fuses_with_its_neighbour(spans, written):
    assert inline(Span(each) if isinstance(each, str) else each for each in spans) == written


def test_a_cell_stays_in_its_column():
    assert table([["a"], ["", "1|2\r\n3"]]) == "| a |  |\n| --- | --- |\n|  | 1\\|2<br>3 |"


def test_pages_are_named_in_ranges():
    assert [named("page", [2]), named("page", [2, 3, 4, 7])] == ["page 2", "pages 2–4, 7"]
