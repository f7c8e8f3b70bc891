"""What is read with no directive in scope, where the manuscript's own usage settles its names."""

import pytest

ELSEWHERE = r"Take $V > q$, $A > B$, $k_t < x_t$, $F(v) < u(c)$ and $\mathbf{p} \ne \mathbf{x}$. "


@pytest.mark.parametrize(
    ("display", "reading"),
    [
        (r"\frac{\partial V}{\partial p} < \frac{dV}{dp}", "⟨∂V/∂p⟩ < ⟨dV/dp⟩"),
        (r"\frac{\partial^2 V}{\partial p \partial w} > 0", "⟨∂^2 V/∂p ∂w⟩ > 0"),
        (r"\frac{\partial V}{\partial a}(b) > \frac{dq}{dp}(p - c)", "⟨∂V/∂a (b)⟩ > ⟨dq/dp⟩*(p - c)"),
        (r"\frac{du}{dc}(1 + r) > \frac{du}{dc}(w)", "⟨du/dc (1 + r)⟩ > u'(w)"),
        (r"\dot k > \dot{F(t)}", "⟨kdot⟩ > F'(t)"),
        (r"\sum_{i=1}^n k_i x_i > 0", "sum(k(i)*x(i), i, 1, n) > 0"),
        (r"\int_{i=0}^1 x_{it} di > 0", "⟨integrate(x_it, i, 0, 1)⟩ > 0"),
        (r"\int_0^t W_s dW_s > \int_0^1 x_t dx_t", "⟨integrate(W_s, W_s, 0, t)⟩ > integrate(x_t, x_t, 0, 1)"),
        (r"\int_0^1 v dF > 0", "⟨integrate(v, F, 0, 1)⟩ > 0"),
        (r"\int_0^1 \prod_{j \ne i} x_j dv > 0", r"⟨integrate(⟨\prod_{j\ne i}x_j⟩, v, 0, 1)⟩ > 0"),
        (r"F^{n-1}(v) > F_L(-v/2)", "⟨F^(n-1)(v)⟩ > F_L(-v/2)"),
        (r"g(a) > g(a, b)", "⟨g(a)⟩ > ⟨g(a, b)⟩"),
        (r"P(a > b) < E[a \mid b]", r"⟨P(a>b)⟩ < ⟨E[a\mid b]⟩"),
        (r"y^{(k+1)} < y^{(k)} + z^{(k+1)}", "⟨y^(k+1)⟩ < ⟨y^(k)⟩ + z^(k + 1)"),
        (r"\mathbf{p} \cdot \mathbf{x} < A^\top y", "⟨pbold*xbold⟩ < ⟨⟨(A)⊤⟩*y⟩"),
        (r"F(\mathbf{p}) u(\mathbf{x}) > 0", "F(pbold)*u(xbold) > 0"),
        (r"2(a_1 + \dots + a_n) > u(\cdot)", "2*⟨a_1 + … + a_n⟩ > u(⟨·⟩)"),
        (r"\int_0^t k_s dk_s > 1[a > 0]", "⟨integrate(k_s, k_s, 0, t)⟩ > cases(1, a > 0, 0)"),
        (r"0 < a \pm b", "0 < a + ⟨±⟩*b"),
        (r"\widehat{mc}_t < \overline{W/P} + (a - b)_+", "mchat_t < ⟨⟨W/P⟩bar⟩ + max(a - b, 0)"),
        (r"\left.\frac{dq}{dw}\right|_{LR} < 0", "⟨(⟨dq/dw⟩)_(LR)⟩ < 0"),
        (r"z \sim N(0, 1)", "z ∼ N(0, 1)"),
        (r"\sum_{j=1}^n j \to \infty", "sum(j, j, 1, n) → oo"),
    ],
)
def test_readings(readings, display, reading):
    assert readings(rf"{ELSEWHERE} \[ {display} \]") == [reading]


@pytest.mark.parametrize(
    "display",
    [
        r"\frac{\partial V}{\partial p} = 0",
        r"\dot k > 0",
        r"\sum_{i=1}^n x_i > 0",
        r"\mathbf{p} \cdot \mathbf{x} > 0",
        r"a \pm b > 0",
        r"F^{n}(v) > 0",
        r"z \sim N(0, 1)",
        r"S = \{a : a > 0\}",
        r"\overline{W/P} > 0",
    ],
)
def test_none_of_this_is_presumed_under_directives(readings, display):
    assert readings(f"%@ assume w > 0\n{ELSEWHERE} \\[ {display} \\]") == ["unread"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (r"\[ MC = a \] \[ 0 < 2MC + MC^2 \]", "0 < 2*MC + MC^2"),
        (r"With $G$ and $D$. \[ GDP = a \]", "GDP = a"),
        (r"With $P$ and $Y$. \[ PY = a \]", "P*Y = a"),
        (r"\[ sAk^a = nk \]", "s*A*k__a = n*k"),
        (r"\[ MR = MC + \frac{MU_x}{age^2} \]", "MR = MC + MU_x/age^2"),
        (r"Effort $e$ costs \[ 0 < e^2 \]", "0 < e^2"),
        (r"\[ q = E P^2 \]", "q = E*P^2"),
        (r"\[ n + a^\infty > a^n \]", "n + a__oo > a__n"),
        (r"\[ p^1 > p^0 \] \[ 0 < p^2 \]", "0 < p^2"),
        (r"\[ p^1 > p^2 \] \[ 0 < p^2 \]", "0 < p__2"),
        (r"\[ 0 < r^k k \]", "0 < r__k*k"),
        (r"The wage $w^H$: \[ H < w^H + w^L + L \]", "H < w__H + w__L + L"),
        (r"Let $p$ be inverse demand. \[ 0 < p(a + b) \]", "0 < p(a + b)"),
        (r"\[ \epsilon = \varepsilon \]", "unread"),
        (r"\[ Y = AK^\alpha \]", "Y = A*K^alpha"),
        (r"\[ 0 < profit_t + abcxy \]", "0 < profit_t + a*b*c*x*y"),
        (r"$s + t + o + p$ \[ 0 < V^{stop} \]", "0 < V__stop"),
        (r"$d > 0$ \[ dX_t = a dt + b dW_t \]", "dX_t = a*dt + b*dW_t"),
        (r"$d > 0$ \[ y = a - bp + dq \]", "y = a - b*p + d*q"),
    ],
)
def test_names_of_several_letters(readings, text, last):
    assert readings(text)[-1] == last


@pytest.mark.parametrize(
    "displays",
    [
        [r"\frac{dV}{dp} = \frac{\partial V}{\partial p}"],
        [r"\mathbf{p}\mathbf{x} = \mathbf{x}\mathbf{p}"],
        [r"A^\top B = B A^\top"],
        [r"(AB)^\top = A^\top B^\top"],
        [r"P(a | b) = P(a, b)"],
        [r"g(a | b, c) = 1", r"g(a, b | c) = 1"],
        [r"a_1 + \dots + a_n - (b_1 + \dots + b_n) = a_1 + a_n - b_1 - b_n"],
        [r"\int_0^t dW_s = t"],
        [r"a + O(h) = b + O(h) \Rightarrow a = b"],
        [r"\lim_{v \to 1} F(v) = F(1)"],
        [r"\mathbb{E}[a] + 1 < \infty"],
        [r"A = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "AB = BA"],
        [r"E[a^2] = E[a]^2"],
        [r"E(a^2) = E(a)^2"],
        [r"E(ab) = E(a) b"],
        [r"E(a) > 0", r"Eab = Ea \cdot b"],
        [r"\hat{\mathbb{E}}_t ab = b \hat{\mathbb{E}}_t a"],
        [r"\text{E}\, a = 0", "y = b + a = b"],
        [r"\Sigma_i x_i y_i = y_i \Sigma_i x_i"],
        [r"\underset{i=1}{\overset{n}{\sum}} x_i = \underset{i=2}{\overset{n}{\sum}} x_i"],
        [r"R = pq", r"\frac{dp}{dq} < 0", r"\frac{dR}{dq} = p"],
        [r"Y = C + G", "C = bY", r"\frac{dY}{dG} = 1"],
        [r"\dot k > 0", r"\int_0^T k \, dt = kT"],
        [r"\dot k > 0", "K = k e^{nt}", r"\dot K = nK"],
        [r"\int_0^1 a \, dG = a"],
        [r"\overset{\sim}{a} = a"],
        [r"X'X = XX'"],
        [r"c^{\mathrm{T}} b = b c^{\mathrm{T}}"],
        [r"\]Let $M$ and $N$ be square matrices.\[ MN = NM"],
        [r"M \in \mathbb{R}^{n \times n}", r"|M| \ge 0"],
        [r"W^1 - W^0 = W - 1"],
        [r"pq = 10", "z = pq^2 = 100"],
        [r"y \begin{cases} = 1 & a > b \\ \le 1 & a < b \end{cases}"],
        [r"V < \infty"],
        [r"w = b \quad \text{for } t < T", r"c = w = b \quad \text{for } t \ge T"],
        [r"w = b \text{ with probability } p", r"w - b = 0 \text{ otherwise}"],
        [r"R = twL^*", r"\frac{dR}{dt} = wL^*"],
        [r"\lim_{n \to \infty} \hat b = \hat b"],
        [r"a \stackrel{d}{=} b", "a - b = 0"],
        [r"m = p^0 y^0 = 1"],
        [r"a > 0", r"b > 0", r"a = c \pm 1", r"b = c \pm 1", "a - b = 0"],
        [r"\]With $e$ the action,\[ c = 1 - e^2 < 0"],
        [r"\]Here $L$ is the lag operator.\[ Lab = aLb"],
        [r"a \sim b", "2a = 2b"],
        [r"dy = a dt + b dz", "d(ab) = a db"],
        [r"\unknown = 1 \iff a = a"],
    ],
)
def test_nothing_false_is_proved_of_them(results, displays):
    assert results(ELSEWHERE + "".join(rf"\[ {each} \]" for each in displays))[-1].verdict in (
        "given",
        "undecided",
    )


@pytest.mark.parametrize(
    "displays",
    [
        [r"q + p\frac{dq}{dp} = c\frac{dq}{dp} \Rightarrow q = (c - p)\frac{dq}{dp}"],
        [r"\mathbf{p}\mathbf{x} + a = b \Rightarrow a = b - \mathbf{p}\mathbf{x}"],
        [r"2(a \pm b) = 2a \pm 2b"],
    ],
)
def test_the_algebra_around_them_is_proved(results, displays):
    assert results(ELSEWHERE + "".join(rf"\[ {each} \]" for each in displays))[-1].verdict == "proved"


@pytest.mark.parametrize(
    ("display", "what"),
    [
        (r"S = \{a : a > 0\}", "a set"),
        (r"S := A \cup B", "a set"),
        (r"M = \begin{pmatrix} 1 & 0 \end{pmatrix}", "a matrix"),
        (r"a \in \arg\max_b u(b)", "membership"),
        (r"f : X \to \mathbb{R}", "domain"),
    ],
)
def test_what_holds_no_algebra_is_taken_as_stated(results, display, what):
    [result] = results(rf"\[ {display} \]")
    assert result.verdict == "given"
    assert what in result.method


@pytest.mark.parametrize(
    ("words", "last"), [("where $s = 1$.", "undecided"), ("Next. Let $s = 1$.", "refuted")]
)
def test_a_clause_after_a_display_may_excuse_it(results, words, last):
    assert results(rf"\[ 0 < \frac{{s}}{{a - b}} = \frac{{-1}}{{b - a}} \] {words}")[-1].verdict == last


def test_an_assumption_makes_a_number_of_a_vector_s_letter(verdicts):
    assert verdicts("%@ assume x > 0\n" r"Take the vector $x$. \[ 2x > x \]") == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\def\L{\cancel{D}} \[ D = 2a + b \] \[ \L = 1 - D \]",
        r"\[ S = (1 - b)am + c \] As above, \[ \max_c V \quad \text{s.t.} \quad S = (1 - b)a + c \]",
        r"\[ p = 3V/8 \] \[ R = p(V - p) \] \[ \max_x R = x(V - x) \] \[ R = V^2/4 \]",
        r"\[ z = 2ab + c = 2ab + 0 \]",
        r"Later $c_t = 0$. \[ a < b \] \[ z = 2ab + c_2 = 2ab \]",
        r"\[ y = 2ab + c x^1 x^0 = 2ab + c x^1 \]",
        r"In the limit $r = T$. \[ D = a(t - r) - b \] \[ y = D = at - b \]",
        r"\[ s(b) > s(c) \] \[ u(b) = v(b) = s(b) + 4s(c) = s(b)0 + 3s(c) \]",
        r"\[ V = m(a + b) \]" + r"\[ a < b \]" * 31 + r"\section{Other} \[ 0 < 2V = 2ma - 2mb \]",
    ],
)
def test_no_alarm_where_a_name_may_mean_something_else(verdicts, text):
    assert "refuted" not in verdicts(text)


def test_a_name_with_an_assumed_sign_may_still_be_defined(verdicts):
    text = "%@ assume w > 0, k > 0\n" r"\[ w = 3k^2 \] \[ w/k = 3k \] \[ k = 2 \]"
    assert verdicts(text) == "given proved refuted"
