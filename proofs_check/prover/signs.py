"""Sets of signs. Every relation is handled as "the sign of this expression is in this set"."""

from __future__ import annotations

from typing import NamedTuple

from proofs_check.statement import ZERO, Expr, Op, node

Signs = frozenset[int]

POSITIVE, NEGATIVE, NULL = Signs({1}), Signs({-1}), Signs({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE
ANY = NONZERO | NULL

_ALLOWED = {
    Op.GT: POSITIVE,
    Op.GE: NONNEGATIVE,
    Op.LT: NEGATIVE,
    Op.LE: NONPOSITIVE,
    Op.EQ: NULL,
    Op.NE: NONZERO,
}
_RELATION = {signs: op for op, signs in _ALLOWED.items()}


class Signed(NamedTuple):
    """The sign of `expr` is one of `signs`."""

    expr: Expr
    signs: Signs

    @classmethod
    def of(cls, relation: Expr) -> Signed:
        left, right = relation.args
        signs = _ALLOWED[relation.op]
        if right == ZERO:
            return cls(left, signs)
        if left == ZERO:
            return cls(right, flipped(signs))
        return (
            cls(right - left, flipped(signs))
            if signs <= NONPOSITIVE and -1 in signs
            else cls(left - right, signs)
        )

    @property
    def relation(self) -> Expr:
        return node(_RELATION[self.signs or NULL], self.expr, ZERO)


def times(first: Signs, second: Signs) -> Signs:
    return Signs(a * b for a in first for b in second)


def flipped(signs: Signs, by: int = -1) -> Signs:
    return Signs(by * sign for sign in signs)


def raised(signs: Signs, exponent: int) -> Signs:
    """The signs of an integer power, where it is defined."""
    return Signs(sign ** abs(exponent) for sign in signs if sign or exponent >= 0)


def direction(signs: Signs) -> int | None:
    """1 if the signs exclude the negative, else -1 if they exclude the positive."""
    return 1 if signs <= NONNEGATIVE else -1 if signs <= NONPOSITIVE else None
