"""Products of powers whose exponents are numbers, but too large or too fine for polynomial algebra."""

from __future__ import annotations

from proofs_check.prover.derivatives import total
from proofs_check.prover.field import literal
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.separation import factors_of
from proofs_check.prover.rules.termwise import terms_of
from proofs_check.prover.signs import POSITIVE, Signed
from proofs_check.statement import ONE, Expr, Op, node

_LEAST_HEIGHT = 25  # an exponent's top times its bottom, as in x^25 or x^0.3


def by_logarithms_of_powers(goal: Goal) -> Proof | None:
    """Compare two such products by their logarithms, with the exponents brought down."""
    terms = terms_of(goal.expr)
    if not goal.is_inequality or [term.op is Op.NEG for term in terms] not in ([True, False], [False, True]):
        return None
    larger, negated = sorted(terms, key=lambda term: term.op is Op.NEG)
    smaller = negated.args[0]
    above, below = ([_as_power(factor) for factor in factors_of(side)] for side in (larger, smaller))
    exponents = filter(None, (literal(exponent) for _, exponent in above + below))
    if all(abs(value.numerator) * value.denominator < _LEAST_HEIGHT for value in exponents):
        return None
    bases = goal.show_all(((goal.facts, Signed(base, POSITIVE)) for base, _ in above + below), cost=2)
    high, low = (total(power * node(Op.LOG, base) for base, power in side) for side in (above, below))
    if not (bases and (proof := goal.show(high - low, goal.wanted))):
        return None
    text = "compare the logarithms of {} and {}"
    return Proof(proof.method, text, (larger, smaller), (proof, *bases), ("monotonicity of log",))


def _as_power(factor: Expr) -> tuple[Expr, Expr]:
    return (factor.args[0], factor.args[1]) if factor.op is Op.POW else (factor, ONE)
