"""Works out a seat's formulas exactly, and writes each as a line that can be quoted alone.

The parser is our own: Python's knows neither `30%` nor `×`, reads `0.1` as a float and `1,200` as
two numbers, and refuses names such as `yield`.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Literal

from roundtable.tools import quantities
from roundtable.tools.quantities import Quantity, Refused, limited

MAX_EXPRESSIONS = 50
MAX_EXPRESSION_CHARS = 300
MAX_DEPTH = 20
"""How deep brackets, signs and powers may nest."""
MAX_POWERS = 10
"""The powers and roots in one expression. They are the only slow steps."""

_NUMBER = re.compile(r"(?:\d+(?:_\d+)*(?:\.\d+(?:_\d+)*)?|\.\d+)(?:[eE]([-+]?\d+))?")
_SIGN = re.compile(r"\*\*|[-+*/^×÷−·%(),=]")
_SAME_AS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-"}
_WIDE_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("٪٫–", "%.-")
_GROUPED = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3}(?!\d)|(?:\.\d{3})+,\d\d)")
_COMMA_IN_A_NUMBER = (
    "a comma between digits may group thousands, mark decimals or part two values. "
    "Write 1200 or 1.2 for one number, and put a space after the comma between two: max(1, 200)"
)
_HUNDRED, _HALF, _ZERO = (Quantity(Fraction(each)) for each in ("100", "1/2", "0"))

_OF_ONE: dict[str, Callable[[Quantity], Quantity]] = {
    "abs": lambda x: limited(abs(x.value), x),
    "floor": lambda x: limited(Fraction(math.floor(quantities.settled(x))), x),
    "ceil": lambda x: limited(Fraction(math.ceil(quantities.settled(x))), x),
    "sqrt": lambda x: quantities.power(x, _HALF),
    "round": lambda x: quantities.round_half_up(x, _ZERO),
}
_OF_MANY: dict[str, Callable[[list[Quantity]], Quantity]] = {
    "min": lambda xs: limited(min(x.value for x in xs), *xs),
    "max": lambda xs: limited(max(x.value for x in xs), *xs),
    "sum": lambda xs: reduce(quantities.add, xs),
}
FUNCTIONS = (*_OF_MANY, *_OF_ONE)
_WHAT_TO_SEND = (
    f"Send only numbers without units, earlier names, + - * / ^ %, round brackets and "
    f"{', '.join(FUNCTIONS)}, as in: total = 1200 * (1 + 7%)"
)


class BadExpression(Exception):
    """Its message tells a model which expression is wrong, why, and what to send."""


def work_out(expressions: Sequence[str]) -> list[str]:
    """A line for each expression. One may be `name = formula`, and later ones may use the name."""
    if not 1 <= len(expressions) <= MAX_EXPRESSIONS:
        raise BadExpression(
            f"There are {len(expressions)} expressions. Send 1 to {MAX_EXPRESSIONS} in one call, "
            'as in ["price = 40", "total = price * 12"].'
        )
    names: dict[str, Quantity] = {}
    lines = []
    for number, expression in enumerate(expressions, 1):
        try:
            lines.append(_line(expression, names))
        except Refused as why:
            shown = "".join(each if each.isprintable() else " " for each in expression[:60])
            shown += "…" if len(expression) > len(shown) else ""
            raise BadExpression(
                f"Expression {number} (“{shown}”) cannot be worked out: {why}."
            ) from None
    return lines


@dataclass(frozen=True)
class _Token:
    kind: Literal["number", "name", "function", "sign", "end"]
    text: str
    after_space: bool = False

    @property
    def sign(self) -> str | None:
        return _SAME_AS.get(self.text, self.text) if self.kind == "sign" else None


def _line(expression: str, names: dict[str, Quantity]) -> str:
    """Also adds the name that the expression gives to `names`."""
    if len(expression) > MAX_EXPRESSION_CHARS:
        raise Refused(
            f"it is longer than {MAX_EXPRESSION_CHARS} characters. Split it into named steps"
        )
    text = unicodedata.normalize("NFC", expression).translate(_WIDE_FORMS)
    if _GROUPED.search(text):
        raise Refused(_COMMA_IN_A_NUMBER)
    tokens, name = list(_tokens(text)), None
    if len(tokens) > 1 and tokens[0].kind == "name" and tokens[1].sign == "=":
        name, tokens = tokens[0].text, tokens[2:]
    result = _Formula(tokens, names).value()

    formula = _spaced(tokens, {})
    values = {each.text: _operand(names[each.text]) for each in tokens if each.kind == "name"}
    digits, exact = quantities.written(result)
    steps = [formula, _spaced(tokens, values)] if len(tokens) > 1 else [formula]
    line = " = ".join(dict.fromkeys([name, *steps] if name and name != formula else steps))
    if name:
        names[name] = result
    return line if name and formula == digits else f"{line} {'=' if exact else '≈'} {digits}"


def _tokens(text: str) -> Iterator[_Token]:
    at = 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        end, after_space = at + 1, text[at - 1 : at].isspace()
        if number := _NUMBER.match(text, at):
            if len(number[1] or "") > 4:
                raise Refused(f"{number[0]} is out of range. Send an exponent within ±99")
            token = _Token("number", number[0], after_space)
        elif sign := _SIGN.match(text, at):
            token = _Token("sign", sign[0], after_space)
        elif text[at].isidentifier():
            # Unlike `\w`, this takes the vowel signs of Indian scripts.
            while end < len(text) and text[end] != "·" and f"a{text[end]}".isidentifier():
                end += 1
            called = text[end:].lstrip().startswith("(")
            token = _Token("function" if called else "name", text[at:end], after_space)
        else:
            shown = text[at] if text[at].isprintable() else ascii(text[at])
            raise Refused(f"“{shown}” is not arithmetic. {_WHAT_TO_SEND}")
        yield token
        at += len(token.text)


class _Formula:
    """Parses by recursive descent, and computes as it goes."""

    def __init__(self, tokens: list[_Token], names: Mapping[str, Quantity]) -> None:
        self._tokens = [*tokens, _Token("end", "")]
        self._names = names
        self._at = self._depth = 0
        if sum(each.sign == "^" or each.text.lower() == "sqrt" for each in tokens) > MAX_POWERS:
            raise Refused(f"it has more than {MAX_POWERS} powers and roots. Split it into steps")

    def value(self) -> Quantity:
        result = self._sum()
        if self._tokens[self._at].kind != "end":
            raise self._unexpected()
        return result

    def _take(self, *signs: str) -> str | None:
        sign = self._tokens[self._at].sign
        self._at += sign in signs
        return sign if sign in signs else None

    def _sum(self) -> Quantity:
        total = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            total = quantities.add(total, term if sign == "+" else quantities.negate(term))
        return total

    def _product(self) -> Quantity:
        product = self._factor()
        while sign := self._take("*", "/"):
            operation = quantities.multiply if sign == "*" else quantities.divide
            product = operation(product, self._factor())
        return product

    def _factor(self) -> Quantity:
        if self._depth > MAX_DEPTH:
            raise Refused(f"it nests more than {MAX_DEPTH} deep. Split it into named steps")
        self._depth += 1
        if sign := self._take("+", "-"):
            factor = self._factor() if sign == "+" else quantities.negate(self._factor())
        else:
            factor = self._atom()
            if self._take("%"):
                factor = quantities.divide(factor, _HUNDRED)
            if self._take("^"):
                factor = quantities.power(factor, self._factor())
        self._depth -= 1
        return factor

    def _atom(self) -> Quantity:
        token = self._tokens[self._at]
        if token.kind == "end" or token.sign not in (None, "("):
            raise self._unexpected()
        self._at += 1
        if token.kind == "number":
            return quantities.from_decimal(Decimal(token.text), exact=True)
        if token.kind == "function":
            return self._call(token.text)
        if token.kind == "name":
            if token.text not in self._names:
                raise Refused(
                    f"“{token.text}” has no value. Names last for one call, so send "
                    f"“{token.text} = …” before it in the same call"
                )
            return self._names[token.text]
        inside = self._sum()
        if not self._take(")"):
            raise self._unexpected()
        return inside

    def _call(self, written: str) -> Quantity:
        if (name := written.lower()) not in FUNCTIONS:
            raise Refused(f"“{written}” is not a function. To multiply, write *. {_WHAT_TO_SEND}")
        self._take("(")
        start, arguments, commas = self._at, [self._sum()], []
        while self._take(","):
            commas.append(self._at - 1)
            arguments.append(self._sum())
        if not self._take(")"):
            raise self._unexpected()
        if any(map(self._may_mark_decimals, commas)) and (
            # sum(1,5, 2,5), round(2,5) and sqrt(2,25) may be meant as they are read in Paris.
            any(self._tokens[comma + 1].after_space for comma in commas)
            or (name in _OF_ONE and (name != "round" or commas[0] == start + 1))
        ):
            raise Refused(_COMMA_IN_A_NUMBER)
        if name in _OF_MANY:
            return _OF_MANY[name](arguments)
        if name == "round" and len(arguments) == 2:
            return quantities.round_half_up(*arguments)
        if len(arguments) > 1:
            usage = "round(x) or round(x, 2)" if name == "round" else f"{name}(x)"
            raise Refused(f"{name} has too many values. Send {usage}")
        return _OF_ONE[name](arguments[0])

    def _may_mark_decimals(self, comma: int) -> bool:
        before, after = self._tokens[comma - 1], self._tokens[comma + 1]
        return before.text.isdigit() and after.kind == "number" and not after.after_space

    def _unexpected(self) -> Refused:
        token, before = self._tokens[self._at], self._tokens[self._at - 1]
        if token.kind == "end":
            return Refused("it ends too soon. Send a whole formula, with every bracket closed")
        if token.sign == "," and self._may_mark_decimals(self._at):
            return Refused(_COMMA_IN_A_NUMBER)
        if token.sign == "=":
            return Refused(
                "only one name, without spaces, may stand before “=”. "
                "Send “name = formula” or a formula alone, without its result"
            )
        if before.sign == "%" and token.sign in (None, "("):
            return Refused("% means per cent. For a remainder, send a - b * floor(a / b)")
        return Refused(f"“{token.text}” cannot stand where it does. {_WHAT_TO_SEND}")


def _operand(quantity: Quantity) -> str:
    """A named value as it is shown inside a formula."""
    digits, exact = quantities.written(quantity)
    if exact:
        return f"({digits})" if quantity.value < 0 else digits
    fraction = str(quantity.value)
    return f"({fraction})" if quantity.exact and len(fraction) < len(digits) else f"(≈{digits})"


def _spaced(tokens: list[_Token], values: Mapping[str, str]) -> str:
    """The formula on one line, with `values` in place of their names."""
    pieces = []
    for before, token in pairwise([_Token("sign", "("), *tokens]):
        if token.sign in ("+", "-", "*", "/") and before.sign in (None, ")", "%"):
            pieces.append(f" {token.text} ")
        elif token.sign == "^":
            # Two pairs of asterisks would read as bold wherever a model repeats the line.
            pieces.append("^")
        elif token.sign == ",":
            pieces.append(", ")
        else:
            pieces.append(
                values.get(token.text, token.text) if token.kind == "name" else token.text
            )
    return "".join(pieces)
