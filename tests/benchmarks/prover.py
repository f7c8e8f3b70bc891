"""The sample of steps, through `prove` and through SymPy, z3 and Maxima: `python -m tests.benchmarks.prover`.

Each peer gets the step already parsed, its assumptions in the form that suits it best, and the same time
limit. Our time includes reading the text, the trip to the worker and the repair of a false step. All times
are on the wall clock, after a warm-up, so run it on an idle machine.
"""

import operator
import os
import selectors
import shutil
import statistics
import subprocess
from functools import partial, reduce
from time import perf_counter

import sympy
import z3
from tabulate import tabulate

from proofs_check import prove, worker
from proofs_check.notation import plain
from proofs_check.prover.derivatives import NotDifferentiable, without_derivatives
from proofs_check.reading import read_statement
from proofs_check.statement import NEGATION, Op, links, node
from tests.benchmarks.timing import duration
from tests.prover.generators import STEPS

LIMIT = 3  # seconds
WARM_UP = {"claim": "(1 + w)^2 > w", "assume": ["w > 0"], "let": []}

ARITHMETIC = {
    Op.ADD: lambda *terms: reduce(operator.add, terms),
    Op.MUL: lambda *factors: reduce(operator.mul, factors),
    Op.NEG: operator.neg,
    Op.DIV: operator.truediv,
    Op.POW: operator.pow,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
}


def timed(decide, *args):
    start = perf_counter()
    return decide(*args), perf_counter() - start


def read(step):
    return read_statement(step["claim"], step["assume"], step["let"]).expanded()


def ours(step):
    result, seconds = timed(prove, step["claim"], step["assume"], step["let"], LIMIT)
    return {"proved": True, "refuted": False}.get(result.verdict), seconds


def in_worker(decide, step):
    """Neither SymPy nor z3 can be stopped from within. Only the time inside the worker counts."""
    [outcome] = worker.run([partial(timed, decide, read(step))], LIMIT)
    return (None, LIMIT) if isinstance(outcome, worker.Stopped) else outcome


SYMPY = ARITHMETIC | {
    Op.INFINITY: lambda: sympy.oo,
    Op.EXP: sympy.exp,
    Op.LOG: sympy.log,
    Op.SQRT: sympy.sqrt,
    Op.ABS: sympy.Abs,
    Op.MAX: sympy.Max,
    Op.MIN: sympy.Min,
    Op.BINOMIAL: sympy.binomial,
    Op.DIFF: lambda body, x, point: body.diff(x).subs(x, point),
    Op.SUM: lambda body, *span: sympy.Sum(body, span),
    Op.INTEGRAL: lambda body, *span: sympy.Integral(body, span),
    Op.LIMIT: lambda body, x, point: sympy.Limit(body, x, point),
}


def to_sympy(expr, integers):
    if expr.op is Op.NUMBER:
        return sympy.Rational(expr.number)
    if expr.op is Op.VARIABLE:
        return sympy.Symbol(expr.name, real=True, integer=expr.name in integers or None)
    args = [to_sympy(arg, integers) for arg in expr.args]
    if expr.op is Op.CALL:
        return sympy.Function(expr.function.name, real=True)(*args).diff(args[0], expr.function.orders[0])
    return SYMPY[expr.op](*args)


def positive_chart(statement):
    """The variables in positive symbols, where SymPy decides most, and whether that uses every assumption."""
    lows, highs, complete = {}, {}, True
    for link in statement.assumptions:
        small, large = (
            to_sympy(side, statement.integers)
            for side in link.args[:: -1 if link.op in (Op.GT, Op.GE) else 1]
        )
        if link.op in (Op.EQ, Op.NE):
            complete = False
        elif large.is_Symbol and large not in lows:
            lows[large] = small, link.op in (Op.LT, Op.GT)
        elif small.is_Symbol and small not in highs and large.is_number:
            highs[small] = large
            complete &= link.op in (Op.LT, Op.GT)
        else:
            complete = False
    chart = {}
    for symbol, (low, strict) in lows.items():
        room = sympy.Dummy(integer=symbol.is_integer, **{"positive" if strict else "nonnegative": True})
        low = low.subs(chart)
        chart[symbol] = low + (highs[symbol] - low) * room / (1 + room) if symbol in highs else low + room
    return chart, complete and highs.keys() <= lows.keys()


def by_sympy(statement):
    claim = statement.claim
    try:
        chart, complete = positive_chart(statement)
        gap = to_sympy(claim.args[0] - claim.args[1], statement.integers)
        gap = sympy.simplify(gap.subs(chart).doit())
        if claim.op is Op.EQ:
            answer = gap.equals(0)
        else:
            signs = {
                Op.GT: "is_positive",
                Op.GE: "is_nonnegative",
                Op.LT: "is_negative",
                Op.LE: "is_nonpositive",
            }
            answer = getattr(sympy.factor(gap), signs[claim.op])
    except Exception:  # a peer that raises has not decided
        return None
    return answer if answer or complete else None


Z3 = ARITHMETIC | {
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.AND: z3.And,
    Op.SQRT: z3.Sqrt,
    Op.ABS: z3.Abs,
    Op.MAX: lambda a, b: z3.If(a > b, a, b),
    Op.MIN: lambda a, b: z3.If(a < b, a, b),
}


def by_z3(statement):
    """Derivatives are worked out for it. What it cannot express is a fresh variable, which voids `sat`."""
    atoms, sides = {}, []

    def translate(expr):
        if expr.op is Op.NUMBER:
            return z3.RealVal(str(expr.number))
        if expr.op is Op.VARIABLE:
            return z3.ToReal(z3.Int(expr.name)) if expr.name in statement.integers else z3.Real(expr.name)
        if expr.op not in Z3 or (expr.op is Op.POW and expr.args[1].free):
            atom = atoms.setdefault(expr, z3.FreshReal())
            if expr.op in (Op.EXP, Op.POW):
                sides.append(z3.Implies(expr.op is Op.EXP or translate(expr.args[0]) > 0, atom > 0))
            return atom
        return Z3[expr.op](*map(translate, expr.args))

    solver = z3.Solver()
    solver.set(timeout=LIMIT * 900)
    try:
        for link in (*statement.assumptions, node(NEGATION[statement.claim.op], *statement.claim.args)):
            solver.add(translate(without_derivatives(link)), *sides)
    except NotDifferentiable:
        return None
    answer = solver.check()
    exact = all(atom.op is Op.CALL for atom in atoms)
    return True if answer == z3.unsat else False if answer == z3.sat and exact else None


MAXIMA = {
    Op.ADD: "+",
    Op.MUL: "*",
    Op.DIV: "/",
    Op.POW: "^",
    Op.LT: "<",
    Op.LE: "<=",
    Op.GT: ">",
    Op.GE: ">=",
}
MAXIMA_CALLS = {Op.NEG: "-", Op.EQ: "equal", Op.NE: "notequal", Op.INTEGRAL: "integrate"}


def to_maxima(expr):
    args = [to_maxima(arg) for arg in expr.args]
    if expr.op in (Op.NUMBER, Op.INFINITY):
        return f"({expr.number})" if expr.op is Op.NUMBER else "inf"
    if expr.op is Op.VARIABLE:
        return f"v_{plain(expr)}"
    if expr.op is Op.CALL:
        return f"diff(f_{expr.function.name}({args[0]}), {args[0]}, {expr.function.orders[0]})"
    if expr.op is Op.DIFF:
        return f"at(diff({args[0]}, {args[1]}), {args[1]} = {args[2]})"
    if expr.op in MAXIMA:
        return f"({MAXIMA[expr.op].join(args)})"
    return f"({MAXIMA_CALLS.get(expr.op, expr.op)}({', '.join(args)}))"


class Maxima:
    """One running Maxima, started again only after a step has run out of time."""

    def __init__(self):
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            ["maxima", "--very-quiet"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        no_questions = ':lisp (defun retrieve (&rest question) (merror "asked"))\n'
        self.ask(no_questions + "display2d: false$ simpsum: true$ load(simplify_sum)$", "true", 60)

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def ask(self, setup, question, limit):
        self.process.stdin.write(f'{setup} print("<<", errcatch({question}), ">>")$\n'.encode())
        self.process.stdin.flush()
        reply = b""
        with selectors.DefaultSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            while b">>" not in reply and selector.select(limit):
                reply += os.read(self.process.stdout.fileno(), 65536)
        if b">>" not in reply:
            return None
        return reply.rpartition(b"<<")[2].decode()

    def __call__(self, step):
        statement = read(step)
        [claim] = links(statement.claim)
        facts = [f"declare(v_{name}, integer)" for name in sorted(statement.integers)]
        facts += [f"assume({to_maxima(link)})" for link in statement.assumptions]
        gap = to_maxima(claim.args[0] - claim.args[1])
        gap = f"simplify_sum({gap})" if "sum(" in gap else gap
        test = "is(equal(radcan(g), 0))" if claim.op is Op.EQ else f"is(factor(g) {MAXIMA[claim.op]} 0)"
        question = f"block([g], {', '.join([*facts, f'g: {gap}', test])})"
        reply, seconds = timed(self.ask, "c: supcontext()$", question, LIMIT)
        if reply is None:
            self.stop()
            self.start()
            return None, LIMIT
        self.ask("killcontext(c)$", "true", LIMIT)
        return True if "[true]" in reply else False if "[false]" in reply else None, seconds


def row(name, decide):
    decide(WARM_UP)
    answers, times = zip(*map(decide, STEPS), strict=True)
    right = sum(answer == step["truth"] for answer, step in zip(answers, STEPS, strict=True))
    undecided = answers.count(None)
    return (
        name,
        right,
        len(STEPS) - right - undecided,
        undecided,
        duration(statistics.median(times)),
        duration(sum(times)),
    )


def main():
    rows = [
        row("proofs-check", ours),
        row("SymPy", partial(in_worker, by_sympy)),
        row("z3", partial(in_worker, by_z3)),
    ]
    if shutil.which("maxima"):
        maxima = Maxima()
        try:
            rows.append(row("Maxima", maxima))
        finally:
            maxima.stop()
    print(tabulate(rows, ["tool", "right", "wrong", "undecided", "median", "total"], tablefmt="github"))


if __name__ == "__main__":
    from tests.benchmarks import prover  # a worker imports these functions by their module's name

    prover.main()
