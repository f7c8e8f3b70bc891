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
        r"\[ S = -\frac{c}{(1+r)^2} > 0 \]",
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
        (r"With $c > 0$: \[ S = \frac{d}{dr}\frac{c}{1+r} = -\frac{c}{(1+r)^2} > 0 \]", "<= 0"),
        (r"\[ 2y + 3z = m \Rightarrow y = \frac{m + 3z}{2} \]", "m - 3*z"),
        (r"\[ P = a - bq \] \[ q = \frac{a-c}{2b} \] \[ P = \frac{a - c}{2} \]", "(a + c)/2"),
    ],
)
def test_slips_are_found_without_directives(results, text, repair):
    *_, slip = results(text)
    assert slip.verdict == "refuted"
    assert repair in slip.hint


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
