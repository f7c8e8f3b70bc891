"""Users' numbers, read exactly and held to their ranges."""

from __future__ import annotations

from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

from mpmath import mpf, nstr

Number: TypeAlias = int | float | str | Fraction | Decimal | mpf

MAX_DIGITS = 100_000
MAX_EXPONENT = 100_000


def exact(value: Any, name: str) -> Fraction:
    """The number that `value` spells. The float 0.9 means nine tenths; an mpf means its own bits.

    >>> exact(0.9, "delta"), exact("1/3", "prior")
    (Fraction(9, 10), Fraction(1, 3))
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, mpf):
        negative, mantissa, exponent, size = value._mpf_
        if size < 0 or abs(exponent + size) > 4 * MAX_EXPONENT:
            raise _not_a_number(value, name)
        return Fraction(-int(mantissa) if negative else int(mantissa)) * Fraction(2) ** int(exponent)
    top, slash, bottom = str(value).replace("\N{MINUS SIGN}", "-").partition("/")
    try:
        parts = Decimal(top), Decimal(bottom if slash else 1)
    except InvalidOperation:
        raise _not_a_number(value, name) from None
    if not all(part.is_finite() and abs(part.adjusted()) <= MAX_EXPONENT for part in parts) or not parts[1]:
        raise _not_a_number(value, name)
    return Fraction(parts[0]) / Fraction(parts[1])


def _not_a_number(value: object, name: str) -> ValueError:
    return ValueError(
        f"{name} must be a finite decimal or fraction, such as 0.9 or 9/10, "
        f"with an exponent within ±{MAX_EXPONENT}, not {value!r:.60}"
    )


def in_range(
    value: Any, name: str, low: int | Fraction, high: int | Fraction | None = None, ends: str = "()"
) -> Fraction:
    """`value` read exactly, if it lies in the interval; `ends` is "()", "[]", "(]" or "[)"."""
    number = exact(value, name)
    above = number >= low if ends[0] == "[" else number > low
    below = high is None or (number <= high if ends[1] == "]" else number < high)
    if not (above and below):
        top = "infinity)" if high is None else f"{shown(high)}{ends[1]}"
        raise ValueError(f"{name} must lie in {ends[0]}{shown(low)}, {top}, not {shown(number)}")
    return number


def whole(value: Any, name: str, low: int, high: int | None = None) -> int:
    """`value` as an integer from `low` to `high`."""
    number = exact(value, name)
    if number.denominator != 1 or number < low or (high is not None and number > high):
        limits = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be a whole number {limits}, not {shown(number)}")
    return int(number)


def digit_count(digits: Any) -> int:
    return whole(digits, "digits", 1, MAX_DIGITS)


def shown(value: object, digits: int = 15) -> str:
    """A number as text: an mpf to `digits` digits, and a fraction exactly, as a decimal if it is one."""
    if isinstance(value, mpf):
        return str(nstr(value, digits))
    if not isinstance(value, Fraction):
        return str(value)
    # Decimal prints integers of any length; int does not.
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    if remainder or value.denominator == 1:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
    negative, figures, _ = Decimal(scaled).as_tuple()
    zeros = next(count for count, figure in enumerate(reversed(figures)) if figure)
    return f"{Decimal((negative, figures[: len(figures) - zeros], zeros - places)):g}"
