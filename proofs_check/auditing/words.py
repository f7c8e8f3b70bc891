"""Names of several letters that are typed as mathematics, as `MC` and `profit` are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lark import Token, Tree

from proofs_check.auditing.events import Chain, Side
from proofs_check.reading.grammar import Part, core, factors, is_visible_bracket, name_of, place
from proofs_check.reading.names import Name

_SURELY_A_WORD = 5  # letters
_SHORT_WORDS = re.compile("(?i)age|cost|debt|educ|exp|gain|inc|loss|post|rent|size|tax|wage|year")
_NAME_LIKE = re.compile("[A-Z]{2,}|(?=.*[aeiou])[A-Za-z][a-z]{2,}")
_USUAL = re.compile(
    "A[VT]?C|[MT][CR]|M[BU]|MR[ST]|MP[CKLN]|[CPT]S|DWL|[CE]V|EU|NPV|PDV|GDP|TFP|NX|WTP|m(c|rs|p[kln])"
)


def join_words(chains: list[Chain], directives: str) -> None:
    """Make each such name one factor.

    It is a word, a usual abbreviation or is solved for. Where that leaves doubt, one of its
    letters must never be a quantity: a product with such a letter would be as free as one name.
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
    runs = [run for _, each in terms for run in each]
    spelled = set(map(_word, runs))
    raised = {_word(run) for run in runs if run[-1] is not core(run[-1])}
    alone = _alone(sides)
    solved_for = _alone(chain.first for chain in chains if chain.first) - raised
    usual = set(filter(_USUAL.fullmatch, spelled))
    certain = usual & alone | set(filter(_is_word, spelled))
    possible = usual | set(filter(_NAME_LIKE.fullmatch, solved_for))
    quantities = {*"".join(spelled - certain - possible), *re.findall(r"\b[A-Za-z]\b", directives)}
    words = certain | {word for word in possible if set(word) - quantities}
    for term, each in terms:
        term.children = [part for run in each for part in ([_joined(run)] if _word(run) in words else run)]


def _alone(sides: Iterable[Side]) -> set[str]:
    """The runs of letters that are a whole side, with at most a bracket after them."""
    terms = (list(_runs(factors(part))) for side in sides for part in side.parts if factors(part))
    return {_word(first) for first, *rest in terms if all(is_visible_bracket(run[0]) for run in rest)}


def _is_word(letters: str) -> bool:
    """Letters in alphabetical order are a product, such as abcde."""
    if letters[1:].islower() and _SHORT_WORDS.fullmatch(letters):
        return True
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


def _joined(run: list[Part]) -> Part:
    """The last letter's scripts are the word's."""
    *first, last = run
    if isinstance(last, Tree):
        return Tree(last.data, [_joined([*first, last.children[0]]), *last.children[1:]])
    return Token("NAME", replace(last.value, stem=_word(first) + last.value.stem), place(core(run[0])))
