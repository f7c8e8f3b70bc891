"""The rigorous recheck. Every example and counterexample comes from here, whichever search proposed it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import arb, arb_mat, ctx

from numeric.balls import NAN, ball, working_precision
from proofs_check.prover.enclosure import INFINITIES, Evaluator, Infinite, Undefined, Value, gap, is_known
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.statement import ZERO, Definition, Expr, Op, Statement, links, node, variable

PRECISIONS = (128, 1024, 8192)
ALGEBRA_STEPS = 300


@dataclass(frozen=True)
class Point:
    """A proposed value for every variable and function."""

    exact: Mapping[str, Expr]  # expressions without variables
    roots: Mapping[str, Fraction] = field(default_factory=dict)  # close to a simple root of the `equations`
    equations: tuple[int, ...] = ()  # positions among the assumptions, one for each root
    functions: tuple[Definition, ...] = ()  # polynomials


@dataclass(frozen=True)
class Finding:
    """A point that certainly meets the assumptions, and the link of the claim that certainly fails there."""

    point: Point
    roots: Mapping[str, arb]
    link: int | None = None
    sides: tuple[Value | None, ...] = ()  # None for a side that has no value
    difference: Value = field(default_factory=lambda: NAN)
    undefined: Undefined | None = None
    trusts: tuple[str, ...] = ()


def recheck(statement: Statement, point: Point) -> Finding | None:
    """What is certain at `point`; None unless it certainly meets the assumptions."""
    concrete = Statement(statement.claim, statement.assumptions, definitions=point.functions).expanded()
    rationals = {name: expr.number for name, expr in point.exact.items() if expr.op is Op.NUMBER}
    irrationals = {name: expr for name, expr in point.exact.items() if name not in rationals}
    if any(name in irrationals or name in point.roots for name in statement.integers) or any(
        rationals[name].denominator != 1 for name in statement.integers & rationals.keys()
    ):
        return None
    assumptions = [link.substitute(irrationals) for link in concrete.assumptions]
    claims = [link.substitute(irrationals) for link in links(concrete.claim)]
    equations = [assumptions[index] for index in point.equations]
    algebra = _Algebra(rationals, equations)
    finding = None
    for bits in PRECISIONS:
        algebra.enabled = bits > PRECISIONS[0]
        with working_precision(bits):
            try:
                roots = _enclose_roots([gap(link) for link in equations], point.roots, rationals)
                if roots is None:
                    continue
                here = Evaluator({**rationals, **roots}, algebra.vanishes)
                met = here.truth(node(Op.AND, *assumptions))
            except Undefined:
                return None
            if met is False:
                return None
            if met:
                finding, settled = _judge(claims, here, algebra, Finding(point, roots))
                if settled:
                    break
    return finding


def _judge(claims: Sequence[Expr], here: Evaluator, algebra: _Algebra, met: Finding) -> tuple[Finding, bool]:
    """The first link that fails, and whether more precision could still find one."""
    settled = True
    for index, link in enumerate(claims):
        undefined = None
        try:
            holds = here.truth(link)
        except Undefined as error:
            holds, undefined = False, error
        difference = here.value_or_nan(gap(link))
        if holds is None and is_known(difference):
            simple = algebra.simplified(gap(link))
            if is_known(difference := here.value_or_nan(simple)):
                holds = here.truth(node(link.op, simple, ZERO))
        if holds is False:
            sides = tuple(_side(here, side) for side in link.args)
            return Finding(met.point, met.roots, index, sides, difference, undefined, algebra.trusts), True
        settled = settled and holds is True
    return met, settled


def _side(here: Evaluator, side: Expr) -> Value | None:
    try:
        return arb("inf") * INFINITIES[side] if side in INFINITIES else here.value(side)
    except Infinite as error:
        return arb("inf") * error.sign if error.expr == side else None
    except Undefined:
        return None


class _Algebra:
    """Exact algebra at the point, for the ties that no precision can show."""

    def __init__(self, rationals: Mapping[str, Fraction], equations: Sequence[Expr]) -> None:
        self._numbers = {name: Expr(Op.NUMBER, (), value) for name, value in rationals.items()}
        self._equations = equations
        self._zeros = {gap(link): True for link in equations}
        self.enabled = False
        self.trusts: tuple[str, ...] = ()

    def vanishes(self, expr: Expr) -> bool:
        """Whether `expr`, which is defined at the point, is exactly 0 there."""
        if expr not in self._zeros and self.enabled:
            self._zeros[expr] = self._establish_zero(expr.substitute(self._numbers))
        return self._zeros.get(expr, False)

    def simplified(self, expr: Expr) -> Expr:
        """An expression equal to `expr` at the point, in which large terms have cancelled."""
        if not self.enabled:
            return expr
        from proofs_check.prover.facts import Facts  # it samples with this package

        try:
            simple = Facts((), frozenset(), Budget(ALGEBRA_STEPS)).simplify(expr.substitute(self._numbers))
        except OutOfSteps:
            return expr
        self.trusts += ("FLINT",)
        return simple

    def _establish_zero(self, expr: Expr) -> bool:
        from proofs_check.prover.facts import Facts

        given = tuple(link.substitute(self._numbers) for link in self._equations)
        try:
            facts = Facts(given, frozenset(), Budget(ALGEBRA_STEPS))
            proof = facts.establish(node(Op.EQ, expr, ZERO), quick=True)
        except OutOfSteps:
            return False
        self.trusts += proof.trusted if proof else ()
        return proof is not None


def _enclose_roots(
    residuals: Sequence[Expr], guesses: Mapping[str, Fraction], known: Mapping[str, Fraction]
) -> dict[str, arb] | None:
    """A box that certainly holds exactly one common zero of the residuals, by Krawczyk's test."""
    names, size = list(guesses), len(guesses)
    if size != len(residuals) or not size:
        return None if residuals or size else {}
    slopes = [
        node(Op.DIFF, residual, variable(name), variable(name)) for residual in residuals for name in names
    ]

    def matrix(exprs: Sequence[Expr], at: arb_mat) -> arb_mat:
        values: dict[str, Value] = {**known, **dict(zip(names, at.entries(), strict=True))}
        here = Evaluator(values)
        return arb_mat(size, len(exprs) // size, [ball(here.value(expr)) for expr in exprs])

    centre = arb_mat(size, 1, [ball(guess) for guess in guesses.values()]).mid()
    for _ in range(max(1, ctx.prec.bit_length() - 6)):  # each Newton step doubles the digits
        inverse = matrix(slopes, centre).mid().inv(nonstop=True).mid()
        centre = (centre - inverse * matrix(residuals, centre)).mid()
    step = inverse * matrix(residuals, centre)
    radii = [
        4 * abs(dx) + (abs(x) + arb((1, -ctx.prec))) * arb((1, 8 - ctx.prec))
        for x, dx in zip(centre.entries(), step.entries(), strict=True)
    ]
    spread = max(radius.upper() for radius in radii) if all(radius.is_finite() for radius in radii) else None
    if spread is None:
        return None
    box = centre + arb_mat(size, 1, [arb(0, spread)] * size)
    identity = arb_mat([[int(i == j) for j in range(size)] for i in range(size)])
    image = centre - step + (identity - inverse * matrix(slopes, box)) * (box - centre)
    inside = all(
        x.is_finite() and wide.contains_interior(x)
        for wide, x in zip(box.entries(), image.entries(), strict=True)
    )
    return dict(zip(names, box.entries(), strict=True)) if inside else None
