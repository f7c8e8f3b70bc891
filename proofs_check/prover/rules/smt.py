"""z3 on the normal form, with each atom an unknown real. Only `unsat` is believed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import floor

from flint import fmpq

from proofs_check.prover import lemmas
from proofs_check.prover.chart import Constraint
from proofs_check.prover.facts import Facts
from proofs_check.prover.frame import Frame, defined_parts
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, fraction, generators, graded, rational
from proofs_check.prover.proof import OutOfSteps, Proof
from proofs_check.prover.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, Signed, Signs
from proofs_check.statement import ZERO, Expr, Op

_RESOURCES_PER_STEP = 300
_BACKSTOP_MS_PER_STEP = 0.5  # z3's resource count does not bound its time
_HIGHEST_DEGREE = 60
_MOST_TERMS = 1500
_MOST_BRANCHES = 12
_NO_SOLUTION = "{}: no real values meet the assumptions and break it"
_RELATIONS = {(1,): ">", (0, 1): ">=", (0,): "=", (-1, 0): "<=", (-1,): "<", (-1, 1): "distinct"}


class Problem:
    """Constraints on the generators of a frame, each a clause of which at least one part holds."""

    def __init__(self, frame: Frame, *more: Constraint) -> None:
        self.frame = frame
        self.constraints = (*frame.constraints, *more)
        self.clauses: list[str] = []
        self.model: list[Fraction] = []
        for constraint in self.constraints:
            self.require([constraint])

    def require(self, clause: Sequence[Constraint]) -> None:
        if any(
            len(part.top) + len(part.bottom) > _MOST_TERMS or part.top.total_degree() > _HIGHEST_DEGREE
            for part in clause
        ):
            raise OutOfSteps
        self.clauses += [
            _compared(_term(part.bottom), NONZERO) for part in clause if not part.bottom.is_one()
        ]
        self.clauses.append(f"(or false {' '.join(map(_formula, clause))})")

    def learn(self, clauses: Iterable[lemmas.Clause]) -> None:
        for clause in clauses:
            with suppress(ZeroDivisionError):
                self.require([self.frame.constraint(fact) for fact in clause])

    def fix_scale(self) -> bool:
        """If every solution can be scaled, ask only for those with the first variable at 0, 1 or -1."""
        atoms = self.frame.field.atoms
        variables = [index for index, atom in enumerate(atoms) if atom.expr.free]
        if self.frame.facts.integers or {atoms[index].expr.op for index in variables} != {Op.VARIABLE}:
            return False
        if any(
            len(graded(poly, variables)) > 1 for part in self.constraints for poly in (part.top, part.bottom)
        ):
            return False
        self.learn([tuple(Signed(atoms[variables[0]].expr - value, NULL) for value in (0, 1, -1))])
        return True

    def is_impossible(self) -> bool | None:
        """True if there is no solution, False if `model` now holds one, None if z3 cannot tell."""
        field = self.frame.field
        integers = [
            (i, atom.expr) for i, atom in enumerate(field.atoms) if self.frame.facts.is_integer(atom.expr)
        ]
        for _ in range(_MOST_BRANCHES):
            answer = self._check()
            between = (
                [] if answer is not False else [(i, n) for i, n in integers if self.model[i].denominator > 1]
            )
            if not between:
                return answer
            below = floor(self.model[between[0][0]])
            gap = between[0][1] - below
            self.learn([(Signed(gap, NONPOSITIVE), Signed(gap - 1, NONNEGATIVE))])
        return None

    def _check(self) -> bool | None:
        import z3  # slow to import, and routine steps never need it

        atoms, budget = self.frame.field.atoms, self.frame.facts.budget
        budget.spend(30)
        signs = [_compared(f"g{index}", atom.signs) for index, atom in enumerate(atoms)]
        script = "".join(f"(declare-const g{index} Real)" for index in range(len(atoms)))
        script += "".join(f"(assert {clause})" for clause in dict.fromkeys((*signs, *self.clauses)))
        context = z3.Context()  # a fresh one, so that the answer does not depend on earlier problems
        solver = z3.Tactic("qfnra-nlsat", context).solver()
        solver.set(
            rlimit=1 + int(budget.left * _RESOURCES_PER_STEP),
            timeout=50 + int(budget.left * _BACKSTOP_MS_PER_STEP),
        )
        solver.from_string(script)
        answer = solver.check()
        if answer == z3.unknown:
            budget.spend(budget.left)
            return None
        if answer == z3.unsat:
            return True
        budget.spend(
            min(solver.statistics().get_key_value("rlimit count") / _RESOURCES_PER_STEP, budget.left)
        )
        values = (
            solver.model().eval(z3.Real(f"g{index}", context), model_completion=True)
            for index in range(len(atoms))
        )
        rationals = (value.approx(30) if z3.is_algebraic_value(value) else value for value in values)
        self.model = [fraction(fmpq(value.as_string())) for value in rationals]
        return False

    def value(self, expr: Expr) -> Fraction | None:
        """The value of an expression in the model."""
        field = self.frame.field
        form = field.form(expr)
        point = [*map(rational, self.model), *[rational(0)] * (field.ring.nvars() - len(self.model))]
        bottom = form.bottom(*point)
        return fraction(form.top(*point) / bottom) if bottom else None


def _term(poly: Poly) -> str:
    used = generators(poly)
    terms = []
    for monomial, value in poly.terms():
        size = f"(/ {abs(value.p)}.0 {value.q}.0)"
        factors = "".join(f" g{index}" * int(monomial[index]) for index in used)
        terms.append(f"(* 1.0 {size if value > 0 else f'(- {size})'}{factors})")
    return f"(+ 0.0 0.0 {' '.join(terms)})"


def _compared(term: str, signs: Signs) -> str:
    if signs == ANY or not signs:
        return "true" if signs else "false"
    return f"({_RELATIONS[tuple(sorted(signs))]} {term} 0.0)"


def _formula(constraint: Constraint) -> str:
    top, bottom, signs, _ = constraint
    return _compared(_term(top) if bottom.is_one() else f"(* {_term(top)} {_term(bottom)})", signs)


def _denial(goal: Goal) -> Problem:
    """The problem of finding a point where the goal fails, in a new frame, as lemmas bring new atoms."""
    given = goal.frame.given if goal.facts.samples.points else goal.facts.given
    frame = Frame(goal.facts, (goal.core_expr, goal.expr), given)
    return Problem(frame, frame.constraint(Signed(goal.core_expr, ANY - goal.wanted)))


def by_real_algebra(goal: Goal) -> Proof | None:
    """For a goal in polynomials, roots and abstract functions."""
    if any(map(lemmas.is_transcendental, defined_parts([goal.core_expr]))):
        return None
    problem = _denial(goal)
    if not problem.fix_scale():
        problem.learn(lemmas.standing(goal.facts, list(defined_parts(problem.frame.exprs))))
    if not problem.is_impossible():
        return None
    text = _NO_SOLUTION
    return goal.from_core(Proof("real algebra (z3)", text, (goal.core_relation,), (), ("z3",)))


def by_lemmas(goal: Goal) -> Proof | None:
    """Bound each exp and log by Taylor polynomials: at its origin, then wherever a model strays from it."""
    if not any(map(lemmas.is_transcendental, defined_parts(goal.frame.exprs))):
        return None
    problem = _denial(goal)
    frame = problem.frame
    terms = list(defined_parts((*frame.exprs, *(atom.expr for atom in frame.field.atoms))))
    curves = [term for term in terms if term.op in (Op.EXP, Op.LOG) and term.free]
    problem.learn(lemmas.standing(goal.facts, terms))
    for order in range(1, 2 * goal.effort + 1):
        for term in curves:
            origin = Fraction(term.op is Op.LOG)
            problem.learn(lemmas.near(term, origin, min(order, 3)))
            if order > 1 and (centre := problem.value(term.args[0])) and abs(centre) < 100:
                problem.learn(lemmas.near(term, centre.limit_denominator(4 * order), 1))
        if answer := problem.is_impossible():
            text = _NO_SOLUTION + ", given textbook bounds on exp, log and powers"
            trusts = ("z3", "Arb", "Taylor's theorem", "Bernoulli's inequality")
            return goal.from_core(
                Proof("bounds and real algebra (z3)", text, (goal.core_relation,), (), trusts)
            )
        if answer is None or not curves:
            break
    return None


def model(relations: Iterable[Expr], integers: frozenset[str] = frozenset()) -> dict[str, Fraction] | None:
    """Values that may meet the relations. Atoms are unknowns here, so the values are only a lead."""
    facts = Facts(relations, integers)
    with suppress(OutOfSteps), facts.budget.at_most(3000):
        problem = Problem(Frame(facts, (ZERO,), facts.given))
        if problem.is_impossible() is False:
            atoms = zip(problem.frame.field.atoms, problem.model, strict=True)
            return {atom.expr.name: value for atom, value in atoms if atom.expr.op is Op.VARIABLE}
    return None
