"""From approximate numbers to simple exact ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb, fmpz, fmpz_mat

from numeric.balls import ball
from proofs_check.prover.derivatives import total
from proofs_check.statement import ONE, Expr, Op, node, number

SIMPLE_HEIGHT, LONG_HEIGHT = 7, 100
MAX_EXPONENT = 4000  # in bits: beyond it a number is too long to write down
DIGITS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 21, 26, 32, 40, 50, 60, 70)
PLAINEST = tuple(map(Fraction, ("1", "2", "1/2", "3", "-1", "0")))
POWERS = (1, 2, 3, 4, 6, 9, 12, 16, 20, 30)


def midpoint(value: arb) -> Fraction | None:
    if not value.is_finite():
        return None
    mantissa, exponent = map(int, value.mid().man_exp())
    if abs(exponent) > MAX_EXPONENT:
        return None
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def integer_in(value: arb) -> int | None:
    """The only integer in the ball, if there is one and it is short enough to write down."""
    whole = value.unique_fmpz() if abs(value) < 1e70 else None
    return None if whole is None else int(whole)


def simplest(value: arb) -> Fraction | None:
    """The first convergent of the ball's midpoint that lies in the ball, or a shorter decimal.

    >>> simplest(arb(0.3333, 0.001))
    Fraction(1, 3)
    """
    centre = midpoint(value)
    if centre is None or value.is_exact():
        return centre
    rest, divisor = centre.as_integer_ratio()
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while divisor:
        (whole, divisor), rest = divmod(rest, divisor), divisor
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        if (value * bottom).contains(top):
            break
    convergent = Fraction(top, bottom)
    if height(convergent) > LONG_HEIGHT and value.overlaps(ball(decimal := _rounded(centre, 20))):
        return decimal
    return convergent


def height(value: Fraction) -> int:
    """How complicated a fraction is, in bits."""
    return (value.numerator * value.denominator).bit_length()


def complexity(value: Fraction) -> int:
    """Like the height, but trailing zeros count for little."""
    digits = str(abs(value.numerator) * value.denominator)
    significant = digits.rstrip("0")
    return int(significant or 0).bit_length() + 3 * (len(digits) - len(significant)).bit_length()


def simpler(value: Fraction) -> Iterator[Fraction]:
    """Numbers to try in place of `value`, simplest first: plain ones, less extreme ones, its roundings."""
    yield from PLAINEST
    if height(value) <= SIMPLE_HEIGHT:
        return
    anchor, sign = value.limit_denominator(4), 1 if value > 0 else -1
    offsets = [Fraction(1, 10**power) for power in POWERS]
    candidates = [
        anchor,
        value.limit_denominator(10),
        *(sign / offset for offset in offsets if offset * abs(value) >= 1),
        *(anchor + (x if value > anchor else -x) for x in offsets if x >= abs(value - anchor)),
        *(_rounded(value, digits) for digits in DIGITS),
    ]
    yield from sorted(dict.fromkeys(candidates), key=complexity)


def _rounded(value: Fraction, digits: int) -> Fraction:
    return round(value, digits - len(str(abs(value.numerator))) + len(str(value.denominator)))


def evident_fraction(value: arb) -> Fraction | None:
    """A fraction in the ball that is too simple to lie there by chance."""
    fraction = simplest(value)
    if fraction is None or not value.rad() * fraction.denominator**2 < arb(1) / 500:
        return None
    return fraction if height(fraction) <= LONG_HEIGHT else None


# How to make a constant rational, and how to write it in terms of that rational.
_FORMS: tuple[tuple[Callable[[arb], arb], Callable[[Expr], Expr]], ...] = (
    (lambda x: x * x, lambda q: node(Op.SQRT, q)),
    (arb.log, lambda q: node(Op.EXP, q)),
    (arb.exp, lambda q: node(Op.LOG, q)),
    (lambda x: x * x * x, lambda q: node(Op.CBRT, q)),
    (lambda x: (1 / x).exp(), lambda q: 1 / node(Op.LOG, q)),
    (lambda x: (1 + x).log(), lambda q: node(Op.EXP, q) - 1),
    (lambda x: (1 - x).log(), lambda q: 1 - node(Op.EXP, q)),
    (lambda x: x / arb(1).exp(), lambda q: q * node(Op.EXP, ONE)),
    (lambda x: x * arb(1).exp(), lambda q: q / node(Op.EXP, ONE)),
    (lambda x: x / arb(2).log(), lambda q: q * node(Op.LOG, 2)),
)


def recognised(value: arb) -> Expr | None:
    """A short exact expression that the ball suggests. It is a guess.

    >>> recognised(arb(-1).exp())
    EXP(-1)
    """
    if (fraction := evident_fraction(value)) is not None:
        return number(fraction)
    if not 1e-6 < abs(value) < 1e6:
        return None
    for rationalise, write in _FORMS:
        fraction = evident_fraction(rationalise(abs(value)))
        if fraction and height(fraction) <= 20:
            return write(number(fraction)) if value > 0 else -write(number(fraction))
    return _quadratic_surd(value)


def _quadratic_surd(value: arb) -> Expr | None:
    bits = min(value.rel_accuracy_bits(), 100) - 2
    if bits < 12:
        return None
    scaled = [round(midpoint(value**degree * 2**bits) or 0) for degree in (2, 1, 0)]
    lattice = fmpz_mat([[*(int(i == j) for j in range(3)), scaled[i]] for i in range(3)])
    a, b, c = map(int, lattice.lll().tolist()[0][:3])
    discriminant = b * b - 4 * a * c
    if not a or discriminant <= 0 or max(map(abs, (a, b, c))) > 2 ** (bits // 5 - 1):
        return None
    square = 1
    for prime, multiplicity in fmpz(discriminant).factor():
        square *= int(prime) ** (multiplicity // 2)
    centre, weight = Fraction(-b, 2 * a), Fraction(square, abs(2 * a))
    root = node(Op.SQRT, discriminant // square**2)
    offset = root if weight == 1 else number(weight) * root
    return total((number(centre), offset if value > float(centre) else -offset))
