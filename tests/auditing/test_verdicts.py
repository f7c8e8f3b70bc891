import json
from pathlib import Path

import pytest

from proofs_check.auditing import audit

MANUSCRIPTS = Path(__file__).parents[1] / "data" / "manuscripts"


def lines(results, *verdicts):
    return [result.line for result in results if result.verdict in verdicts]


@pytest.mark.parametrize("name", ["bare_a", "poisson/paper"])
def test_sample_manuscripts(name):
    expected = json.loads((MANUSCRIPTS / f"{name}.expected.json").read_text())
    results = audit(MANUSCRIPTS / f"{name}.tex", timeout=60).results
    assert lines(results, "refuted") == expected["refuted"]
    assert lines(results, "given") == expected["given"]
    settled = [result.line for result in results if result.verdict == "proved" or result.needs]
    assert settled == expected["true"]
    assert all(result.hint and result.counterexample for result in results if result.verdict == "refuted")


def test_a_file_as_windows_saves_it_gives_the_same_results(write, tmp_path):
    text = "Caf\u00e9\n%@ assume 0 < \\delta < 1\n\\[\n  \\delta (1 - \\delta)\n  \\le 1/5 \\]\n"
    pasted = text.replace("\\delta", "δ").replace("\\le", "≤").replace("-", "−").replace("  ", "\t")
    (tmp_path / "my paper.tex").write_text(pasted, encoding="utf-8-sig", newline="\r\n")
    clean, saved = audit(write(text), tmp_path / "my paper.tex", timeout=60).results
    assert (clean.verdict, clean.line) == ("refuted", 5)
    assert vars(saved) == vars(clean) | {"file": str(tmp_path / "my paper.tex")}


def test_a_plain_derivation(results):
    text = """
        # Bayes' rule after a failure
        assume 0 < pi < 1, x > 0
        let q = pi*exp(-x) / (1 - pi*(1 - exp(-x)))
        check pi/q = exp(x)*(1 - pi)
                     + pi
                   < exp(x)  # as pi > 0
                   < 1
        check x > 1 => x^2 > 1
        chekc x > 0
        """
    found = [(result.line, result.verdict) for result in results(text, "steps.txt")]
    assert found == [(4, "proved"), (6, "proved"), (7, "refuted"), (8, "given"), (8, "proved"), (9, "unread")]


def test_directives_hold_for_a_theorem_and_its_proof(verdicts):
    text = r"""
        %@ assume y > 0
        \begin{lemma}\label{one}
        %@ assume x > 1
        \end{lemma}
        \[ x y > y \]
        \begin{proof} \[ x y > y \] \end{proof}
        \begin{proof} \[ x y > y \] \end{proof}
        \begin{proof}[Proof of Lemma \ref{one}] \[ x y > y \] \end{proof}
        %@ reset
        \[ x y > y \]
        """
    assert verdicts(text) == "refuted proved refuted proved given"


def test_directives_for_the_next_display(verdicts):
    text = r"""
        <!--@ assume b > 0 -->
        <!--@ given -->
        $$ a - b q = 0 \tag{1} $$
        <!--@ skip -->
        $$ 1 = 2 $$
        <!--@ check by 1 -->
        $$ q = a/b $$
        <!--@ check by 2 -->
        $$ q = a/b $$
        $$ q = a/b $$
        """
    assert verdicts(text, "paper.md") == "given proved unread refuted"


def test_a_markdown_display_may_hold_an_environment(results):
    text = "$$\n\\begin{align}\na + a &= 2a \\\\\n&= 2a\n\\end{align}\n$$\n\n$$ \\section $$\n\n$$ b = b $$"
    found = [(result.line, result.verdict) for result in results(text, "paper.md")]
    assert found == [(3, "proved"), (4, "proved"), (8, "unread"), (10, "proved")]


def test_a_superscript_is_a_power_under_directives(verdicts):
    assert (
        verdicts(r"""
        %@ assume 0 < \delta < 1, T > 0
        \[ \delta^T < 1 \] \[ \delta^a > 0 \] \[ \delta^0 + \delta^1 = 1 + \delta \]
        """)
        == "proved proved proved"
    )


def test_arrows(verdicts):
    text = r"""
        %@ assume x real
        \[ x > 1 \Rightarrow x^2 > 1 \] \[ x > 1 \iff x^2 > 1 \] \[ x^2 > 1 \Leftarrow x > 1 \]
        """
    assert verdicts(text) == "given proved given refuted given proved"


def test_a_condition_beside_a_step_is_assumed(verdicts):
    text = r"""
        %@ assume x real
        \[ \sqrt{x^2} = x \quad \text{if } x > 0 \] \[ \sqrt{x^2} = x \quad \text{if it is positive} \]
        """
    assert verdicts(text) == "proved undecided"


def test_what_was_not_read_causes_no_refutation(verdicts):
    text = r"""
        %@ assume y > 0
        \[ z := \unknown \] \[ z > 0 \]
        %@ assume x > > 0
        \[ x > 0 \]
        """
    assert verdicts(text) == "unread undecided unread undecided"


def test_unrelated_assumptions_stay_out_unless_they_contradict(results):
    refuted, vacuous = results("assume y > 0, z > 0\ncheck y > 1\nassume z < 0\ncheck y > 0", "steps.txt")
    assert list(refuted.counterexample) == ["y"]
    assert vacuous.vacuous


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \pi(q) = (a - bq)q - cq \] \[ \pi'(q) = a - 2bq - c = 0 \]",
        r"\[ \pi = (p - c)q \] Suppose instead that \[ \pi = (p - 2c)q \] \[ \partial_q\pi = p - 2c \]",
        r"By symmetry, \[ W = q_1(a - q_1 - q_2) = q_1(a - 2q_1) \]",
        r"Setting $n = 1$, \[ S = \frac{n(a-c)}{b+n} = \frac{a-c}{b+n} \]",
        r"Since $\eta < 0$, \[ M = |\eta| + \eta^2 = -\eta + \eta^2 \]",
        r"To first order, \[ G = (1+r)(1+g) = 1 + r + g \]",
        r"\[ 2y + x = 3x \] so \[ Z = 2xy + x^2 = 3x^2 \]",
        r"\[ c_t = b y_{t-1} \] \[ y_0 = i + c_0 \] \[ y_1 = b y_0 + i = (1 + b) i \]",
        r"The effect $c$ is negative: \[ S = -\frac{c}{(1+r)^2} > 0 \]",
        r"Let $c \in (-1, 0)$. \[ S = -\frac{c}{(1+r)^2} > 0 \]",
        "If $R > 1$ she saves.\nIf $b < 1$ she borrows.\nHere \\[ G = b/R \\ge 1 \\]",
        r"Patience is $(1 + r)b/g < 1$. Its failure means \[ G = b(1 + r) \ge g \]",
        r"As $f$ is concave, \[ S = \frac{r}{f_{kk}} < 0 \]",
        r"\[ V := x + y \] Consider the region where \[ V < 0 \]",
        r"\[ x(1+r) > y \Rightarrow x > \frac{y}{(1+r)^2} \]",
        r"\[ x^2 + 2mx = r \Rightarrow x = -m - \sqrt{m^2 + r} \]",
        r"\[ c(x) := x^2/2 \] With a unit cost, \[ K = c(1+t)/2 = c(1/2 + t/2) \]",
        r"\[ \pi = pq - cq \] \[ p = a - bq \] \[ \frac{\partial\pi}{\partial q} = p - bq - c \]",
        r"\[ q = \frac{a-c}{2b} \] Duopolists sell \[ q = \frac{a-c}{3b} \] \[ \partial_c q = -\frac1{3b} \]",
        r"For small rates, \[ G = (1+r)(1+g) = 1 + r + g \]",
        r"\[ u(c) := \ln c \] \[ u'(c_t) = u'(c_{t+1}) \]",
        r"\[ x(1-x) = 0 \Rightarrow x = 0 \text{ or } x = 1 \]",
        r"Effort $e \ge 0$ has \[ e^2 > 4 \]",
    ],
)
def test_no_false_alarm_without_directives(results, text):
    found = results(text)
    assert not lines(found, "refuted", "unread")
    assert "exp(" not in found[-1].statement


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        (r"\[ \frac{d}{d\delta}\frac{\delta}{1-\delta} = \frac{1}{1-\delta} \]", "(1 - delta)^2"),
        (r"\[ \sum_{t=0}^T \delta^t = \frac{1-\delta^T}{1-\delta} \]", "T + 1"),
        (r"\[ \sum_{t=0}^\infty c\delta^t = \frac{c}{1+\delta} \]", "1 - delta"),
        (r"With $c > 0$: \[ S = \frac{d}{dr}\frac{c}{1+r} = -\frac{c}{(1+r)^2} > 0 \]", "< 0"),
        (r"\[ S = \frac{(a-c)^2}{4b} \le 0 \]", ">= 0"),
        (r"\[ x(1+r) > y + c \iff x < \frac{y+c}{1+r} \]", "x > (y + c)"),
        (r"\[ x(1+r) > y + c \iff x > \frac{y-c}{1+r} \]", "x > (y + c)"),
        (r"\[ a - 2bq - c = 0 \Rightarrow q = \frac{a-c}{b} \]", "2*b"),
        (r"\[ f(x) := x^3 + ax \Rightarrow f'(x) = 2x^2 + a \]", "3*x^2"),
        (r"\[ R(p) := p(a-p)^b \] \[ R'(p) = (a-p)^b \]", "- b*p*(a - p)^(b - 1)"),
        (r"\[ \int_0^T e^{-90rt}dt = \frac{1 + e^{-90rT}}{90r} \]", "1 - exp"),
        (r"\[ \lim_{n\to\infty} \frac{a + nc}{n+1} = a \]", "replace a by c"),
        (r"\[ p := \frac{a+c}{2} \] \[ q := \frac{a-p}{b} \] \[ q = \frac{a+c}{2b} \]", "a - c"),
        (r"\[ q = \frac{a-c}{2b} \] Recall that \[ q = \frac{a-c}{3b} \]", "2*b"),
        (r"\[ c_A > 0 \] \[ U = \frac{d}{dp}[(p - c_B)(a - p)] = a + c_A - 2p \]", "c_B"),
        (r"\[ R(r) := \int_r^1 nv^{n-1}dv \] \[ R''(r) = -n(n-1)r^{n-1} \]", "n - 2"),
        (r"\[ \int_0^\infty e^{(\mu-r)t}dt = \frac{1}{r+\mu} \]", "sign of mu"),
        (r"\[ \sum_{t=1}^\infty \frac{(1+g)^{t-1}}{(1+r)^t} = \frac{1}{r+g} \]", "r - g"),
        (r"\[ rF(V) = VF'(V) \] We guess \[ F(V) = AV^b \] \[ F'(V) = bAV^b \]", "b - 1"),
        (r"\[ 2y + 3z = m \Rightarrow y = \frac{m + 3z}{2} \]", "m - 3*z"),
        (r"\[ P = a - bq \] \[ q = \frac{a-c}{2b} \] \[ P = \frac{a - c}{2} \]", "(a + c)/2"),
    ],
)
def test_slips_are_found_without_directives(results, text, repair):
    *_, slip = results(text)
    assert slip.verdict == "refuted"
    assert repair in slip.hint


def test_a_slip_in_a_value_excuses_its_uses_and_no_other_slip(verdicts):
    text = r"""
        \[ p := (a+c)/2 \] \[ m := p - c \] \[ m = (a+c)/2 \]
        \[ \frac{\partial m^2}{\partial a} = (a+c)/2 \] \[ \frac{\partial m^2}{\partial a} = (a-c)/4 \]
        """
    assert verdicts(text) == "given given refuted undecided refuted"


def test_a_value_that_was_solved_for_moves_with_its_variables(results):
    *_, step = results(r"\[ 2x + p = 1 \iff x = (1-p)/2 \] \[ R = px \] \[ \frac{dR}{dp} = 1/2 - p \]")
    assert (step.verdict, step.method) == ("proved", "follows from line 1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ q^M = a/2, \quad q^a = a/3 \] \[ q^M > q^a \]", "given given proved"),
        (r"\[ \max_q pq \quad \text{s.t.} \quad q \le a \]", "given"),
        (r"\[ \frac{a}{1+a} + 1 = \frac{1+3a}{1+a} \Rightarrow a \ge 0 \]", "refuted undecided"),
        (r"\def\q{1+a} \[ \frac1\q < 1 \] \[ \tfrac\q\q = 1 \]", "proved proved"),
        (r"\begin{eqnarray} 6a &=& (a+a)\sum_{k=1}^2 k \\ &>& a \end{eqnarray}", "proved proved"),
        (r"\[ \frac{\partial}{\partial\pi}[e^{a}(\pi - \pi^e)] = e^a \]", "proved"),
        (r"\begin{align} a+1 &= 1+a & 2a &= a+a \\ &> 1 & &> a \end{align}", "proved proved proved proved"),
        (r"\begin{align} |b| &= b && b > 0 \\ &= 2b/2 \end{align}", "given proved proved"),
        (r"\begin{align} a^2 + a \\ -a &= a^2 \end{align}", "proved"),
        (r"\begin{align} & a^2 = a^2 + a \\ & \quad -a > 0 \end{align}", "proved proved"),
        (
            r"\begin{multline} |a| = \\ \begin{cases} a & a > 0 \\ 0 & a \le 0 \end{cases} \end{multline}",
            "proved",
        ),
        (r"\begin{empheq}[box=\fbox]{align} a &> 0 \end{empheq}", "proved"),
        (r"\[ a + q_i = q_i, \quad i = 1, 2 \] \[ t^2 = t \quad \text{for } t = 0, 1 \]", "refuted proved"),
        (
            r"\usepackage{physics} \[ \dv{a} a^2 = \pdv[2]{a} a^3/3 \] \[ \pdv{a^2}{a} = 2a \]",
            "proved proved",
        ),
        (r"\NewDocumentCommand\p{m e{^}}{#1\IfValueT{#2}{^{1+#2}}} \[ \p{a}^{1} = a\p{a} \]", "proved"),
        (r"\NewDocumentEnvironment{eq}{}{\[}{\]} \begin{eq} a > 0 \end{eq}", "proved"),
        (
            "\\begin{lemma}\n%@ assume b > a\n\\end{lemma} \\begin{remark} \\end{remark}"
            "\\begin{proof} \\[ b > 0 \\] \\end{proof}",
            "proved",
        ),
        (r"\[ |b| = b + a \quad \text{(using $b > 0$ and \eqref{x})} \]", "refuted"),
        (r"\begin{align} k^* a &= a k^* \\ 2a &> a \end{align}", "proved proved"),
        (r"\[ x + a = 3a \implies \begin{cases} x = 2a \\ 2x > a \end{cases} \]", "given proved proved"),
        (r"\[ \boxed{a + a = 2a} \] \[ {a \over 2} < a^{} \]", "proved proved"),
        (r"\begin{align} a^2 &= a \times \\ &\quad \times a \end{align}", "proved"),
        (
            "%@ given\n\\begin{align} x+a &= 2a \\tag1 \\\\ y-x &= a \\tag2 \\end{align}\n"
            "%@ check by 1\n%@ check by 2\n\\[ y = 2a \\]",
            "given given proved",
        ),
    ],
)
def test_what_authors_write_under_directives(verdicts, text, expected):
    assert verdicts(f"%@ assume a > 0\n{text}") == expected


def test_a_case_is_no_hypothesis_for_another(verdicts):
    assert verdicts(r"\[ 2k = 0 \text{ if } p < 1 \] \[ 3k \le 0 \]") == "given given"


def test_the_proposed_assumptions_settle_their_steps(write):
    body = r"With $x > 0$: \[ \frac{ab}{b} = a \] \[ \ln(ab) = \ln a + \ln b \] \[ g(a+b) = 1 \] \[ a + b \]"
    calls = []
    report = audit(write(body), timeout=60, progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 2), (2, 2)]
    unchecked, declare, assume = report.notes
    assert (
        unchecked == "Not checked: 1 relation unread, 1 relation in the prose, 1 display without a relation."
    )
    assert declare.endswith("%@ declare g function")
    assert audit(write(f"{assume.partition(':')[2]}\n{body}"), timeout=60).summary == {
        "proved": 2,
        "unread": 1,
    }
