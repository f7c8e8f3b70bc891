from xml.etree.ElementTree import tostring

import pytest
from latex2mathml.converter import convert_to_element

from proofs_check.auditing import audit
from proofs_check.notation import latex, plain
from proofs_check.reading import ReadError, read_expression
from proofs_check.reading.formulas import Notation
from proofs_check.reading.meaning import expression
from proofs_check.reading.scope import Scope


def leniently(text):
    scope, [part] = Scope(allows_opaque=True), Notation().parse(text, latex=True)
    scope.notice([part])
    return expression(scope, part)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (r"\beta \mathbb{E}_t[x + y | z > 0] w + 1", r"beta*⟨\mathbb{E}_t[x+y|z>0]⟩*w + 1"),
        (r"\mathbb{E}(1 + r) x - y", r"⟨\mathbb{E}(1+r)x⟩ - y"),
        (r"\mathbb{E}[x]^2", r"⟨\mathbb{E}[x]^2⟩"),
        (r"\Pr(A) \Pr(B \mid A)", r"⟨\Pr(A)⟩*⟨\Pr(B\mid A)⟩"),
        (r"E[xy] - x E_t y z", "⟨E[x*y]⟩ - x*⟨E_t[y*z]⟩"),
        (r"a + \max_c (1 - c) c + b", r"a + ⟨\max_c(1-c)c+b⟩"),
        (r"-\max_c \{c + 1\} + b", r"-⟨\max_c\{c+1\}⟩ + b"),
        (r"2 (\sup_x x + 1) - |\mathbb{E} x|", r"2*⟨\sup_xx+1⟩ - abs(⟨\mathbb{E}x⟩)"),
        (r"\sum_{j \ne i} x_j + x_i", r"⟨\sum_{j\ne i}x_j⟩ + x_i"),
        (r"\sum_j x_j + y_j", r"⟨\sum_jx_j+y_j⟩"),
        (r"\int_S x + 1 \, dF(x) - 1", r"⟨\int_Sx+1dF(x)⟩ - 1"),
        ("(u')^{-1}(x + 1) y", "⟨uprime^(-1)(x + 1)⟩*y"),
        (r"\|x - y\|_2 + 1", r"⟨\|x-y\|_2⟩ + 1"),
        (r"\frac{d \ln y}{d \ln x} + 1", r"⟨\frac{d\ln y}{d\ln x}⟩ + 1"),
        (r"\frac{d}{dp} \mathbb{E}[px]", r"⟨d⟨\mathbb{E}[px]⟩/dp⟩"),
    ],
)
def test_extent(text, reading):
    assert plain(leniently(text)) == reading
    with pytest.raises(ReadError):
        read_expression(f"${text}$")


@pytest.mark.parametrize(
    "text", [r"-\max_c c + b", r"2\sum_j x_j + y_j", r"\|x + \|y\|\|", r"\int_S x", r"\sup"]
)
def test_an_extent_in_doubt_is_refused(text):
    with pytest.raises(ReadError):
        leniently(text)


def test_its_source_is_quoted_and_never_typeset():
    markup = tostring(
        convert_to_element(latex(leniently(r"\mathbb{E}[\href{u}{x}_1_2]"))), encoding="unicode"
    )
    assert "href=" not in markup
    assert "<mtext>" in markup


@pytest.mark.parametrize(
    ("displays", "last"),
    [
        ([r"a(\mathbb{E}[x] + 1) = a\mathbb{E}[x] + a"], "proved"),
        ([r"y = a(\mathbb{E}[x] + 1)^2 = a\mathbb{E}[x]^2 + a"], "undecided"),
        ([r"y = a(\mathbb{E}[x] + b) = a\mathbb{E}[x] - ab"], "undecided"),
        ([r"y = \frac{d}{dp} \mathbb{E}[px] = 0"], "given"),
        ([r"\sum_{t=1}^2 \mathbb{E}[tx] = 2\mathbb{E}[tx]"], "undecided"),
        ([r"\lim_{p \to 0} \Pr(x < p) = \Pr(x < p)"], "undecided"),
        ([r"V(a) := a + \max_c \{ac\}", "V(a) - a = V(b) - b"], "given"),
        ([r"y = \mathbb{E}[x^2] \Rightarrow y \ge 0"], "undecided"),
    ],
)
def test_it_is_never_refuted_and_hides_no_variable_from_a_proof(tmp_path, displays, last):
    (path := tmp_path / "paper.tex").write_text("".join(rf"\[ {each} \]" for each in displays))
    assert audit(path, timeout=60).results[-1].verdict == last


def test_under_directives_it_is_unread(tmp_path):
    (path := tmp_path / "paper.tex").write_text("%@ assume x > 0\n" r"\[ \mathbb{E}[x] > 0 \]")
    assert [result.verdict for result in audit(path).results] == ["unread"]
