"""The superscripts that a manuscript's usage shows to be labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from proofs_check.auditing.events import Chain, Side
from proofs_check.reading.grammar import Use, core, factors, name_of
from proofs_check.reading.names import Name
from proofs_check.reading.premises import head
from proofs_check.spelling import GREEK

_GREEK = re.compile("|".join(sorted(GREEK)))
_MAYBE_A_LABEL = re.compile("[c-mo-su-zA-MO-SU-Z]")  # a, b, n and t are the usual exponents
_SMALL_GREEK = set(filter(str.islower, GREEK))  # any of them may be a discount factor
_RAISED = {"e", "beta", "delta"}
_WORD = re.compile("(?=.*[aeou])[A-Za-z][a-z]{2,}")


def labels(chains: list[Chain], every_use: list[Use], directives: list[str]) -> set[str]:
    """The names whose superscript the manuscript shows to be no power."""
    shown = set(_shown(chains, every_use, directives))
    doubtful = _doubtful(every_use, directives)
    alone = (chain.first for chain in chains if chain.first and not chain.links)
    mentioned = {side.uses[0].name for side in alone if _is_one_name(side)}
    for name, _, after in doubtful:
        is_price = after is not None and str(name_of(after)) == name.power  # as in r^k k
        shown |= {name} if is_price or name in mentioned else set()
    lettered = [name for name in shown if name.power.isalpha()]
    stems, powers = {name.stem for name in lettered}, {name.power for name in lettered}
    alike = (use.name for use in doubtful if use.name.power in powers and use.name.stem not in _SMALL_GREEK)
    shown |= {*alike, *(use.name for use in doubtful if use.name.stem in stems)}
    return {name.labelled.function for name in shown}


def _doubtful(every_use: list[Use], directives: list[str]) -> list[Use]:
    """Where a letter stands above a name that is not known to have powers, as x^{k-1} shows x to have."""
    numbers = _RAISED | _unraised(directives)
    worked = {
        (use.name.stem, letter)
        for use in every_use
        if not use.name.power.isalpha()
        for letter in re.findall("[A-Za-z]+", use.name.power)
    }
    return [
        use
        for use in every_use
        if _MAYBE_A_LABEL.fullmatch(use.name.power)
        and use.name.stem not in numbers
        and (use.name.stem, use.name.power) not in worked
    ]


def _unraised(directives: list[str]) -> set[str]:
    return set(re.findall(r"[A-Za-z]+\b(?!\^)", " ".join(directives)))


def _is_one_name(side: Side) -> bool:
    match [factors(part) for part in side.parts]:
        case [[factor]]:
            return name_of(factor) is not None
    return False


def _shown(chains: list[Chain], every_use: list[Use], directives: list[str]) -> Iterator[Name]:
    raised = [use for use in every_use if use.name.power and use.name.function != "e"]
    lettered = {use.name for use in raised if use.name.power.isalpha() and not _GREEK.search(use.name.power)}
    bare = (use for use in every_use if use.arguments is None and not _is_exponential(use))
    standing = Counter(use.name.variable for use in bare)
    standing.subtract(letter for use in raised if use.name in lettered for letter in use.name.power)
    standing.update(re.findall(r"(?<![\w^\\])(?<!\^\{)[A-Za-z]\b", " ".join(directives)))
    heads = {
        (defined[0], chain.links[0].sign)
        for chain in chains
        if chain.first and chain.first.parts and chain.links and (defined := head(chain.first.parts[0]))
    }
    # Nobody solves for q^c if q is a number that stands nowhere else.
    quantities = {use.name.variable for use in every_use if not use.name.power.isalpha()}
    quantities |= _unraised(directives)
    unraised = {use.name.function for use in every_use if use.like_a_call and not use.name.power}
    numbered = set(_numbered(chains, {name for name, _ in heads}, raised, loosely=not directives))
    limited = {use.name.function for use in raised if use.name.power == "oo"}  # x^n on its way to x^oo
    for use in raised:
        name = use.name
        discounts = name.stem in ("beta", "delta") and name.power in ("t", "T", "n")
        no_quantity = (
            name in lettered and not discounts and any(standing[letter] <= 0 for letter in name.power)
        )
        if (
            (name.power.isalpha() and not heads.isdisjoint({(name, ":="), (name, "equiv")}))
            or (name in lettered and (name, "=") in heads and name.variable not in quantities)
            # Under directives a superscript is a power, as for `prove`, unless it plainly names something.
            or (no_quantity and (not directives or (name, "=") in heads or len(name.power) > 1))
            or (no_quantity and name.power == "e")
            or (name.function in limited and name.power.isalpha() and name.stem not in ("beta", "delta"))
            or (name in lettered and _WORD.fullmatch(name.power) and list(name.power) != sorted(name.power))
            or (name.stem, name.power) in numbered
            or (name in lettered and use.like_a_call and name.function not in unraised)  # F^n(x) needs an F
        ):
            yield name


def _numbered(
    chains: list[Chain], heads: set[Name], raised: list[Use], *, loosely: bool
) -> Iterator[tuple[str, str]]:
    """Each stem and digit that counts something. x^2 does if it is solved for, called or beside x^1."""
    named = heads | {use.name for use in raised if use.like_a_call}
    stems = {name.stem for name in named if name.power in ("0", "1") and name.stem != "e"}
    # Nobody raises to the power 0 or 1, unless to show a pattern.
    powered = {use.name.stem for use in raised if not use.name.power.isdigit()} | GREEK
    stems |= {use.name.stem for use in raised if use.name.power in ("0", "1") and loosely} - powered
    for chain in chains:
        names = {use.name for side in chain.sides for use in side.uses if use.name.stem in stems}
        first = {name.stem for name in names if name.power in ("0", "1")}
        counting = (name for name in names if name.stem in first or name in named)
        yield from ((name.stem, name.power) for name in counting if name.power.isdigit())


def _is_exponential(use: Use) -> bool:
    return use.name.variable == "e" and use.factor is not core(use.factor)
