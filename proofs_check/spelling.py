r"""How names are spelled, so that the two notations name the same variables.

A name is a stem, its marks, a subscript and a label: `\bar p_1^{H}` is `pbar_1__H`.
"""

from __future__ import annotations

import re

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega vartheta varphi varrho varsigma varpi varkappa ell"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = frozenset(f"{_SMALL} {_CAPITAL}".split())

ACCENTS = {
    "bar": r"\bar",
    "hat": r"\hat",
    "tilde": r"\tilde",
    "under": r"\underline",
    "check": r"\check",
    "breve": r"\breve",
    "grave": r"\grave",
    "acute": r"\acute",
    "dot": r"\dot",
    "cal": r"\mathcal",
    "scr": r"\mathscr",
    "frak": r"\mathfrak",
    "bold": r"\boldsymbol",
}
RAISED = {"star": "*", "dagger": r"\dagger", "circ": r"\circ", "sharp": r"\sharp", "prime": r"\prime"}
MARK = "|".join([*ACCENTS, *RAISED])
MARKED = re.compile(rf"({'|'.join(sorted(GREEK))}|[A-Za-z])((?:{MARK})*)")
_PARTS = re.compile(r"(.[^_]*)(?:_(\{.*\}|[^_].*?))?(?:__(.+))?")


def script(text: str) -> str:
    """A subscript or label as it stands in a name, where 1+t is t+1."""
    return text if text.isalnum() else "{" + re.sub(r"^(\d+)\+([A-Za-z]+)$", r"\2+\1", text) + "}"


def opaque_name(source: str) -> str:
    """The name of a quantity that is known by its text alone."""
    return f"⟨{source}⟩"


def is_opaque(text: str) -> bool:
    """Whether the name is that of such a quantity, or the text holds one."""
    return "⟨" in text


def plain_name(name: str) -> str:
    """The name without braces, which would make a formula LaTeX."""
    return name if is_opaque(name) else name.replace("{", "(").replace("}", ")")


def latex_name(name: str) -> str:
    if is_opaque(name):
        # It is a stranger's TeX, so it is quoted and not typeset.
        quoted = re.sub(r"[^\w+\-*/^,.'()\[\]=<>|⟨⟩]+", " ", name.replace("{", "(").replace("}", ")"))
        return rf"\text{{{quoted}}}"
    stem, subscript, label = parts.groups() if (parts := _PARTS.fullmatch(name)) else (name, None, None)
    raised = []
    if marked := MARKED.fullmatch(stem):
        text = _word(marked[1])
        for mark in re.findall(MARK, marked[2]):
            if mark in ACCENTS:
                text = f"{ACCENTS[mark]}{{{text}}}"
            else:
                raised.append(RAISED[mark])
    else:
        text = _word(re.sub(r"[\W_]", "", stem))
    if label:
        raised.append(rf"\mathrm{{{_script_text(label)}}}")
    lowered = f"_{{{_script_text(subscript)}}}" if subscript else ""
    return text + lowered + (f"^{{{' '.join(raised)}}}" if raised else "")


def _word(word: str) -> str:
    if word in GREEK:
        return f"\\{word}"
    if word == "oo":
        return r"\infty"
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def _script_text(text: str) -> str:
    words = re.sub(r"[^\w+\-,/()=<>|]", "", text).replace("_", ",")
    return re.sub("[A-Za-z]+", lambda word: _word(word[0]), words)
