"""The signs that part a display, and where they stand in no bracket."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.reading.tex import (
    CLOSING,
    OPENING,
    Tex,
    commands,
    outermost,
)

SIGNS = {
    **{sign: sign for sign in ("=", "<", ">", ":=", "=:")},
    **dict.fromkeys(("<=", r"\le"), "<="),
    **dict.fromkeys((">=", r"\ge"), ">="),
    **dict.fromkeys(commands("coloneqq coloneq triangleq defeq doteq"), ":="),
    **dict.fromkeys(commands("eqqcolon eqcolon"), "=:"),
    r"\ne": "!=",
    r"\in": "in",
    r"\equiv": "equiv",
    **{
        sign: sign
        for sign in commands(
            "approx simeq sim cong propto to mapsto ll gg gtrless lessgtr gtreqless lesseqgtr gtreqqless "
            "lesssim gtrsim succ prec succeq preceq succsim subset subseteq supset supseteq notin "
            "nleq ngeq nless ngtr lneq gneq lneqq gneqq eqsim asymp nsim ncong subsetneq precsim perp"
        )
    },
}
OPERATORS = frozenset({"+", "-", "/", "*", r"\cdot", r"\pm"})
ARROWS = {
    **dict.fromkeys(commands("Rightarrow Longrightarrow implies therefore"), "=>"),
    **dict.fromkeys(commands("Leftarrow Longleftarrow impliedby"), "<="),
    **dict.fromkeys(
        commands("iff Leftrightarrow Longleftrightarrow leftrightarrow longleftrightarrow"), "<=>"
    ),
}
GAPS = commands("quad qquad")


def sign_places(tokens: Sequence[Tex]) -> list[int]:
    return [index for index in outer_places(tokens) if tokens[index].text in SIGNS]


def outer_places(tokens: Sequence[Tex]) -> list[int]:
    """Brackets count outside braces only, and one left open must not hide the relations after it."""
    unbraced = list(outermost(tokens, brackets=False))
    opened: list[int] = []
    for index in unbraced:
        if tokens[index].text in OPENING:
            opened.append(index)
        elif tokens[index].text in CLOSING:
            del opened[-1:]
    paired = sorted({*unbraced} - {*opened})
    return [paired[place] for place in outermost([tokens[index] for index in paired])]
