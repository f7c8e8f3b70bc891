"""A name as it was typed, before we know whether it is a variable or a function."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from proofs_check.spelling import GREEK, MARK, MARKED, is_opaque, plain_name, script
from proofs_check.statement import Op

ELEMENTARY = frozenset({"exp", "log", "ln", "sqrt", "cbrt", "abs", "max", "min", "binomial", "factorial"})
BUILTINS = ELEMENTARY | {"diff", "sum", "product", "integrate", "limit", "subs", "cases"}
UNSUPPORTED = re.compile(
    r"(arc|a)?(sin|cos|tan|cot|sec|csc)h?|floor|ceil|ceiling|sgn|sign|erfc?|gcd|det|sup|inf|arg|argm(ax|in)"
    r"|lg|Pr|Prob|Var|Cov|var|cov|mod"
)
EXPECTATION = re.compile("E(bold|hat|tilde|bar|scr|star)*")
_SPELLED = re.compile(f"({'|'.join(sorted(GREEK))}|{MARK})")
_RUN_TOGETHER = re.compile("[A-Za-z]{2,3}|[i-nr-t]+")
# Each set of numbers: whether its members are integers, and how they compare with 0.
SETS = {
    name: (name[0] != "R", bound)
    for bound, names in {
        None: "R Z",
        Op.GT: "R_++ R^++ R^+ R_>0 R^>0 R_+^* Z^+ Z_++ Z_>0 N^* N^+ N_+ N_>0 Z_ge1 N_ge1",
        Op.GE: "R_+ R_ge0 R^ge0 R_0^+ Z_+ Z_ge0 N_0",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True, slots=True)
class Name:
    stem: str
    subscript: str = ""
    label: str = ""  # a superscript that is no power
    primes: int = 0
    dots: int = 0
    power: str = ""  # the superscript that follows, which a declaration may make a label

    @property
    def function(self) -> str:
        """The name without its primes and dots, which on a function are derivatives."""
        subscript = f"_{script(self.subscript)}" if self.subscript else ""
        return self.stem + subscript + (f"__{script(self.label)}" if self.label else "")

    @property
    def variable(self) -> str:
        return self.stem + "dot" * self.dots + "prime" * self.primes + self.function[len(self.stem) :]

    @property
    def is_indexed(self) -> bool:
        """Whether its subscript is a number or a formula, and no word such as `min`."""
        words = re.findall("[A-Za-z]+", self.subscript)
        return bool(self.subscript) and all(map(is_symbol, words))

    @property
    def labelled(self) -> Name:
        return replace(self, label=self.label + self.power, power="")

    @property
    def typed(self) -> str:
        """The name with its superscript, as it is shown in an opaque quantity."""
        whole = self.power.isalnum() or re.fullmatch(r"\([^()]*\)|", self.power)
        return (
            plain_name(self.variable) + "^" * bool(self.power) + (self.power if whole else f"({self.power})")
        )

    def __str__(self) -> str:
        return self.variable


@lru_cache(maxsize=4096)
def is_symbol(word: str) -> bool:
    """Whether the word is one letter, Latin or Greek, with any marks: `x`, `lambda`, `pbar`."""
    return MARKED.fullmatch(word) is not None


def indices(name: str) -> set[str]:
    """The letters that may index the name: i and t for `x_it` or `x_{i,t+1}`, none for `x_min`."""
    words = re.findall("[A-Za-z]+", name if is_opaque(name) else name.partition("_")[2])
    words += [piece for word in words for piece in _SPELLED.split(word) if piece]
    run_together = (
        word for word in words if _RUN_TOGETHER.fullmatch(word) and word not in GREEK | ELEMENTARY
    )
    return {*words, *"".join(run_together)}


def varies_with(name: str, bound: str) -> bool:
    """Whether the bound variable may stand in the name's subscript. Its marks and digits are not compared."""
    stem = re.split(r"[_\d]", bound)[0]
    return (marked[1] if (marked := MARKED.fullmatch(stem)) else stem) in indices(name)
