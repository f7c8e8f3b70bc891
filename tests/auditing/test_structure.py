"""What is read from each format. Nothing is judged here."""

from random import Random

import pytest

from proofs_check.auditing.running import read


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"a &= b \\ &= c \\ &\quad - d < 1.", ["a = b", "b = c - d", "c - d < 1"]),
        (r"a &= b \\ -c &= d", ["a = b", "-c = d"]),
        (r"a &= b + \\ &\qquad c", ["a = b + c"]),
        (r"a &= b = \\ &= c", ["a = b", "b = c"]),
        (r"a &= b & c &= d", ["a = b", "c = d"]),
        (r"a &= \bigl[b \\[2pt] &+ c\bigr]^2", ["a = (b + c)^2"]),
        (r"a = b, \qquad c = d \quad \text{and} \quad x \le y", ["a = b", "c = d", "x <= y"]),
        (r"a &= b && \text{by \eqref{x}} \\ &= c \quad (21)", ["a = b", "b = c"]),
        (r"a = b \intertext{so that} c = d", ["a = b", "c = d"]),
        (r"x_t = y, \quad t = 0, 1, \dots", ["x_t = y"]),
        (r"x = \text{net benefit} - y", ["x = netbenefit - y"]),
        (r"\text{marginal cost} + x = y", ["marginalcost + x = y"]),
        (r"\text{FOC:} \quad -a + b = 0", ["-a + b = 0"]),
        (r"x \begin{cases} = 0 & \text{if } y > 0 \\ < 0 & \text{otherwise} \end{cases}", ["x = 0", "x < 0"]),
        (
            r"x = \left\{\begin{array}{ll} a & y > 0 \\ b & y \le 0 \end{array}\right.",
            ["x = cases(a, y > 0, b, y <= 0)"],
        ),
        (r"a > \dots > b", ["a > b"]),
        (r"x \approx y", ["x ≈ y"]),
        (r"\text{Var}[x] = y", [r"⟨\Var[x]⟩ = y"]),
        (r"c_t: \quad & a = b \\ [k]: \quad & c = d", ["a = b", "c = d"]),
        (r"a = b \rightarrow c = d \leftrightarrow x = y", ["a = b", "c = d", "x = y"]),
        (r"a = b \quad and \quad c = d \quad \text{(R\&D)}", ["a = b", "c = d"]),
        (r"a < \cancel{b} c \quad \because x > 0", ["a < b*c"]),
        (r"a &= ((b, x < y, c) \\ c &= d", ["unread", "c = d"]),
        (
            r"x = \begin{cases} a &, (y > 0) \\ b & y < 0, z > 0 \end{cases}",
            ["x = cases(a, y > 0, b, y < 0 and z > 0)"],
        ),
        (r"z \mid s = y", ["unread"]),
        (r")^+ = y", ["unread"]),
        (r"x = a \hspace{1cm} y = b ~~~~ z = c \hfill (4)", ["x = a", "y = b", "z = c"]),
        (r"x = a \; b \hspace{1pt} c \; (\lambda)", ["x = a*b*c"]),
        (r"(IC_H) \; a < b \\ [c] \quad x < y", ["a < b", "x < y"]),
        (r"\begin{array}{cc} x = a & y = b \end{array}", ["x = a", "y = b"]),
        (
            r"\text{AC}\, q < a \\ \text{Bayes}\; b < c \\ \text{ln } y < z",
            ["AC*q < a", "b < c", "log(y) < z"],
        ),
        (r"x = p.q - 2.a \quad s.t. \quad y < 1.", ["x = p*q - 2*a", "y < 1"]),
        (r"x = a : b", ["unread"]),
        (r"q* < p* - c + ln x", ["qstar < pstar - c + log(x)"]),
        (r"x < a \quad \text{which gives} \quad y < b => z < c", ["x < a", "y < b", "z < c"]),
        (r"& a \\ =& b \\ & (c) \\ =& z", ["a = b", "c = z"]),
        (r"\resizebox{\hsize}{!}{$x < a$}", ["x < a"]),
        (r"x < a \xcancel{3} 2", ["unread"]),
        (r"a \nleq b", ["unread"]),
        (r"a < b \quad \text{(equivalently } b > a \text{)}", ["a < b", "b > a"]),
        (r"y_i = a x_i \; i = 1, \dots, n", ["y_i = a*x_i"]),
        (r"p = 2a \;\; q = a \; b = c \cdot \;\; z < 1", ["p = 2*a", "q = a*b", "a*b = c*z", "c*z < 1"]),
        (r"a << b", ["a ≪ b"]),
        ("x = (a)" + "'" * 2000, ["unread"]),
        (r"x = \boldsymbol{\tilde{a(b, y)} + c}", ["x = atilde(b, y) + cbold"]),
        (r"y = \max_{c} \quad c - a \\ {\text{s.t.}} \quad c < 1", [r"y = ⟨\max_{c}c-a⟩", "c < 1"]),
        (r"\mathrm{WTP_{PV}} < \text{post-pre} + \text{a\_b}", ["WTP_PV < postpre + ab"]),
        (r"\partial \log Y < 1", [r"⟨\partial\log Y⟩ < 1"]),
        (r"2a \le b \; \forall a > 0 \quad \text{and} \quad 2a < b", ["2*a <= b", "2*a < b"]),
        (r"\text{trace } J < 1 \marginnote{so}", ["trace*J < 1"]),
        (r"x \mathrel{\mathop:}= 2y", ["x = 2*y"]),
        (r"x = 20,000", ["unread"]),
        (r"x = 0,5", ["unread"]),
        (r"x = a \quad b", ["unread"]),
        (r"x = \unknown = y = z", ["unread", "unread", "y = z"]),
        (r"x = (a + b = y", ["unread", "unread"]),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", ["unread"]),
        (r"u(x+y) = u(x) + u(y)", ["unread"]),
        (r"\sum_{t=1}^T a_t = T a_t", ["unread"]),
        (r"\frac{\partial V}{\partial p} = 0", ["unread"]),
    ],
)
def test_displays(readings, display, expected):
    assert readings(rf"\begin{{align}} {display} \end{{align}}") == expected


@pytest.mark.parametrize(
    ("preamble", "formula", "expected"),
    [
        (r"\newcommand{\r}[2][t]{#2^{#1}}", r"\r{x} + \r[2]{y} + t", "x^t + y^2 + t"),
        (r"\def\r#1/#2.{\frac{#1}{#2}}", r"\r a+b/c.", "(a + b)/c"),
        (
            r"\let\old\ln \RenewDocumentCommand{\ln}{g}{\IfNoValueTF{#1}{\old}{\old(#1)}}",
            r"\ln{a+b} + \ln c",
            "log(a + b) + log(c)",
        ),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{a - \abs{b}}", "abs(a - abs(b))"),
        (r"\DeclareMathOperator{\CS}{CS}", r"\CS + 1", "CS + 1"),
        (r"\newif\ifdraft \drafttrue \ifdraft \def\x{a} \else \def\x{b} \fi", r"\x", "a"),
        (r"\def\x{a} \begin{proof} \def\x{b} \end{proof}", r"\x", "a"),
        (r"\def\x{a} \providecommand{\x}{b}", r"\x", "a"),
        (r"\newboolean{w} \setboolean{w}{true} \def\x{\ifthenelse{\boolean{w}}{a}{b}}", r"\x", "a"),
        (r"\newtoggle{w} \def\x{\iftoggle{w}{a}{b}}", r"\x", "b"),
        (r"\newcommand{\x}[1][]{\ifthenelse{\equal{#1}{}}{a}{a_#1}}", r"\x + \x[2]", "a + a_2"),
        (r"\def\x{\@ifstar{a}{b}}", r"\x* - \x", "a - b"),
        (r"\def\x{\ifthenelse{\boolean{unknown}}{a}{b}}", r"\x", None),
        (r"\def\x{a} {\def\x{b}} \begingroup \def\x{c} \endgroup", r"\x", "a"),
        (r"\def\x{a} \AtBeginDocument{\def\x{b}}", r"\x", "b"),
        (r"\def\w{1} \if1\w \def\x{a} \fi \ifnum\w=0 \def\x{b} \fi", r"\x", "a"),
        (r"\DeclareOption{u}{\def\x{a}} \DeclareOption{v}{\def\x{b}} \ExecuteOptions{u}", r"\x", "a"),
        (r"\excludecomment{old} \begin{old} \[ 1 = 2 \] \end{old}", "a", "a"),
        (r"\DeclareOption{u}{\ExecuteOptions{u}} \ExecuteOptions{u}", "a", "a"),
        (r"\renewcommand{\mathbf}[1]{\SansOrNot{#1}}", r"\mathbf{a}", "abold"),
        (r"\def\x{\ifx a \else b \fi}", r"\x", None),
    ],
)
def test_macros(readings, preamble, formula, expected):
    assert readings(rf"{preamble} \[ 0 < {formula} \]") == [f"0 < {expected}" if expected else "unread"]


def test_only_live_displays_are_read(readings):
    text = r"""
        \newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}}
        \newenvironment{eq}{\[}{\]}
        \begin{document}
        5\% of \$3, $a$$b$ and \verb|\[ x = 1 \]| % \[ x = 2 \]
        \iffalse \[ x = 3 \] \fi \begin{verbatim} $$ x = 4 $$ \end{verbatim}
        \be a < 1 \ee $$ b < 2 $$ \begin{eq} c < 3 \end{eq}
        \[ + d \]
        \end{document} \[ x = 5 \]
        """
    assert readings(text) == ["a < 1", "b < 2", "c < 3 + d"]


def test_names_take_the_role_that_the_manuscript_gives_them(readings):
    text = r"""
        With utility $u(c)$ and consumption $c_t$, $c_{t+1}$:
        \[ 0 < u(x+y) + q^{M} + x^y + \sum_{t=0}^T c_t \]
        """
    assert readings(text) == ["0 < u(x + y) + q__M + x^y + sum(c(t), t, 0, T)"]


def test_markdown_with_escaped_backslashes(readings):
    assert readings(r"\\[ x\_1 < p^\* \\]", "paper.md") == ["x_1 < pstar"]


def test_numbered_cases_get_a_result(readings):
    assert readings(r"\begin{numcases}{z =} 1 & $a > 0$ \\ 2 & $a < 0$ \end{numcases}") == [
        "z = cases(1, a > 0, 2, a < 0)"
    ]


def test_a_broken_preamble_does_not_hide_the_document(write, readings):
    write(r"\[ a < 1 \]", "part.tex")
    text = r"\lstset{other={$}} \newcommand{\x}{ \begin{document} \input{part} \[ b < 1 \]"
    assert readings(text) == ["unread", "a < 1", "b < 1"]


def test_two_pasted_phis_are_two_names(readings):
    assert readings(r"\[ ϕ < 1 \] \[ φ < 1 \]") == ["phi < 1", "varphi < 1"]
    assert readings(r"\[ φ < 1 \]") == ["phi < 1"]


def test_markdown(readings):
    text = r"""
        # It costs $5, or $6

        `$$ x = 1 $$` and <!-- $$ x = 2 $$ -->

        ```python
        $$ x = 3 $$
        ```

        > $$
        > a < 1
        > $$

        $$
        \newcommand{\half}{\frac12}
        b
        - c
        < \half
        $$ (eq:b)

        ```math
        d < 3
        ```
        """
    assert readings(text, "paper.md") == ["a < 1", "b - c < 1/2", "d < 3"]


def test_included_files_keep_their_own_lines(write):
    write(r"\newcommand{\two}{2}", "local.sty")
    part = write("\n\n\n" + r"\[ a < \two \]", "my parts/one.tex")
    walk = read(write("\\usepackage{amsmath,local}\n\\input{my parts/one}\n\\[ b < 1 \\]"))
    assert [walk.sources.place(entry.at) for entry in walk.entries] == [
        (str(part), 3),
        (str(walk.sources.main), 3),
    ]


def test_macros_come_from_a_class_and_from_a_folder_of_styles(write, readings):
    write(r"\newcommand{\one}{1} \RequirePackage{mine}", "paper.cls")
    write(r"\newcommand{\two}{2}", "styles/mine.sty")
    assert readings(r"\documentclass[11pt]{paper} \[ \one < \two \]") == ["1 < 2"]


def test_nothing_outside_the_folder_is_read(write, readings, tmp_path):
    secret = write(r"\[ x = 1 \]", "secret.tex")
    write("", "paper/empty.tex")
    (tmp_path / "paper/link.tex").symlink_to(secret)
    text = rf"\begin{{document}} \input{{../secret}} \input{{{secret}}} \input{{link}}"
    assert readings(text, "paper/main.tex") == ["unread"] * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rb"\def\x{\x\x} \[ \x = 1 \]", r"paper.tex:1: the macro \\x calls itself"),
        (rb"\input{paper}", "includes itself"),
        ("é".encode("latin-1"), "not UTF-8"),
        ("x".encode("utf-16-le"), "not UTF-8"),
        (b" " * 5_000_001, "larger than the limit"),
    ],
    ids=["macro", "cycle", "latin-1", "utf-16", "size"],
)
def test_refusals(tmp_path, content, cause):
    (tmp_path / "paper.tex").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read(tmp_path / "paper.tex")


@pytest.mark.parametrize("name", ["paper.tex", "paper.md", "steps.txt"])
def test_any_document_is_read_or_cleanly_refused(write, name):
    rng = Random(3)
    typed = r"""
        x y u(x) x_t 1 = = = := < + - , . & \\ ( ) { } ^ _ # $ $$ \[ \] \quad \text{if} \text{so} \text \frac
        \Rightarrow \iff \label{a} \tag \begin{align} \end{align} \begin{cases} \end{cases} \begin{proof}
        \end{proof} \begin{split} \end{split} \begin \def\x \x \newcommand \let \iffalse \fi \left \right \in
        ≤ → é ``` <!--@ -->
        """
    words = ("assume", "let", "check", "check by a", "given", "reset")
    pieces = [*typed.split(), *(f"\n{comment}{word} " for comment in ("%@ ", "") for word in words)]
    entries = 0
    for _ in range(400):
        body = " ".join(rng.choices([*pieces, "\n"], k=rng.randint(1, 14)))
        path = write(rng.choice(["{}", "$$ {} $$", "check {}"]).format(body), name)
        try:
            entries += len(read(path).entries)
        except ValueError as error:
            assert str(error).startswith(str(path)), body
    assert entries > 50
