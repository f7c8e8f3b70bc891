"""Small changes to a statement as written, and the ones that can be listed without computing anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import combinations

from proofs_check.notation import plain, plain_definition
from proofs_check.prover.derivatives import product, total
from proofs_check.statement import (
    BINDERS,
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    Op,
    Statement,
    negated,
    node,
    number,
    variable,
)

Path = tuple[int, ...]

# What an edit costs. The cheapest that works is offered.
SIGN, NUMBER, NAME, REMOVAL, INSERTION, REARRANGEMENT = 1, 2, 3, 3, 3, 4.2
REVERSED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}
WEAK = {Op.LT: Op.LE, Op.GT: Op.GE}
_OPPOSITES = {Op.MAX: Op.MIN, Op.MIN: Op.MAX}


@dataclass(frozen=True)
class Edit:
    """Put `new` at `path` in the claim, or in the body of the definition with the given index."""

    cost: float
    path: Path
    new: Expr
    definition: int | None = None

    def applied(self, statement: Statement) -> Statement:
        if self.definition is None:
            return replace(statement, claim=_replaced(statement.claim, self.path, self.new))
        definitions = list(statement.definitions)
        old = definitions[self.definition]
        definitions[self.definition] = replace(old, body=_replaced(old.body, self.path, self.new))
        return replace(statement, definitions=tuple(definitions))

    def described(self, statement: Statement) -> str:
        """The change in words, then the formula that results."""
        mended = self.applied(statement)
        if self.definition is None:
            whole, result = statement.claim, plain(mended.claim)
        else:
            whole = statement.definitions[self.definition].body
            result = plain_definition(mended.definitions[self.definition])
        old = part_at(whole, self.path)
        parent = part_at(whole, self.path[:-1]).op
        if old.op in RELATIONS:
            change = f"replace {old.op} by {self.new.op}"
        elif (parent, self.new) in ((Op.ADD, ZERO), (Op.MUL, ONE)):
            change = f"drop the {'term' if parent is Op.ADD else 'factor'} {plain(old)}"
        elif self.new == negated(old):
            change = f"change the sign of {plain(old.args[0] if old.op is Op.NEG else old)}"
        else:
            change = f"replace {plain(old)} by {plain(self.new)}"
        return f"{change}: {result}"


def part_at(expr: Expr, path: Path) -> Expr:
    return part_at(expr.args[path[0]], path[1:]) if path else expr


@lru_cache(maxsize=4096)
def leaves(expr: Expr) -> int:
    return sum(map(leaves, expr.args)) or 1


def is_circular(link: Expr, path: Path, new: Expr) -> bool:
    """Whether the edit makes a formula for x speak of x, or puts a formula in place of x itself."""
    left, right = link.args
    if left.op is not Op.VARIABLE:
        return False
    if path == (0,):
        return bool(new.args) and left.name not in new.free
    return path[:1] == (1,) and left.name in new.free - right.free


def plus(expr: Expr, term: Expr) -> Expr:
    terms = list(expr.args if expr.op is Op.ADD else (expr,))
    if negated(term) not in terms:
        return total((*terms, term))
    terms.remove(negated(term))
    return total(terms)


def times(factor: Expr, expr: Expr) -> Expr:
    if expr.op is Op.NEG:
        return -times(factor, expr.args[0])
    if expr.op is Op.DIV:
        return times(factor, expr.args[0]) / expr.args[1]
    if factor.op is Op.MUL:
        return reduce(lambda done, part: times(part, done), reversed(factor.args), expr)
    first, *rest = expr.args if expr.op is Op.MUL else (expr,)
    if factor.free and (first, *rest).count(factor) == 1:
        return product(part**2 if part == factor else part for part in (first, *rest))
    if first.op is not Op.NUMBER:
        return product((factor, first, *rest))
    return product(
        (number(first.number * factor.number), *rest) if factor.op is Op.NUMBER else (first, factor, *rest)
    )


def over(expr: Expr, divisor: Expr) -> Expr:
    if expr.op is Op.NEG:
        return -over(expr.args[0], divisor)
    return expr.args[0] / times(divisor, expr.args[1]) if expr.op is Op.DIV else expr / divisor


def _replaced(expr: Expr, path: Path, new: Expr) -> Expr:
    if not path:
        return new
    index = path[0]
    args = (*expr.args[:index], _replaced(expr.args[index], path[1:], new), *expr.args[index + 1 :])
    if len(path) == 1:  # leave no `+ 0`, `*1`, `/1` or `^1` behind
        if expr.op in (Op.ADD, Op.MUL):
            return total(args) if expr.op is Op.ADD else product(args)
        if expr.op in (Op.DIV, Op.POW) and args[1] == ONE:
            return args[0]
    return Expr(expr.op, args, expr.value)


def listed_edits(expr: Expr, path: Path, names: Sequence[str], parent: Op | None = None) -> Iterator[Edit]:
    """The usual slips, undone at every place in `expr`."""
    if expr.op not in RELATIONS and expr.op not in (Op.AND, Op.INFINITY):
        for cost, new in _alternatives(expr, parent, path[-1] if path else 0, names):
            yield Edit(cost, path, new)
    for index in reversed(range(len(expr.args))):
        if expr.op not in BINDERS or index > 1:
            if expr.op is not Op.DIFF:
                yield from listed_edits(expr.args[index], (*path, index), names, expr.op)
        elif index == 0:
            inside = list(dict.fromkeys((*names, expr.args[1].name)))
            yield from listed_edits(expr.args[0], (*path, 0), inside, expr.op)


def _alternatives(
    expr: Expr, parent: Op | None, index: int, names: Sequence[str]
) -> Iterator[tuple[float, Expr]]:
    is_count = (parent is Op.POW and index == 1) or (parent in (Op.SUM, Op.PRODUCT) and index > 1)
    if parent not in (Op.MUL, Op.NEG, Op.DIV) and expr != ZERO:
        yield SIGN, negated(expr)
    if expr.op is Op.NUMBER:
        values = (expr.number + 1, expr.number - 1, expr.number * 2, expr.number / 2)
        least = 0 if is_count or parent is Op.INTEGRAL else 1
        yield from ((NUMBER, number(value)) for value in values if value >= least and value != expr.number)
    elif is_count or parent is Op.CALL:
        yield from ((NUMBER + 0.5, plus(expr, step)) for step in (ONE, -ONE))
    if parent in (Op.SUM, Op.INTEGRAL) and index == 3:
        yield NUMBER, INFINITY
    if expr.op is Op.VARIABLE:
        yield from ((NAME, variable(name)) for name in names if name != expr.name)
        yield INSERTION + 1, 1 - expr
    if expr.op in _OPPOSITES:
        yield SIGN, node(_OPPOSITES[expr.op], *expr.args)
    if expr.op is Op.DIV:
        yield NUMBER + 0.5, expr.args[1] / expr.args[0]
    if parent in (Op.ADD, Op.MUL) and leaves(expr) <= 3:
        yield REMOVAL + leaves(expr) / 2, ZERO if parent is Op.ADD else ONE
    if parent not in (Op.MUL, Op.NEG) and expr.op in (Op.MUL, Op.DIV, Op.VARIABLE):
        for factor in (number(2), *map(variable, names)):
            yield from ((INSERTION + 1, new) for new in (times(factor, expr), over(expr, factor)))


def rearrangements(expr: Expr, path: Path) -> Iterator[Edit]:
    """The slips of one stroke that show in two places."""
    yield from (Edit(REARRANGEMENT, path, new) for new in _rearranged(expr))
    for index, part in enumerate(expr.args) if expr.op not in BINDERS else ():
        yield from rearrangements(part, (*path, index))


def _rearranged(expr: Expr) -> Iterator[Expr]:
    args = expr.args
    if expr.op is Op.ADD:  # a minus sign that did not reach all of a bracket
        for start, end in combinations(range(len(args) + 1), 2):
            if 1 < end - start < min(len(args), 4):
                yield total((*args[:start], *map(negated, args[start:end]), *args[end:]))
    if expr.op is Op.DIV:  # two factors that changed places
        top, bottom = (side.args if side.op is Op.MUL else (side,) for side in args)
        for i, above in enumerate(top):
            for j, below in enumerate(bottom):
                yield product((*top[:i], below, *top[i + 1 :])) / product(
                    (*bottom[:j], above, *bottom[j + 1 :])
                )
    # An exponent on the wrong side of a bracket: (1 - x)^2 for 1 - x^2, and the reverse.
    if expr.op is Op.POW and args[0].op is Op.ADD and args[0].args[0] == ONE:
        yield total(_raised(term, args[1]) for term in args[0].args)
    if expr.op is Op.ADD and len(args) == 2 and args[0] == ONE:
        power = args[1].args[0] if args[1].op is Op.NEG else args[1]
        if power.op is Op.POW:
            yield (1 + power.args[0] if power is args[1] else 1 - power.args[0]) ** power.args[1]
    for first, second in combinations(sorted(expr.free), 2) if args else ():
        if first.partition("_")[0] == second.partition("_")[0]:  # two subscripts that changed places
            yield expr.substitute({first: variable(second), second: variable(first)})


def _raised(term: Expr, exponent: Expr) -> Expr:
    return term if term == ONE else -(term.args[0] ** exponent) if term.op is Op.NEG else term**exponent
