"""Names of several letters that are typed as mathematics, as `MC` and `profit` are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lark import Token, Tree

from proofs_check.auditing.events import Chain
from proofs_check.reading.grammar import Part, core, factors, is_visible_bracket, name_of, place
from proofs_check.reading.names import Name

_SURELY_A_WORD = 5  # letters
_USUAL = re.compile(
    "A[VT]?C|[MT][CR]|M[BU]|MR[ST]|MP[CKLN]|[CPT]S|DWL|[CE]V|EU|NPV|PDV|GDP|TFP|NX|WTP|m(c|rs|p[kln])"
)


def join_words(chains: list[Chain], directives: str) -> None:
    """Make each such name one factor.

    It must stand alone somewhere. It must also be a usual abbreviation, or hold a letter that is never
    a quantity: a product with such a letter would be as free as one name.
    """
    sides = [side for chain in chains for side in chain.sides]
    trees = (
        tree
        for side in sides
        for part in side.parts
        if isinstance(part, Tree)
        for tree in part.iter_subtrees()
    )
    terms = [(tree, list(_runs(tree.children))) for tree in trees if tree.data == "term"]
    firsts = (factors(part) for chain in chains if chain.first for part in chain.first.parts)
    alone = {_word(runs[0]) for runs in (list(_runs(each)) for each in firsts if each) if _is_head(runs)}
    spelled = {_word(run) for _, runs in terms for run in runs}
    candidates = {word for word in spelled & alone if len(word) > 1} | set(filter(is_long_word, spelled))
    quantities = set("".join(spelled - candidates)) | set(re.findall(r"\b[A-Za-z]\b", directives))
    words = {
        word for word in candidates if is_long_word(word) or _USUAL.fullmatch(word) or set(word) - quantities
    }
    for term, runs in terms:
        term.children = [part for run in runs for part in ([_joined(run)] if _word(run) in words else run)]


def is_long_word(letters: str) -> bool:
    """Letters in alphabetical order are a product, such as abcde."""
    pronounceable = re.fullmatch("[A-Za-z][a-z]+", letters) and re.search("[aeiou]", letters)
    return bool(pronounceable) and len(letters) >= _SURELY_A_WORD and list(letters) != sorted(letters)


def _runs(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """The factors, in runs of letters that are typed with nothing between them."""
    run: list[Part] = []
    for part in parts:
        if run and not (
            _is_bare(run[-1]) and _letter(part) and (place(part) or 0) - (place(run[-1]) or 0) <= 1
        ):
            yield run
            run = []
        run.append(part)
    yield run


def _letter(part: Part) -> str:
    name = name_of(part)
    match = re.fullmatch("([A-Za-z])(star)?", name.stem) if name else None
    return match[1] if match else ""


def _is_bare(part: Part) -> bool:
    return isinstance(part, Token) and part.value == Name(_letter(part))


def _word(run: list[Part]) -> str:
    return "".join(map(_letter, run))


def _is_head(runs: list[list[Part]]) -> bool:
    """Whether the term is one run, with at most a bracket after it. `dx` is a differential."""
    bracketed = all(is_visible_bracket(part) for run in runs[1:] for part in run)
    return len(runs) <= 2 and bracketed and not re.fullmatch("d.", _word(runs[0]))


def _joined(run: list[Part]) -> Part:
    """The last letter's scripts are the word's."""
    *first, last = run
    if isinstance(last, Tree):
        return Tree(last.data, [_joined([*first, last.children[0]]), *last.children[1:]])
    return Token("NAME", replace(last.value, stem=_word(first) + last.value.stem), place(core(run[0])))
