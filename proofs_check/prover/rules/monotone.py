"""The sign of a function from the sign of its derivative and its value at one point, or at both ends.

The function is the goal as written, or its core divided by something positive that makes the
derivative simpler: dividing by the coefficient of a logarithm makes the logarithm disappear.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from proofs_check.prover.derivatives import NotDifferentiable, derivative
from proofs_check.prover.facts import Facts
from proofs_check.prover.field import Field
from proofs_check.prover.frame import level
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, Ratio, degree, factored, generators
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signed, Signs, flipped
from proofs_check.prover.solving import Range, moving, range_of, solve
from proofs_check.statement import INFINITY, ONE, ZERO, Expr, Op, node, variable

_HIGH_DEGREE = 40  # below it, the algebraic rules are quicker
_TRUSTS = ("the mean value theorem",)


class _Function(NamedTuple):
    """An expression with the sign of the goal, as a function of one variable."""

    expr: Expr
    name: str
    slope: Expr
    reason: Proof


class _Plan(NamedTuple):
    size: tuple[int, ...]  # of the derivative
    cost: int
    function: _Function
    anchor: Expr


def by_derivative(goal: Goal) -> Proof | None:
    """The function has the wanted sign at an anchor, and does not fall on the way from there."""
    if not _applies(goal):
        return None
    plans = [plan for name in sorted(goal.core_expr.free) for plan in _plans(goal, name)]
    for plan in sorted(plans, key=lambda plan: (plan.cost, plan.size)):
        with goal.facts.budget.at_most(0.75 * goal.facts.budget.left):
            if proof := _from_anchor(goal, plan):
                return proof
    return _by_sign_of_divisor(goal)


def _applies(goal: Goal) -> bool:
    atoms = (goal.field.atoms[index].expr for index in generators(goal.core.poly))
    curved = any(atom.op in (Op.EXP, Op.LOG, Op.POW, Op.SQRT) for atom in atoms)
    return goal.is_inequality and (
        curved or (len(goal.expr.free) == 1 and goal.core.poly.total_degree() > _HIGH_DEGREE)
    )


def _is_algebraic(field: Field, index: int) -> bool:
    atom = field.atoms[index]
    is_root = atom.base is not None and atom.exponent is not None and atom.exponent.constant is not None
    return atom.expr.op is Op.VARIABLE or is_root


def _groups(field: Field, poly: Poly, name: str) -> list[tuple[Poly, Poly]]:
    """The polynomial as pairs: a product of the atoms that hold the variable, and its coefficient."""
    indices = [index for index in moving(field, poly, name) if not _is_algebraic(field, index)]
    groups: dict[tuple[int, ...], Poly] = {}
    for monomial, coefficient in poly.terms():
        key = tuple(power if index in indices else 0 for index, power in enumerate(monomial))
        groups[key] = groups.get(key, 0) + field.ring.term(coefficient, monomial)
    return [(field.ring.term(1, key), part / field.ring.term(1, key)) for key, part in groups.items()]


def _size(field: Field, poly: Poly, name: str) -> tuple[int, int]:
    """What repeated differentiation has to remove: products of atoms, then powers of the variable."""
    own = [index for index in moving(field, poly, name) if _is_algebraic(field, index)]
    groups = _groups(field, poly, name)
    return len(groups), sum(degree(part, index) for _, part in groups for index in own)


def _divisors(goal: Goal, name: str) -> list[Poly]:
    field = goal.field
    found = [field.ring.constant(1)]
    for atoms, part in _groups(field, goal.core.poly, name)[:4]:
        logarithms = {i: 1 for i in generators(atoms) if field.atoms[i].exponent is None}
        powers = atoms.subs(logarithms)
        for factor, count in factored(part)[1]:
            if moving(field, factor, name):
                powers *= factor**count
        found += [divisor for divisor in (atoms.subs(logarithms), powers) if divisor not in found]
    return [divisor for place, divisor in enumerate(found) if divisor not in found[:place]]


def _functions(goal: Goal, name: str) -> Iterator[_Function]:
    candidates = []
    for divisor in _divisors(goal, name):
        tree = goal.field.tidy(Ratio(divisor))
        if sign := goal.facts.sign(tree):
            quotient = goal.core_expr if tree == ONE else goal.core_expr / (tree if sign > 0 else -tree)
            candidates.append((quotient, goal.core.reason))
    if goal.core.reason.text:
        candidates.append((goal.expr, Proof("", "")))
    for expr, reason in candidates:
        try:
            yield _Function(expr, name, derivative(expr, name), reason)
        except NotDifferentiable:
            return


def _plans(goal: Goal, name: str) -> Iterator[_Plan]:
    facts, x = goal.facts, variable(name)
    before = _size(goal.field, goal.core.poly, name)
    for function in _functions(goal, name):
        seen = facts.samples.signs(function.slope)
        slope = replace(goal, expr=function.slope, wanted=NONNEGATIVE)
        try:
            poly = slope.core.poly
        except ZeroDivisionError:
            continue
        after = _size(slope.field, poly, name)
        atoms = sum(slope.field.atoms[index].expr.op is not Op.VARIABLE for index in generators(poly))
        span = range_of(facts, function.expr, name)
        anchors = [end for side in (1, -1) if -side not in seen for end in _ends(span, side)]
        anchors += [
            a
            for a in _stationary(slope, name)
            if not facts.samples.contradict((x - a) * function.slope, NONNEGATIVE)
        ]
        for anchor in dict.fromkeys(anchors):
            touches = anchor not in (INFINITY, -INFINITY) and facts.samples.vanishes(
                function.expr.substitute({name: anchor})
            )
            is_plain = function.expr == goal.core_expr and len(poly) <= 2
            size = (not is_plain, atoms, not touches, *after, len(poly))
            yield _Plan(size, (1 if after < before else 3) - touches, function, anchor)


def _ends(span: Range, side: int) -> list[Expr]:
    return [bound.value for bound in span.ends(side)] or [-INFINITY if side > 0 else INFINITY]


def _stationary(slope: Goal, name: str) -> list[Expr]:
    """Guesses at where the derivative vanishes."""
    facts, field = slope.facts, slope.field
    solved = [
        solve(facts, field.sum_tree(factor), name, guessing=True)
        for factor, count in slope.core.factors
        if count > 0
    ]
    guesses = [ZERO, ONE, *map(variable, sorted(slope.expr.free - {name}))]
    for index in moving(field, slope.core.poly, name):
        atom = field.atoms[index].expr
        if atom.op in (Op.EXP, Op.LOG, Op.POW) and not level(atom.args[0]):
            inner = solve(facts, atom.args[0] - int(atom.op is not Op.EXP), name, guessing=True)
            guesses += [inner.value] if inner else []
    confirmed = [
        a for a in dict.fromkeys(guesses) if facts.samples.vanishes(slope.core_expr.substitute({name: a}))
    ]
    return confirmed or [solution.value for solution in solved if solution]


def _from_anchor(goal: Goal, plan: _Plan) -> Proof | None:
    (expr, name, slope, reason), anchor = plan.function, plan.anchor
    x, span = variable(name), range_of(goal.facts, expr, name)
    if anchor in (INFINITY, -INFINITY):
        position = NEGATIVE if anchor == INFINITY else POSITIVE
        regions = {min(position): span.within(*span.ends(-min(position)))}
    elif goal.defined(anchor, goal.facts):
        position = goal.facts.signs(x - anchor)
        regions = {side: span.beyond(anchor, side) for side in sorted(position - NULL)}
    else:
        return None
    if any(region.samples.contradict(slope, flipped(NONNEGATIVE, side)) for side, region in regions.items()):
        return None
    proofs, rising = [], NONNEGATIVE
    for side, region in regions.items():
        if not goal.defined(expr, region, {name}):
            return None
        start = _at_end(goal, span, expr, anchor, side, goal.wanted, reached=0 in position)
        if start is None and goal.strict and 0 not in position:
            start, rising = _at_end(goal, span, expr, anchor, side, NONNEGATIVE, reached=False), POSITIVE
        if start is None:
            return None
        proofs.append(start)
    for side, region in regions.items():
        wanted = flipped(rising, side)
        if (proof := goal.show(region.simplify(slope), wanted, region, plan.cost)) is None:
            return None
        where = node(Op.GT if side > 0 else Op.LT, x, anchor)
        trend = ("positive" if side > 0 else "negative") + ("" if rising == POSITIVE else " or zero")
        text = "where {}, its derivative in {} is " + trend
        proofs.append(Proof("", text, (where, x), (proof,)))
    if not regions:
        return None
    main = Proof(
        "sign of a derivative", "{}, since", (Signed(expr, goal.wanted).relation,), tuple(proofs), _TRUSTS
    )
    return Proof(main.method, "", (), (reason, main))


def _at_end(
    goal: Goal, span: Range, expr: Expr, end: Expr, side: int, wanted: Signs, reached: bool
) -> Proof | None:
    """The sign of the limit from one side of a point; and of the value too, if the point is `reached`."""
    x, others = variable(span.name), span.others
    infinite = end in (INFINITY, -INFINITY)
    value = expr.substitute({span.name: end})
    if not infinite and others.defined(node(Op.DIFF, expr, x, end), prover=Facts.glance):
        proof = goal.show(value, wanted, others)
        return proof and Proof(
            "",
            "at {} it is {}",
            (node(Op.EQ, x, end), lambda: others.simplify(value)),
            (proof,) if others.signs(value) != NULL else (),
            proof.trusted,
        )
    from proofs_check.prover import calculus  # it is built on this search

    found = calculus.limit(expr, span.name, end, None if infinite else "+" if side > 0 else "-", others)
    if found is None or found[0] == -INFINITY:
        return None
    claims = [value] * reached + [found[0]] * (found[0] != INFINITY)
    proofs = goal.show_all((others, Signed(claim, wanted)) for claim in claims)
    if proofs is None:
        return None
    return Proof("", "as {} tends to {} it tends to {}", (x, end, found[0]), proofs, found[1].trusted)


def _by_sign_of_divisor(goal: Goal) -> Proof | None:
    """Treat each sign of a logarithm's coefficient apart, so that it can be divided by."""
    for name in sorted(goal.core_expr.free) if goal.effort > 1 else ():
        for divisor in _divisors(goal, name):
            for factor, _ in factored(divisor)[1]:
                tree = goal.field.sum_tree(factor)
                if factor.total_degree() == 1 and not level(tree) and not goal.facts.sign(tree):
                    return goal.by_cases(
                        (Signed(tree, signs) for signs in (NULL, POSITIVE, NEGATIVE)), cost=2
                    )
    return None


def by_ends(goal: Goal) -> Proof | None:
    """A function that first rises and then falls is least at an end of its range."""
    if not _applies(goal):
        return None
    for name in sorted(goal.core_expr.free):
        for function in _functions(goal, name):
            if goal.facts.samples.signs(function.slope) >= NONZERO:
                with goal.facts.budget.at_most(0.6 * goal.facts.budget.left):
                    if proof := _from_both_ends(goal, function):
                        return proof
    return None


def _from_both_ends(goal: Goal, function: _Function) -> Proof | None:
    expr, name, slope, reason = function
    span = range_of(goal.facts, expr, name)
    ends = [*span.ends(1)[:1], *span.ends(-1)[:1]]
    region = span.within(*(end._replace(strict=True) for end in ends))
    try:
        # With a strict sign wanted, only factors that never vanish are taken out of the core.
        turning = [slope, replace(goal, facts=region, expr=slope, wanted=POSITIVE).core_expr]
    except ZeroDivisionError:
        return None
    turning = [g for g in turning if not region.samples.contradict(derivative(g, name), NEGATIVE | NULL)]
    if not turning or not goal.defined(expr, region, {name}):
        return None
    proofs, bend = [], NEGATIVE | NULL
    for side in (1, -1):
        end, reached = _ends(span, side)[0], any(not bound.strict for bound in span.ends(side)[:1])
        proof = _at_end(goal, span, expr, end, side, goal.wanted, reached)
        if proof is None and goal.strict and not reached:
            proof, bend = _at_end(goal, span, expr, end, side, NONNEGATIVE, False), NEGATIVE
        if proof is None:
            return None
        proofs.append(proof)
    for signal in reversed(turning):
        if goal.defined(signal, region, {name}) and (
            proof := goal.show(derivative(signal, name), bend, region, cost=2)
        ):
            text = "{}: its derivative in {} has the sign of {}, which falls, so it is least at an end"
            shown = (Signed(expr, goal.wanted).relation, variable(name), lambda g=signal: region.simplify(g))
            return Proof(
                "values at the ends", "", (), (reason, Proof("", text, shown, (*proofs, proof), _TRUSTS))
            )
    return None
