"""Evaluation in plain mpmath, sharing no code with the prover, to hold its verdicts against."""

import mpmath

from proofs_check.statement import INFINITY, Op

mp = mpmath.MPContext()
mp.dps = DIGITS = 120
TIE = mp.mpf(10) ** -90
HUGE = mp.mpf(10) ** 40
ROUGHLY = object()  # marks a point inside an integral, a series or a limit
SIGNS = {Op.EQ: {0}, Op.NE: {-1, 1}, Op.LT: {-1}, Op.LE: {-1, 0}, Op.GT: {1}, Op.GE: {0, 1}}


class NoValue(Exception):
    """The expression is undefined here."""


class CannotTell(Exception):
    """This evaluator is not to be trusted here."""


def holds(relation, point, tie=TIE):
    if relation.op is Op.AND:
        truths = [holds(link, point, tie) for link in relation.args]  # every link must be defined
        return all(truths)
    if is_rough(relation):
        return _holds_roughly(relation, point)
    left, right = (value(side, point) for side in relation.args)
    if any(part.op is Op.DIFF for part in relation.walk()):
        tie = max(tie, mp.mpf(10) ** -60)
    return _sign(left - right, tie * max(1, abs(left), abs(right))) in SIGNS[relation.op]


def is_rough(expr):
    """Whether it holds an integral, a limit or a series, which are good to a few digits only."""
    return any(part.op in (Op.INTEGRAL, Op.LIMIT, Op.INFINITY) for part in expr.walk())


def _holds_roughly(relation, point):
    left, right = (value(side, point) for side in relation.args)
    sign = _sign(left - right, 1e-9 * max(1, abs(left), abs(right)))
    if sign == 0 and 0 not in SIGNS[relation.op]:
        raise CannotTell
    return sign in SIGNS[relation.op]


def _sign(difference, tie):
    return 0 if abs(difference) <= tie else int(mp.sign(difference))


def value(expr, point):
    result = _value(expr, point)
    if ROUGHLY not in point and (abs(result) > HUGE or (mp.dps == DIGITS and 0 < abs(result) < 1 / HUGE)):
        raise CannotTell  # a real difference could pass for a tie
    return result


def _value(expr, point):
    op, args = expr.op, expr.args
    if op is Op.NUMBER:
        return mp.mpf(expr.number.numerator) / expr.number.denominator
    if op is Op.VARIABLE:
        return point[expr.name]
    if op is Op.CASES:
        for result, condition in zip(args[::2], args[1::2], strict=True):
            if holds(condition, point):
                return value(result, point)
        raise NoValue
    if op is Op.DIFF:
        return _derivative(*args, point)
    if op in (Op.INTEGRAL, Op.LIMIT) or (op is Op.SUM and args[3] == INFINITY):
        ends = [mp.inf if end == INFINITY else value(end, point) for end in args[2:]]
        return ROUGH[op](
            lambda x: value(args[0], {**point, args[1].name: x, ROUGHLY: True}), expr.value, *ends
        )
    if op in (Op.SUM, Op.PRODUCT) and INFINITY not in args:
        low, high = (_integer(value(bound, point)) for bound in args[2:])
        if low is None or high is None or high < low - 1:
            raise NoValue
        if high - low > 1000:
            raise CannotTell
        terms = [value(args[0], {**point, args[1].name: mp.mpf(k)}) for k in range(low, high + 1)]
        return _sum(*terms) if op is Op.SUM else mp.fprod(terms)
    if op not in OPERATIONS:
        raise CannotTell
    return OPERATIONS[op](*(value(arg, point) for arg in args))


def _derivative(body, bound, at, point):
    """A central difference at many more digits, unless the slopes on the two sides differ."""
    if mp.dps > 400 or is_rough(body):
        raise CannotTell
    x, digits = value(at, point), mp.dps
    value(body, {**point, bound.name: x})
    with mp.workdps(3 * digits):
        step = mp.mpf(10) ** -digits
        try:
            below, here, above = (value(body, {**point, bound.name: x + k * step}) for k in (-1, 0, 1))
        except NoValue:
            raise CannotTell from None
        if abs(above - 2 * here + below) > step * mp.mpf(10) ** -10:
            raise NoValue
        return (above - below) / (2 * step) if abs(above - below) > step**1.9 else mp.zero


def _integral(f, _, low, high):
    with mp.workdps(20):
        try:
            result, error = mp.quad(f, [low, high], error=True, maxdegree=5)
        except NoValue:  # perhaps at one point only
            raise CannotTell from None
    return _settled(result, error)


def _series(f, _, low, high):
    terms = [f(low + k) for k in range(150)]
    return _settled(mp.fsum(terms), mp.fsum(terms[100:], absolute=True))


def _limit(f, side, at):
    sides = {"+": [1], "-": [-1], None: [-1, 1]}[side]
    near = [at + sign * mp.mpf(10) ** -digits for digits in (15, 20) for sign in sides]
    try:
        values = [f(x) for x in ((mp.mpf(10) ** 13, mp.mpf(10) ** 15) if at == mp.inf else near)]
    except NoValue:
        raise CannotTell from None
    return _settled(values[-1], max(values) - min(values))


def _settled(result, error):
    if not error < 1e-12 * max(1, abs(result)):
        raise CannotTell
    return result


ROUGH = {Op.INTEGRAL: _integral, Op.SUM: _series, Op.LIMIT: _limit}


def _integer(x):
    return int(mp.nint(x)) if abs(x - mp.nint(x)) < _noise() else None


def _noise():
    return mp.eps**0.875


def _sum(*terms):
    total = mp.fsum(terms)
    return mp.zero if abs(total) < _noise() * max(map(abs, terms), default=0) else total


def _divide(top, bottom):
    if not bottom:
        raise NoValue
    return top / bottom


def _power(base, exponent):
    whole = _integer(exponent)
    if (base < 0 and whole is None) or (not base and exponent < 0):
        raise NoValue
    if abs(exponent) > 10**16:
        raise CannotTell
    return base ** (exponent if whole is None else whole)


def _exp(x):
    if abs(x) > 1e60:
        raise CannotTell
    return mp.exp(x)


def _log(x):
    if x <= 0:
        raise NoValue
    return mp.zero if abs(x - 1) < _noise() else mp.log(x)


def _counting(function):
    def apply(*args):
        if any(_integer(x) is None or x < 0 or x > 1000 for x in args):
            raise CannotTell
        return function(*map(_integer, args))

    return apply


OPERATIONS = {
    Op.ADD: _sum,
    Op.NEG: lambda x: -x,
    Op.MUL: lambda *factors: mp.fprod(factors),
    Op.DIV: _divide,
    Op.POW: _power,
    Op.EXP: _exp,
    Op.LOG: _log,
    Op.SQRT: lambda x: _power(x, mp.mpf(1) / 2),
    Op.CBRT: lambda x: mp.sign(x) * mp.cbrt(abs(x)),
    Op.ABS: abs,
    Op.MAX: max,
    Op.MIN: min,
    Op.BINOMIAL: _counting(mp.binomial),
    Op.FACTORIAL: _counting(mp.factorial),
}
