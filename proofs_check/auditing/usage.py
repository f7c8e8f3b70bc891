"""What a manuscript's own use of its names shows them to be."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from proofs_check.auditing.events import Chain, Display, Event, Inline, Side
from proofs_check.reading.grammar import Part, Use, factors, lone, uses
from proofs_check.reading.names import Name
from proofs_check.reading.premises import head
from proofs_check.reading.scope import Scope
from proofs_check.spelling import GREEK

_GREEK = re.compile("|".join(sorted(GREEK)))
_SIGNATURE = re.compile(r"\\?([A-Za-z]+)(\(\\cdot|:.)")  # F(\cdot), or F: X \to Y


def scope_from(events: list[Event]) -> Scope:
    """A scope with no premises yet, which knows the variables, functions and labels by their use."""
    formulas = [event for event in events if isinstance(event, Display | Inline)]
    chains = [chain for formula in formulas for chain in formula.chains]
    scope = Scope()
    # Prose calls a function by its bare name too, so a name that is a whole formula shows nothing.
    telling = [side for chain in chains for side in chain.sides if chain.links or not _is_lone(side)]
    scope.notice(part for side in telling for part in side.parts)
    if any(isinstance(formula, Display) and formula.plain for formula in formulas):
        return scope
    every_use = [use for chain in chains for side in chain.sides for part in side.parts for use in uses(part)]
    scope.labels |= set(_labels(chains, every_use))
    scope.called |= set(_functions(chains, every_use, scope))
    scope.e_is_effort = any(map(_shows_effort, every_use)) or any(
        chain.first and chain.links and chain.first.source == "e" for chain in chains
    )
    return scope


def _is_lone(side: Side) -> bool:
    return len(side.parts) == 1 and lone(side.parts[0]) is not None


def _named(use: Use, scope: Scope) -> Name:
    return use.name.labelled if use.name.labelled.function in scope.labels else use.name


def _functions(chains: Iterable[Chain], every_use: Iterable[Use], scope: Scope) -> Iterator[str]:
    for use in every_use:
        name = _named(use, scope)
        if use.like_a_call and (
            len(use.arguments or ()) > 1 or name.primes or name.dots or name.variable in scope.variables
        ):
            yield name.function
    for side in (side for chain in chains for side in chain.sides):
        if signature := _SIGNATURE.match(side.source):
            yield signature[1]
        for part in side.parts:
            if len(factors(part)) == 2 and (use := _first_use(part)) and use.like_a_call:
                yield _named(use, scope).function


def _first_use(part: Part) -> Use | None:
    """The use of the name that the term starts with."""
    return next((use for use in uses(part) if use.factor is factors(part)[0]), None)


def _labels(chains: Iterable[Chain], every_use: list[Use]) -> Iterator[str]:
    """A superscript is a label if its letters are never quantities, or if it is defined, or numbered from 1."""
    raised = [use.name for use in every_use if use.name.power and use.name.function != "e"]
    lettered = {name for name in raised if name.power.isalpha() and not _GREEK.search(name.power)}
    standing = Counter(use.name.variable for use in every_use if use.arguments is None)
    standing.subtract(letter for name in raised if name in lettered for letter in name.power)
    numbered = {name.function for name in raised if name.power in ("0", "1")}
    for name in raised:
        if (name in lettered and any(standing[letter] <= 0 for letter in name.power)) or (
            name.power.isdigit() and name.function in numbered
        ):
            yield name.labelled.function
    for chain in chains:
        if chain.first and chain.first.parts and chain.links and chain.links[0].sign in (":=", "equiv"):
            name = (head(chain.first.parts[0]) or (None,))[0]
            if name and name.power.isalpha() and name.function != "e":
                yield name.labelled.function


def _shows_effort(use: Use) -> bool:
    arguments = [str(lone(argument)) for argument in use.arguments or ()]
    return use.name.stem in ("estar", "ebar", "ehat") or (use.like_a_call and "e" in arguments)
