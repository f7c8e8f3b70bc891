import json
from fractions import Fraction
from itertools import chain
from pathlib import Path

import pytest

from proofs_check.notation import described, plain
from proofs_check.prover import decide
from proofs_check.reading import ReadError, read_expression, read_statement
from proofs_check.statement import Op, node, number

DATA = Path(__file__).parents[1] / "data"
STEPS, TRAPS = (
    [json.loads(line) for line in (DATA / name).read_text().splitlines()]
    for name in ("steps.jsonl", "traps.jsonl")
)
DECLARED = "u function, F function, a real, b real, p real, x real, y real"


def flattened(expr):
    """The expression with the order and grouping of factors forgotten, and without factors of 1."""

    def split(part):
        if part.op is Op.DIV:
            (above, below), (under, over) = map(split, part.args)
            return above + over, below + under
        if part.op is Op.MUL:
            return tuple(list(chain(*side)) for side in zip(*map(split, part.args), strict=True))
        return [part.map(flattened)], []

    if expr.op not in (Op.MUL, Op.DIV):
        return expr.map(flattened)
    sides = (sorted((factor for factor in side if factor != number(1)), key=repr) for side in split(expr))
    return node(Op.DIV, *(node(Op.MUL, *side) for side in sides))


def test_every_sample_step_reads_alike_in_both_notations():
    for step in STEPS:
        typed, typeset = (
            read_statement(claim, step["assume"], step["let"])
            for claim in (step["claim"], f"${step['latex']}$")
        )
        assert (typed.assumptions, typed.definitions) == (typeset.assumptions, typeset.definitions)
        if "0.367" not in step["latex"]:  # the plain form writes this decimal as a fraction
            assert flattened(typed.claim) == flattened(typeset.claim), step["id"]


@pytest.mark.parametrize(
    "trap", [trap for trap in TRAPS if "error" in trap["allowed"]], ids=lambda trap: trap["id"]
)
def test_traps_that_must_not_be_read(trap):
    with pytest.raises(ValueError, match=r"position \d+"):
        read_statement(trap["claim"], trap["assume"])


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("-x^2", "-x^2"),
        ("2^3^2", "2^(3^2)"),
        ("x**-y*a", "x^(-y)*a"),
        ("a/b/x*y", "a/b/x*y"),
        ("2x + 1e-3", "2*x + 0.001"),
        ("p(1-p)^2", "p*(1 - p)^2"),
        ("u(p)^2 + u''(p)", "u(p)^2 + u''(p)"),
        ("diff(F(x, y), y, 2)", "F^(0,2)(x, y)"),
        ("limit(1/x, x, 0+)", "limit(1/x, x, 0+)"),
        ("log(x, 2) + n!", "log(x)/log(2) + factorial(n)"),
        ("p_{t+1} - lambda*p_t", "p_(t+1) - lambda*p_t"),
        ("p^* + e^x", "pstar + exp(x)"),
        ("λp + x² − δ₁ + p̄", "lambda*p + x^2 - delta_1 + pbar"),
        ("$λp ≤ x² − δ₁·p̄$", "lambda*p <= x^2 - delta_1*pbar"),
        (r"\frac12x + \tfrac ab + {a \over b}", "1/2*x + a/b + a/b"),
        (r"\bar p_1^* + \hat{\alpha} + p'_2 + \pi_{\min}", "pbarstar_1 + alphahat + pprime_2 + pi_min"),
        (r"{p^*}^2 + p^{*2} + p^{\mathrm{FB}}", "pstar^2 + pstar^2 + p__FB"),
        (r"x^{n,+} - x^-", "x__(n,+) - x__(-)"),
        (r"x_{i,t} + x_{t_{i+1}}", "x_(i,t) + x_(t_(i+1))"),
        (r"\ln x \ln y + \ln^2 x + \log_2 x", "log(x)*log(y) + log(x)^2 + log(x)/log(2)"),
        (r"\ln{1+x} + \exp{-x}", "log(1 + x) + exp(-x)"),
        (r"\sqrt[3]{x} + \sqrt[4]x + \sqrt2", "cbrt(x) + x^(1/4) + sqrt(2)"),
        (r"\bigl||a|-|b|\bigr| + 2|x||y|", "abs(abs(a) - abs(b)) + 2*abs(x)*abs(y)"),
        (r"(x-a)^+ + \min\{a, b\}", "max(x - a, 0) + min(a, b)"),
        (r"\underbrace{ab}_{\text{gain}} - \left(x\right.\left.+y\right)", "a*b - (x + y)"),
        (r"\sum_{k \ge 0} x^k + 1", "sum(x^k, k, 0, oo) + 1"),
        (r"\sum_{cyc} \frac{a}{b+c}", "a/(b + c) + b/(c + a) + c/(a + b)"),
        (r"\int_0^1 x + 1 \,\mathrm{d}x", "integrate(x + 1, x, 0, 1)"),
        (r"\int_0^1 \frac{x\,dx}{1+x}", "integrate(x/(1 + x), x, 0, 1)"),
        (r"\int_0^a\int_0^y x\,dx\,dy", "integrate(integrate(x, x, 0, y), y, 0, a)"),
        (r"\int_0^1 x\,dF(x)", "integrate(x*F'(x), x, 0, 1)"),
        (r"\lim_{x \downarrow 0} x^x", "limit(x^x, x, 0+)"),
        (r"\frac{d^2 u(x)}{dx^2} + \partial u(x)/\partial x", "u''(x) + u'(x)"),
        (r"\frac{du}{dc}(x+y)", "u'(x + y)"),
        (r"a\left.\frac{d}{dx}x^a\right|_{x=1}", "a*subs(diff(x^a, x), x, 1)"),
        (r"\frac{\Delta y}{\Delta x}", "Deltay/Deltax"),
        (r"\begin{cases} a & \text{if } x < 0, \\ b & \text{otherwise} \end{cases}", "cases(a, x < 0, b)"),
        (r"x \in (0, \infty)", "0 < x"),
        (r"x \in \mathbb{R}_{++}", "x > 0"),
        (r"\begin{cases} a^\# &: x < 0 \\ b &: x \ge 0 \end{cases}", "cases(asharp, x < 0, b, x >= 0)"),
        ("p_{1+t} - p_{t+1}", "p_(t+1) - p_(t+1)"),
        (r"\log_2 8", "log(8)/log(2)"),
        (r"\mathcal{L} - \mathscr{L} + ϱ - ρ", "Lcal - Lscr + varrho - rho"),
        (r"\boldsymbol{\partial}_{xy} F(x, y) + \partial_{xx} u(x)", "F^(1,1)(x, y) + u''(x)"),
        (r"a\mathbb{1}\{x > 0\} + \mathbf{1}_{\{y \le a\}}", "a*cases(1, x > 0, 0) + cases(1, y <= a, 0)"),
        (r"\sum_{k=1}^n k / \sum_{k=1}^n k^2", "sum(k, k, 1, n)/sum(k^2, k, 1, n)"),
        (r"\lim_{x \to 0} x \lim_{x \to 0} x^2", "limit(x, x, 0)*limit(x^2, x, 0)"),
        (r"\sum_{cyc} a^2 - 3abc", "a^2 + b^2 + c^2 - 3*a*b*c"),
        (r"b\left[\frac{x^2}{2}\right]_1^a", "b*(a^2/2 - 1^2/2)"),
        (r"\left. ax \right|_{x=1}^{x=b}", "a*b - a*1"),
        (r"[x \ln x]^\infty_0", "limit(x*log(x), x, oo) - limit(x*log(x), x, 0+)"),
        (r"x \displaybreak[0] + y^{}a", "x + y*a"),
    ],
)
def test_reading(text, reading):
    assert plain(read_expression(text, DECLARED)) == reading


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a/2b", "under the `/`"),
        (r"\ln 2x", "how far"),
        (r"\ln(1+x)^2", "inside the logarithm"),
        ("$x^23$", "one digit"),
        (r"2\frac12", "mixed number"),
        (r"{a+b}^2", "print no bracket"),
        (r"\sum_{k=1}^n k + k^2", "after the term that binds it"),
        (r"\prod_{k=1}^n k x", "under the product"),
        (r"\frac{d}{dx}(x+1)x", "ends with this factor"),
        (r"\frac{d}{dx} u(y)", "no argument of `u`"),
        (r"\int_0^1 dx\, x", "after the integrand"),
        (r"\sum_{t=1}^n c_{t+1}", "`c sequence`"),
        (r"\sum_{k=1}^n k + c_k", "after the term that binds it"),
        (r"\sum_{cyc} a^2 + bc", "after the term that binds it"),
        (r"\sum_{cyc} a b c h_a", "may change with the cycle"),
        (r"\prod_{cyc} (a+b) \sum_{cyc} c", "under the product"),
        (r"\partial_x u(x) \partial_x F(x)", "ends with this factor"),
        (r"\frac{d \ln y}{d \ln x}", "a derivative is read as"),
        (r"\Delta \ln x", "differential or a factor"),
        (r"\ln^{-1} x", "inverse"),
        ("$e^-x$", "one digit or sign"),
        ("$√12$", "one digit or sign"),
        (r"\underbrace{a+b}_{c} x", "no bracket"),
        ("[ax]_{0}^1", "which variable"),
        (r"x^2 + x \Big|_{x=0}^1", "how many terms"),
        (r"\sum_{t'=1}^2 c_{t'}", "`c sequence`"),
        (r"\sum_{\bar t=1}^2 c_{\bar t}", "`c sequence`"),
        (r"\sum_{k_1=1}^2 c_{k_1}", "`c sequence`"),
        ("sum(c_k1, k1, 1, 2)", "`c sequence`"),
        (r"\sum_{\ell=1}^2 c_{\ell j}", "holds the bound index"),
        (r"\sum_{t=1}^2 c_{\alpha t}", "holds the bound index"),
        (r"\sum_{t=1}^2 c_{ijkt}", "holds the bound index"),
        ("g(x)", "`g function`"),
        ("u + 1", "no argument"),
        ("F^{-1}(x)", "inverse"),
        ("$(u')^{-1}(x)$", "inverse"),
        ("$F^1(x)$", "label"),
        (r"\lim_{x^- \to x} u(x)", "its variable and point"),
        ("x^{(1)}", "label"),
        (r"\dot k", "derivative"),
        ("$a - dx^2$", "differential or a factor"),
        (r"\sum_{sym}" * 9 + "abc", "limit of 300"),
        ("sin(x)", "not supported"),
        (r"\mathbb{E}[x]", "not supported"),
        (r"\max_{x} u(x)", "not supported"),
        (r"\frac{lambda}{2}", "backslash"),
        ("\frac{1}{2}", "escape"),
        (r"\epsilon - \varepsilon", "both named"),
        ("x > 0 or y > 0", "operator is missing"),
        ("(a + b]", "closed by"),
        ("x +", "operand is missing"),
        (r"\int_0^1 {}", "ends too soon"),
        ("", "no formula"),
        ("(" * 51 + "x" + ")" * 51, "limit of 50"),
        ("\\frac1" * 2000 + "x", "limit of"),
        ("x" + "/x" * 200, "limit of 100"),
        ("1e999999999", "limit of 1000"),
        ("x+" * 10_001, "limit of 20000"),
    ],
    ids=lambda value: value[:30],
)
def test_what_has_two_readings_or_none_is_refused(text, cause):
    with pytest.raises(ReadError, match="position") as raised:
        read_expression(text, DECLARED)
    assert cause in str(raised.value)


def test_an_error_points_at_its_place():
    with pytest.raises(ReadError) as raised:
        read_statement("δ² + g(x) > 0")
    assert (raised.value.at, raised.value.declaration) == (5, "g function")


def test_a_function_at_another_date_is_no_factor():
    with pytest.raises(ReadError, match="stands before a bracket"):
        read_statement("$c_t(x) = c_{t+1}(x + 1) + c_{t+1}$", "c_t function")


def test_letters_run_together_are_no_new_name():
    with pytest.raises(ReadError, match=r"write `a\*b`"):
        read_statement("a^2 + b^2 >= 2*ab")


def test_decimals_are_exact():
    assert read_expression("0.1").number == Fraction(1, 10)


@pytest.mark.parametrize(
    ("assume", "shown"),
    [
        ("x, y > 0", ("x > 0", "y > 0")),
        (r"x, y \in (0, 1]", ("0 < x <= 1", "0 < y <= 1")),
        ("0 < x, y", ("0 < x", "0 < y")),
        (r"0 \le x, y, z \le 1", ("0 <= x <= 1", "0 <= y <= 1", "0 <= z <= 1")),
        ("2*x > y, z > 0", ("2*x > y", "z > 0")),
        ("x < y, z < 1", ("x < y", "z < 1")),
        (r"x, y \in \mathbb{R}^+", ("x > 0", "y > 0")),
        (r"x, y \text{ integers}, x \ge 2", ("x integer", "y integer", "x >= 2")),
        ("x positive integer", ("x integer", "x > 0")),
        (r"lambda*x > 0, \delta < 1", ("lambda*x > 0", "delta < 1")),
        ("3xy = 1", ("3*x*y = 1",)),
        ("x, y, z positive and xyz = 1", ("x > 0", "y > 0", "z > 0", "x*y*z = 1")),
        ("x, y non-negative real numbers", ("x >= 0", "y >= 0")),
    ],
)
def test_assumptions(assume, shown):
    assert described(read_statement(r"x \ne y", assume), "given").assumptions == shown


@pytest.mark.parametrize(
    ("assume", "advice"),
    [
        ("0 < x, y < 1", r"x, y in \(0, 1\)"),
        (r"k \in \mathbb{N}", "`k integer, k >= 1` or `k integer, k >= 0`"),
        ("x", "a relation, or a declaration"),
        ("x + 1 integer", "declared of a name"),
        ("0,5 < x", "decimals take a point"),
        ("x < 0,5", "decimals take a point"),
    ],
)
def test_unclear_assumptions_are_refused(assume, advice):
    with pytest.raises(ReadError, match=advice):
        read_statement("x = y", assume)


def test_a_premise_read_before_takes_its_meaning_from_the_new_statement():
    readings = [read_statement("x = 1", ["g(x + 1) > 0", role]) for role in ("g function", "g real")]
    assert [plain(each.assumptions[0]) for each in readings] == ["g(x + 1) > 0", "g*(x + 1) > 0"]


@pytest.mark.parametrize(
    ("claim", "assume", "let", "verdict"),
    [
        ("e^2 > 4", "e^x > 0", (), "proved"),
        ("e^2 > 4", "e > 0", (), "refuted"),
        ("diff(e^2, e) = 2*e", (), (), "proved"),
        ("p_S^2 >= 0", "p_S^2 name", (), "refuted"),
        ("pi > 3", (), (), "refuted"),
        (r"\sqrt[5]{x} < 0", "x < 0", (), "proved"),
        (r"\sum_{cyc} m = 2(a + b + c)", (), "m = a + b", "proved"),
        ("pi > 3", "pi constant", (), "proved"),
        ("diff(c, x) = 0", "c constant", (), "proved"),
        ("a = 3", (), ["a = b + 1", "b = 2"], "proved"),
        ("diff(V, m) = 2*m", (), ["m = r + 1", "V = m^2"], "proved"),
        (r"\sum_{t=1}^2 a_t = a_1 + a_2", "a sequence", (), "proved"),
    ],
)
def test_declarations_and_definitions_decide_the_meaning(claim, assume, let, verdict):
    assert decide(read_statement(claim, assume, let), repair=False).verdict == verdict


@pytest.mark.parametrize(
    "let", [["x = x + 1"], ["x = y", "y = x"], ["x = 1", "x = 2"], ["x + 1 = 2"], ["x^2 = 2"]]
)
def test_bad_definitions_are_refused(let):
    with pytest.raises(ReadError):
        read_statement("x > 0", let=let)
