import operator
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.tools.arithmetic import (
    MAX_DEPTH,
    MAX_EXPRESSION_CHARS,
    MAX_EXPRESSIONS,
    MAX_POWERS,
    BadExpression,
    work_out,
)


def refusal(*expressions):
    with pytest.raises(BadExpression) as raised:
        work_out(expressions)
    return str(raised.value)


def test_each_line_shows_its_formula_its_values_and_its_result():
    lines = work_out(
        ["events=700", "included = 500", "price = 40", "overage = (events-included)*price*12"]
    )

    assert lines == [
        "events = 700",
        "included = 500",
        "price = 40",
        "overage = (events - included) * price * 12 = (700 - 500) * 40 * 12 = 96000",
    ]


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        *(("0.1 + 0.2", "= 0.3"), ("1/3*3", "= 1"), ("2/3", "≈ 0.666666666667")),
        *(("6 × 7 ÷ 4 − 1", "= 9.5"), ("2^3^2", "= 512"), ("-2**2", "= -4"), ("2^-2", "= 0.25")),
        *(("200 * (1 + 30%)", "= 260"), ("1_000 * 1.5e3", "= 1500000"), ("50% - 10%", "= 0.4")),
        *(("min(3, 1, 2)", "= 1"), ("MAX(1, 200)", "= 200"), ("sum(1,2,3)", "= 6")),
        *(("abs(-2)", "= 2"), ("floor(-2.5)", "= -3"), ("ceil(2.1)", "= 3")),
        *(("round(2.5)", "= 3"), ("round(-2.5)", "= -3"), ("round(2.675,2)", "= 2.68")),
        *(("round(1250, -2)", "= 1300"), ("round(10/3,2)", "= 3.33")),
        *(("sqrt(2)", "≈ 1.41421356237"), ("sqrt(2.25)", "= 1.5"), ("27^(2/3)", "= 9")),
        *(("2^0.5 * 2^0.5", "≈ 2"), ("floor(sqrt(3)^2)", "≈ 3"), ("sqrt(2)^2 - 2", "≈ 0")),
        *(("2^100", "= 1267650600228229401496703205376"), ("10^13 / 3", "≈ 3333333333333.33")),
        ("1000 * (1 + 5%/365)^3650", "≈ 1648.66481377"),
        *(("（１２＋٣）＊२", "= 30"), ("0^0", "= 1"), ("(-1)^99999", "= -1"), ("0e999", "= 0")),
    ],
)
def test_a_result_is_exact_or_marked(formula, result):
    assert work_out([formula])[0].endswith(f" {result}")


def test_a_name_keeps_its_exact_value_and_passes_on_that_it_has_none():
    lines = work_out(["x = 1/3", "x * 3", "r = sqrt(2)", "y = r * 0 + 1", "y + 1", "n = -2", "n^2"])

    assert lines == [
        "x = 1 / 3 ≈ 0.333333333333",
        "x * 3 = (1/3) * 3 = 1",
        "r = sqrt(2) ≈ 1.41421356237",
        "y = r * 0 + 1 = (≈1.41421356237) * 0 + 1 ≈ 1",
        "y + 1 = (≈1) + 1 ≈ 2",
        "n = -2",
        "n^2 = (-2)^2 = 4",
    ]


def test_a_name_can_be_given_again():
    assert work_out(["x = 2", "x = x * 3", "x"])[1:] == ["x = x * 3 = 2 * 3 = 6", "x = 6"]


@pytest.mark.parametrize("name", ["价格", "цена", "कीमत", "السعر", "größe_2", "yield", "sum", "e"])
def test_a_name_may_be_in_any_script(name):
    assert work_out([f"{name} = 4", f"{name}*2"])[1] == f"{name} * 2 = 4 * 2 = 8"


@pytest.mark.parametrize(
    "formula",
    [
        *("1,200", "1,200 * 3", "max(1,200)", "sum(5, 1,200,000)", "1,5 * 2", "max(1，200)"),
        *("sum(1,5, 2,5)", "round(2,5)", "sqrt(2,25)", "max(1.200,50)", "sum(1,20,000)"),
    ],
)
def test_a_comma_that_may_be_part_of_a_number_is_refused(formula):
    assert "Write 1200 or 1.2" in refusal(formula)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("price * 2", "send “price = …” before it"),
        ("1 / (a - 1)", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "root of a negative number"),
        ("$40 * 2", "numbers without units"),
        ("40k", "numbers without units"),
        ("1 200", "“200” cannot stand"),
        ("10 % 3", "% means per cent"),
        ("2 * (3", "every bracket closed"),
        ("", "a whole formula"),
        ("1 + 1 = 2", "without its result"),
        ("log(2)", "“log” is not a function"),
        ("abs(1, 2)", "Send abs(x)"),
        ("round(1.5, 0.5)", "whole number of places"),
        ("__import__('os')", "is not arithmetic"),
        ("a.real", "is not arithmetic"),
        ("9^9^9", "exponent is too large"),
        ("99^99999", "outside 10^-100 to 10^100"),
        ("0.1^99999", "outside 10^-100 to 10^100"),
        ("1e999999999", "out of range"),
        ("1e-999", "outside 10^-100 to 10^100"),
        ("round(1, 999999999)", "whole number of places"),
        ("(" * (MAX_DEPTH + 1) + "1" + ")" * (MAX_DEPTH + 1), "Split it"),
        ("-" * 200 + "1", "Split it"),
        ("+".join(["2^2"] * (MAX_POWERS + 1)), "Split it"),
        ("1" * (MAX_EXPRESSION_CHARS + 1), "Split it"),
    ],
)
def test_a_refusal_says_which_expression_and_what_to_send(formula, advice):
    message = refusal("a = 1", formula)

    assert message.startswith(f"Expression 2 (“{formula[:60]}")
    assert advice in message


def test_a_call_has_a_limited_number_of_expressions():
    assert len(work_out(["1"] * MAX_EXPRESSIONS)) == MAX_EXPRESSIONS
    assert f"Send 1 to {MAX_EXPRESSIONS}" in refusal(*["1"] * (MAX_EXPRESSIONS + 1))
    assert f"Send 1 to {MAX_EXPRESSIONS}" in refusal()


def test_repeated_squaring_is_refused_when_it_grows_and_rounded_when_it_does_not():
    squarings = ["x = x * x"] * 19

    assert refusal("x = 99", *squarings).startswith("Expression 7 ")
    *_, mark, digits = work_out(["x = 1.000001", *squarings])[-1].split()
    assert (mark, float(digits)) == ("≈", pytest.approx(1.000001**2 ** len(squarings)))


OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def drawn(draw, names, depth):
    """A formula, and its value in `fractions`."""
    if not depth:
        if names and draw.random() < 0.3:
            return draw.choice([*names.items()])
        digits = f"{draw.randrange(1, 999)}.{draw.randrange(100):02}"
        return draw.choice([(digits, Fraction(digits)), (f"{digits}%", Fraction(digits) / 100)])
    (left, a), (right, b) = drawn(draw, names, depth - 1), drawn(draw, names, draw.randrange(depth))
    sign = draw.choice([*OPERATIONS, "max"] if b else ["+"])
    if sign == "max":
        return f"max({left}, -{right})", max(a, -b)
    return f"({left} {sign} {right})", OPERATIONS[sign](a, b)


def test_results_agree_with_fractions():
    marks = set()
    for seed in range(300):
        draw, names, expressions = random.Random(seed), {}, []
        for name in "abc":
            formula, value = drawn(draw, names, draw.randint(1, 3))
            names[name] = value
            expressions.append(f"{name} = {formula}")

        for line, value in zip(work_out(expressions), names.values(), strict=True):
            *_, mark, digits = line.split()
            marks.add(mark)
            error = abs(Fraction(digits) - value)
            assert error == 0 if mark == "=" else 0 < error <= abs(value) / 10**11, (seed, line)
    assert marks == {"=", "≈"}


PIECES = [*"0129.,+-*/^%()= xe_\n\0\ud83d²", "sqrt(", "round(", "max(", "99999", "1e99", "0.5"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_one_printable_line_or_a_refusal(text):
    try:
        said = work_out(["x = 1/7", text])[1]
    except BadExpression as why:
        said = str(why)

    assert said.isprintable()
