from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from proofs_check.notation import described, latex, plain
from proofs_check.prover.enclosure import Undefined, enclose
from proofs_check.reading import ReadError, read_expression, read_statement
from proofs_check.statement import Expr, Function, Op, node, number, variable

NAMES = ["x", "lambda_1", "pstar_2", "p_{t+1}", "abar", "cost", "q__FB", "kprime"]
DECLARED = ["u function", *(f"{plain(variable(name))} real" for name in NAMES)]
ARITHMETIC = {Op.ADD: 2, Op.NEG: 1, Op.MUL: 2, Op.DIV: 2, Op.ABS: 1, Op.MAX: 2}
OTHERS = {Op.POW: 2, Op.EXP: 1, Op.LOG: 1, Op.SQRT: 1, Op.CBRT: 1, Op.BINOMIAL: 2, Op.FACTORIAL: 1}


def random_expr(rng, depth, arities):
    if not depth or rng.random() < 0.15:
        return rng.choice(
            [variable(rng.choice(NAMES)), number(Fraction(rng.randint(-4, 9), rng.choice([1, 1, 3, 10])))]
        )
    op = rng.choice(list(arities))
    args = [random_expr(rng, depth - 1, arities) for _ in range(arities[op])]
    if op is Op.CALL:
        return Expr(op, tuple(args), Function("u", (rng.randint(0, 5),)))
    if op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.LIMIT, Op.DIFF):
        k = variable("k")
        return node(op, args[0] * k, k, *args[1:])
    return node(op, *args)


@pytest.mark.parametrize("write", [plain, lambda expr: f"${latex(expr)}$"], ids=["plain", "latex"])
def test_what_is_written_reads_back(write):
    rng = Random(1)
    point = {name: Fraction(rng.randint(-50, 50), 7) for name in NAMES}
    for _ in range(250):
        expr = random_expr(rng, 4, ARITHMETIC)
        with suppress(Undefined):
            assert enclose(read_expression(write(expr), DECLARED), point) == enclose(expr, point), write(expr)
    binders = {Op.CALL: 1, Op.SUM: 3, Op.PRODUCT: 3, Op.INTEGRAL: 3, Op.LIMIT: 2, Op.DIFF: 2}
    for _ in range(250):
        expr = read_expression(plain(random_expr(rng, 3, ARITHMETIC | OTHERS | binders)), DECLARED)
        assert plain(read_expression(write(expr), DECLARED)) == plain(expr), write(expr)


def test_brackets_are_minimal():
    x, y = variable("x"), variable("y")
    assert plain((x + y) + (-2) * x / y - (x - y) ** (x * y)) == "x + y - 2*x/y - (x - y)^(x*y)"


def test_a_result_shows_only_the_definitions_that_it_uses():
    statement = read_statement("u(q) > e", ["0 < p < 1", "e real"], ["q = 2*p", "z = 1", "u(c) = c^2"])
    assert described(statement, "given").assumptions == (
        "e real",
        "0 < p < 1",
        "let q = 2*p",
        "let u(c) = c^2",
    )


def test_any_text_is_read_or_cleanly_refused():
    rng = Random(2)
    pieces = r"""
        x y e d 1 2. ( ) [ ] { } { } ^ _ ' + - * / = < , | ! & $ \ \\ é ² ₁ δ √ \frac \sqrt \sum \int \lim
        \to \ln \left \right \bar \dot \partial \text \mathrm \in \mathbb \begin{cases} \end{cases} \infty
        \over diff sum limit max u( dx _{k=1}^n _0^1 integer function name and \{ \} \max \binom \rm
        \| \Pr \sup \mathbb{1} \mathbb{E} \boldsymbol \underbrace _{cyc} \prod
        """
    outcomes = set()
    for _ in range(6000):
        text = rng.choice(["", " "]).join(rng.choices(pieces.split(), k=rng.randint(1, 7)))
        try:
            read_statement(*rng.choice([(f"{text} = 1", "u function"), ("x = 1", text), ("x = 1", (), text)]))
            outcomes.add("read")
        except ReadError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
