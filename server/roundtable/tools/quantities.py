"""The numbers of a calculation: fractions that know whether they are exact, and stay small."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

MAX_DIGITS = 100
"""A value is zero, or between 10^-100 and 10^100 in size."""
MAX_EXPONENT = 100_000
MAX_EXACT_DIGITS = 300
"""A fraction with a longer numerator or denominator is rounded, and is then no longer exact."""
WORKING_DIGITS = 50
SHOWN_DIGITS = 12
"""The significant digits of a result that is marked with ≈."""
MAX_SHOWN_PLACES = 30

_WORKING = Context(prec=WORKING_DIGITS, Emax=10**8, Emin=-(10**8))
_TRUSTED = Context(prec=WORKING_DIGITS - 10)
_LARGEST = 10**MAX_DIGITS
_LONGEST_EXACT = 10**MAX_EXACT_DIGITS
_OUT_OF_RANGE = (
    f"a value in it is outside 10^-{MAX_DIGITS} to 10^{MAX_DIGITS}. Send values within that range"
)


class Refused(Exception):
    """Why a formula has no result, and what to send, as the second half of a sentence."""


@dataclass(frozen=True)
class Quantity:
    value: Fraction
    exact: bool = True


def limited(value: Fraction, *operands: Quantity, exact: bool = True) -> Quantity:
    """`value` as a quantity, which is exact only if all that it was made from is."""
    above, below = abs(value.numerator), value.denominator
    if above and (above >= below * _LARGEST or above * _LARGEST < below):
        raise Refused(_OUT_OF_RANGE)
    if max(above, below) >= _LONGEST_EXACT:
        return Quantity(Fraction(_decimal(value, _WORKING)), exact=False)
    return Quantity(value, exact and all(each.exact for each in operands))


def from_decimal(value: Decimal, *, exact: bool) -> Quantity:
    # Checked first, since making a fraction of 1e999999999 would write out all its digits.
    if value and abs(value.adjusted()) > MAX_DIGITS:
        raise Refused(_OUT_OF_RANGE)
    return limited(Fraction(value or 0), exact=exact)


def add(left: Quantity, right: Quantity) -> Quantity:
    total = limited(left.value + right.value, left, right)
    # All that is left of sqrt(2)^2 - 2 is the error of rounding.
    if not total.exact and abs(total.value) * 10**_TRUSTED.prec < abs(left.value):
        return Quantity(Fraction(0), exact=False)
    return total


def negate(operand: Quantity) -> Quantity:
    return Quantity(-operand.value, operand.exact)


def multiply(left: Quantity, right: Quantity) -> Quantity:
    return limited(left.value * right.value, left, right)


def divide(left: Quantity, right: Quantity) -> Quantity:
    if not right.value:
        raise Refused("it divides by zero. Check the divisor")
    return limited(left.value / right.value, left, right)


def power(base: Quantity, exponent: Quantity) -> Quantity:
    times, root = exponent.value.as_integer_ratio()
    if abs(exponent.value) > MAX_EXPONENT:
        raise Refused(f"an exponent is too large. Send one within ±{MAX_EXPONENT:,}")
    if not base.value:
        if times < 0:
            raise Refused("a negative power of zero divides by zero. Check the base")
        return limited(Fraction(times == 0), base, exponent)
    if base.value < 0 and root > 1:
        raise Refused("it takes a root of a negative number. Send the root of its abs(…)")
    rooted = _exact_root(base.value, root)
    if rooted is not None:
        longest = max(abs(rooted.numerator), rooted.denominator)
        if (longest.bit_length() - 1) * abs(times) <= _LONGEST_EXACT.bit_length():
            return limited(rooted**times, base, exponent)
    rounded = _WORKING.power(_decimal(base.value, _WORKING), _decimal(exponent.value, _WORKING))
    return from_decimal(rounded, exact=False)


def settled(operand: Quantity) -> Fraction:
    """The value without its error of rounding, so that floor(sqrt(2)^2) is not 1."""
    return operand.value if operand.exact else Fraction(_decimal(operand.value, _TRUSTED))


def round_half_up(operand: Quantity, places: Quantity) -> Quantity:
    if places.value.denominator != 1 or abs(places.value) > MAX_SHOWN_PLACES:
        raise Refused(
            f"round needs a whole number of places within ±{MAX_SHOWN_PLACES}, as in round(x, 2)"
        )
    step = Fraction(10) ** -places.value.numerator
    size = math.floor(abs(settled(operand)) / step + Fraction(1, 2)) * step
    return limited(size if operand.value >= 0 else -size, operand, places)


def written(quantity: Quantity) -> tuple[str, bool]:
    """The quantity in digits, and whether they are exactly its value."""
    value = quantity.value
    if quantity.exact and 10**MAX_SHOWN_PLACES % value.denominator == 0:
        return f"{_decimal(value, Context(prec=MAX_DIGITS + MAX_SHOWN_PLACES)):f}", True
    # A large sum of money keeps its cents.
    whole_digits = len(str(abs(math.trunc(value))))
    context = Context(prec=min(max(SHOWN_DIGITS, whole_digits + 2), MAX_SHOWN_PLACES))
    rounded = _decimal(value, context).normalize(context)
    style = "f" if -SHOWN_DIGITS <= rounded.adjusted() < MAX_SHOWN_PLACES else "e"
    return f"{rounded:{style}}", quantity.exact and Fraction(rounded) == value


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def _exact_root(value: Fraction, root: int) -> Fraction | None:
    if root == 1 or value == 1:
        return value
    if root > max(value.numerator, value.denominator).bit_length():
        return None
    above, below = (round(part ** (1 / root)) for part in value.as_integer_ratio())
    if root == 2:
        above, below = map(math.isqrt, value.as_integer_ratio())
    return Fraction(above, below) if Fraction(above, below) ** root == value else None
