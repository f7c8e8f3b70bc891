"""Without directives: what is a slip, and what only looks like one."""

import pytest

from proofs_check.auditing import audit


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        (r"\[ \int_0^T e^{-3000rt}dt = \frac{1 + e^{-3000rT}}{3000r} \]", "1 - exp"),
        (r"\[ \frac{d}{d\sigma}\frac{1}{1+k\sigma^2} = -\frac{k}{(1+k\sigma^2)^2} \]", "2*k*sigma"),
        (r"\[ M := (a-c-t)^2 = (a-c)^2 + t^2 \]", "2*t"),
        (r"\[ \frac{d}{dq}[q^2 + abq] = 2q \]", "a*b"),
        (r"\[ \frac{d}{dx} Ax^a = aAx \]", "x^(a - 1)"),
        (r"\[ \sum_{j=0}^\infty s\rho^{2j} = \frac{s}{(1-\rho)^2} \]", "1 - rho^2"),
        (r"\[ G := p - a(m + k - p) = p - am + ak - ap \]", "- a*k + a*p"),
        (
            r"\[ x := \frac{1-d_2}{1-d_1d_2} \] \[ y := 1 - x = \frac{d_1(1-d_2)}{1-d_1d_2} \]",
            "d_2*(1 - d_1)",
        ),
        (r"\[ R := na + na/b \] \[ R = \frac{abn}{1+b} \]", "a*(1 + b)*n/b"),
        (r"\[ \int_0^\infty t\lambda e^{-\lambda t}dt = \lambda \]", "1/lambda"),
        (r"\[ y := \frac{b}{b-1}I \] \[ G := y - I \] \[ G = I/b \]", "y/b"),
        (r"\[ s A k^a = (n+d)k \iff k^{1-a} = \frac{A}{n+d} \]", "s*A"),
        (r"\[ \frac{d}{dq}[qP(q)] = P(q) - qP'(q) \]", "sign of q*P'(q)"),
        (r"\[ 2F = a \Rightarrow F = a/2 \] \[ \frac{d}{dq}[q^3 - F] = 2q^2 \]", "3*q^2"),
        (r"\[ q := a/2 \] \[ R := bq^2 \] In this case \[ R = ba^2/2 \]", "replace 2 by 4"),
        (r"\[ q = \frac{a-c}{2b} \] As above, the firm sells \[ q = \frac{a+c}{2b} \]", "a - c"),
        (r"The budget constraint gives \[ c := (1-x)(y+z) = y + z - xy + xz \]", "sign of x*z"),
        (r"\[ p := a/2 \] She solves for the best $w$ given \[ M := w(a-p) = wa/4 \]", "replace 4 by 2"),
        ("Let $0<p<1$.\nLet $a>c$.\n" r"\[ S = \frac{(a-c)(1-p)}{b} < 0 \]", "> 0"),
        (r"\[ \frac{a-c}{3b} - \frac tb = 0 \Rightarrow t = \frac{a-c}{3b} \]", "t = (a - c)/3"),
        (r"Symmetric firms earn \[ R := b\left(\frac{a}{3b}\right)^2 = \frac{a^2}{9} \]", "a^2/b"),
        (r"Write $m = r/k$. \[ p := \frac{ms}{m + 1} = \frac{rs}{r - k} \]", "r + k"),
        (r"\[ \pi = (a-q_1-q_2)q_1 \] \[ \partial_{q_1}\pi = a - 3q_1 - q_2 \]", "replace 3 by 2"),
        (r"\[ \lim_{n\to\infty}\frac{n-1}{n+1} = 0 \]", "replace 0 by 1"),
        (r"\[ E := \frac{(1-a)Ax}{Ax} = a \]", "= 1 - a"),
        (r"\[ \frac{1}{y-x} = \frac bx \iff x = b(y + x) \]", "y - x"),
        (r"It is an approximation. \section{Fees} We turn to fees. So \[ n = A(1+r)/A - f = r - f \]", "1"),
    ],
)
def test_slips(results, text, repair):
    *_, slip = results(text)
    assert slip.verdict == "refuted"
    assert repair in slip.hint


@pytest.mark.parametrize(
    "text",
    [
        r"She is indifferent: \[ u := v - tx = v - t(1-x) \]",
        r"The market clears: \[ D := \frac{w}{p} = \frac{1-w}{p} \]",
        r"\[ u := 3m + (1-m) = 2m + 2(1-m) \]",
        r"\[ Z := a - p_1 + bp_2 = a - p_2 + bp_1 \]",
        r"With no tax, \[ R := (p - c - t)q = pq - cq \]",
        r"The price is normalised: \[ E := 2pz + 2w = 2(z + w) \]",
        r"\[ G(x) := x^3 + ax \] \[ G'(x) < 0 \iff 3x^2 < -a \]",
        r"\[ x + 2z = 2z \implies 2y + w = 1 \]",
        r"\[ b < a \] \[ \Leftrightarrow a < b \]",
        r"\[ \pi_i = (a-Q-c)q_i \] \[ \frac{\partial\pi_i}{\partial q_i} = a - Q - c - q_i \]",
        r"\[ \pi_i = q_i(a-q_1-q_2) \] \[ \frac{\partial\pi_i}{\partial q_i} = a - q_1 - q_2 - q_i \]",
        r"\[ \pi = (a-q_1-q_2)q_1 \] She anticipates the reply: \[ \partial_{q_1}\pi = a - 3q_1/2 - q_2 \]",
        r"\[ \pi(q_1) = q_1(1-q_1-q_2) \] \[ \pi(q_2) = q_2(1-q_1-q_2) \]",
        r"Suppose for a contradiction that \[ S := (a+b)^2 = a^2 + b^2 \]",
        r"At the boundary, \[ J := \frac{t}{1+t} + m = \frac12 + m \]",
        r"\[ U_c = \beta U_c (1-\delta+r_k) \iff r_k = \frac{1}{\beta} + \delta - 1 \]",
        r"\[ 2p > 0 \] \[ (1-a_1)v - c > 0 \iff c < (1-p)v \]",
        r"\[ 2y > 0 \] \[ \sum_{t=0}^\infty \beta^t z = \frac{y}{1-\beta} \]",
        r"\[ z = a + bx + sw \] Another is \[ z = a + bx + sx^{1/2}w \]",
        r"\[ z = a + bx \] \section{Returns} Here \[ z = a - bx \]",
        r"Let $0 < b < 1$. \[ \lim_{n\to\infty} b^n = \int_0^1 (t + t^2)\,dt \]",
        r"\[ T = \tau^k r k \] \[ \frac{\partial T}{\partial k} = \tau^k r \]",
        r"\[ D = \underbrace{A}_{<0} + \underbrace{B}_{<0} < 0 \]",
        r"\[ Y = C + I + G \] \[ C = a + bY \] \[ \frac{\partial Y}{\partial G} = \frac{1}{1-b} \]",
        r"\[ m = \frac{s}{s-1} \] Under oligopoly, \[ m > \frac{s}{s-1} \]",
        r"\[ p = (1+\tau) q \] A subsidy gives \[ p = (1-\tau) q \]",
        r"\[ t = \frac{1-g}{1-g+h} \] A Rawlsian planner sets \[ t = \frac{1}{1+h} \]",
        r"\[ \pi = \frac{(a-p)(p-c)}{b} \] \[ \frac{\partial \pi}{\partial p} = a - 2p + c = 0 \]",
        r"\[ R = (1+r)(1+\pi) = 1 + r + \pi \] dropping the cross term.",
        r"Stability requires \[ L := 1 + s\phi < 1 \]",
        r"\[ W(x) := x^2 - kx \] For a maximum we need \[ W''(x) < 0 \]",
        r"\[ W(x) := x^2 - kx \] In the second period it is \[ W(x) = x^2 - kx - k \]",
        r"\[ x := \frac{V}{n} \] \[ X := x + V = \frac{V}{2} + V \]",
        r"\[ Y = K^aL^g \] Under constant returns, \[ \frac{\partial Y}{\partial L} = (1-a)\frac{Y}{L} \]",
        r"\[ y := \frac{x}{3} + \frac{x}{2} = 0.83x \]",
        r"\[ y := \frac{1.05^2 \cdot 100}{1.02} = 108.1 \]",
        r"Up to a positive factor, \[ \frac{d}{dz}\frac{z}{1+z^2} = 1 - z^2 \]",
        r"\[ M := p + p/h = p - p/|h| \]",
        r"\[ S := (a - 2bq - c)k + q^2 - 2q = q(q - 2) \]",
        r"As $F'(v)$ is even, \[ G := 2F(-v) + v = v + 2F(v) \]",
        "If $R < G$ wealth is infinite.\nIf $G < R$ it is finite.\n" r"\[ 0 < x < G/R < 1 \]",
        r"\[ R := (a+b)q^2 \] Consider \[ R = aq^2 - bq^2 \] \[ \partial_q R = 2(a+b)q \]",
    ],
)
def test_look_alikes(write, text):
    summary = audit(write(text), timeout=60).summary
    assert not summary.get("refuted")
    assert not summary.get("unread")


def test_a_premise_that_is_nearly_an_identity_is_given_with_the_edit(results):
    *_, step = results(r"\[ u := \frac{s}{s+f} \] \[ 1 - u = \frac{s}{s+f} \]")
    assert step.verdict == "given"
    assert step.hint.startswith("replace s by f")


def test_a_premise_is_not_its_own_condition(results):
    for result in results(r"Let $a > c$ and $x = 2y$. \[ p > 0 \] \[ a - c > 0 \] \[ 2y = x \]")[::2]:
        assert (result.verdict, result.needs) == ("given", ())


@pytest.mark.parametrize(
    "text",
    [
        r"\[ y = 2a \] \[ y^2 = 2a^2 \] \[ y^3 = 17a^3 \]",
        r"\[ a - 2bq - c = 0 \] In a duopoly, \[ a - 3bq - c = 0 \Rightarrow bq = \frac{a-c}{4} \]",
        r"\[ 2P = a + c \] In a duopoly, \[ 3P = a + 2c \Rightarrow P = \frac{a+3c}{4} \]",
    ],
)
def test_nothing_follows_from_equations_that_collapse_the_model(results, text):
    *_, step = results(text)
    assert step.verdict != "proved"
    assert not step.needs


def test_a_zero_that_is_stated_is_a_hypothesis(verdicts):
    assert verdicts(r"\[ 2m = 4k \] \[ k = 0 \] \[ S := x + k = x \]").endswith("proved")


def test_a_total_derivative_does_not_hold_a_solution_fixed(verdicts):
    text = r"\[ 2x + p = 1 \iff x = (1-p)/2 \] \[ R = px \] \[ \frac{dR}{dp} = x \] \[ \partial_p R = x \]"
    assert verdicts(text).endswith("undecided proved")


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \pi = (a - Q) q_i \] \[ \frac{\partial \pi}{\partial q_i} = a - Q \]",
        r"\[ \pi = (p-c)q \] where $p = a - bq$. \[ \frac{\partial\pi}{\partial q} = p - c \]",
        r"\[ Y = C + I + G \] \[ C = a + bY \] \[ \frac{\partial Y}{\partial G} = 1 \]",
    ],
)
def test_a_derivative_that_holds_a_dependent_name_fixed_is_not_proved(verdicts, text):
    assert verdicts(text).endswith("undecided")


def test_a_likely_premise_under_directives_is_told_of_given(results):
    *_, step = results("%@ assume c > 0\n%@ given\n" r"\[ c < w \] \[ c = w - s \]")
    assert step.hint == "if it is a premise, put the directive `given` before it"
