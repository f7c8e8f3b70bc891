"""What a manuscript's own use of its names shows them to be."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator

from lark import Token

from proofs_check.auditing.arrays import arrays, called_so
from proofs_check.auditing.events import Chain, Directive, Display, Event, Inline
from proofs_check.auditing.labels import labels
from proofs_check.auditing.unjudged import LANDAU
from proofs_check.auditing.words import join_words
from proofs_check.reading.grammar import (
    Part,
    Use,
    children,
    contents,
    core,
    differentiated,
    factors,
    kind,
    lone,
    name_of,
    uses,
)
from proofs_check.reading.names import EXPECTATION, Name
from proofs_check.reading.scope import Scope
from proofs_check.spelling import GREEK
from proofs_check.statement import Expr, Op, links

_EFFORT = re.compile(r"(?si)^(?!.*(euler's n|natural log|2\.71)).*\$e\$")  # the prose names it
_FUNCTION = "(?:function|inverse demand)"
_UPRIGHT_E = re.compile(r"\\(mathrm|mathbb|text|boldsymbol)[ {]E\b")
_SIGNATURE = re.compile(r"\\?([A-Za-z]+)(\(\\cdot|:.)")  # F(\cdot), or F: X \to Y


def scope_from(events: list[Event]) -> Scope:
    """A scope with no premises yet, which knows the variables, functions and labels by their use."""
    formulas = [event for event in events if isinstance(event, Display | Inline)]
    chains = [chain for formula in formulas for chain in formula.chains]
    scope, plain = Scope(), any(isinstance(formula, Display) and formula.plain for formula in formulas)
    directives = [
        event.text
        for event in events
        if isinstance(event, Directive) and event.word in ("assume", "let", "check")
    ]
    if not plain:
        join_words(chains, " ".join(directives))
    scope.notice(part for chain in chains for part in _parts([chain]) if chain.links or lone(part) is None)
    if plain:
        return scope
    every_use = _uses(chains)
    prose = " ".join(f"{each.prose} {each.after}" for each in formulas if isinstance(each, Display))
    scope.recurring = _recurring(chains)
    scope.labels |= labels(chains, every_use, directives)
    scope.calls = {
        name: set() for name in (*_functions(chains, every_use, scope), *called_so(_FUNCTION, prose))
    }
    for use in every_use:
        if use.arguments and (function := _named(use, scope).function) in scope.calls:
            scope.calls[function].add(tuple(str(lone(argument) or "") for argument in use.arguments))
    shifted = {use.name.stem for use in every_use if re.search(r"[a-z][+-]\w", use.name.subscript)}
    scope.indexed = (scope.recurring | shifted) - scope.calls.keys()
    scope.differences = set(_differences(chains)) - set(re.findall(r"[A-Za-z]+", " ".join(directives)))
    for name, x in _dependence(chains, every_use, scope.calls):
        scope.dependence[name] = scope.dependence.get(name, frozenset()) | {x}
    scope.operators = _operators(chains, prose)
    scope.arrays = {name for name in arrays(chains, prose) if "bold" not in name}
    scope.e_is_effort = any([*map(_shows_effort, every_use), *map(_defines_e, chains), _EFFORT.match(prose)])
    return scope


def note_roles(scope: Scope, chains: list[Chain]) -> set[str]:
    """Note which names a formula calls and which it multiplies. Give those used against their definition."""
    parts = _parts(chains)
    here = _uses(chains)
    scripts = (children(use.factor)[-1] for use in here if _named(use, scope) != use.name and use.name.power)
    in_labels = {id(use.name) for script in scripts for use in uses(script)}
    numerators = {id(differentiated(factor)) for part in parts for factor in _subtrees(part)}
    passed = {id(lone(part)) for part in (*parts, *(each for use in here for each in use.arguments or ()))}
    excused = numerators | in_labels
    bare = [use for use in here if use.arguments is None and id(use.name) not in excused]
    called = {_named(use, scope).function: len(use.arguments or ()) for use in here if use.like_a_call}
    multiplied = {_named(use, scope).variable for use in bare if id(use.factor) not in passed}
    for name in filter(scope.calls.__contains__, {*called, *multiplied}):
        scope.last_called[name] = None if name in called and name in multiplied else name in called
    arities = [*called.items(), *((_named(use, scope).variable, 0) for use in bare)]
    known = scope.definitions
    return {name for name, count in arities if name in known and count != len(known[name].parameters)}


def note_dependence(scope: Scope, relation: Expr, *, displayed: bool) -> None:
    """After `p = a - q`, p moves with q. A displayed value is put in instead, unless it leads in a circle."""
    for left, right in (each.args for each in links(relation) if each.op is Op.EQ):
        if left.op is not Op.VARIABLE or left.name in scope.definitions:
            continue
        if displayed and left.name not in scope.reached(right):
            scope.solved.add(left.name)
        else:
            scope.dependence[left.name] = scope.dependence.get(left.name, frozenset()) | scope.reached(right)


def _dependence(
    chains: list[Chain], every_use: list[Use], calls: Container[str]
) -> Iterator[tuple[str, str]]:
    """Each name that is differentiated, dotted or called, and by what."""
    for use in every_use:
        if use.name.dots:
            yield use.name.function, "t"
        if use.name.function in calls:
            yield from ((use.name.function, str(name)) for name in map(lone, use.arguments or ()) if name)
    for factor in (factor for part in _parts(chains) for factor in _subtrees(part)):
        if name := differentiated(factor):
            yield from ((name.variable, str(lone(x))) for x in contents(children(factor)[1])[1:])


def _operators(chains: list[Chain], prose: str) -> set[str]:
    """An E that never ends a term, in a manuscript that shows some sign of expectations."""
    uses = [use for use in _uses(filter(_shows, chains)) if EXPECTATION.fullmatch(use.name.stem)]
    last = (use for use in uses if use.following is None or kind(use.following) == "TIMES")
    bracketed = any(use.arguments and use.following and kind(use.following) == "bracket" for use in uses)
    upright = any(_UPRIGHT_E.search(side.source) for chain in chains for side in chain.sides)
    shown = bracketed or upright or "expectation" in prose
    return {use.name.stem for use in uses if shown} - {use.name.stem for use in last}


def _parts(chains: Iterable[Chain]) -> list[Part]:
    return [part for chain in chains for side in chain.sides for part in side.parts]


def _uses(chains: Iterable[Chain]) -> list[Use]:
    return [use for chain in chains for side in chain.sides for use in side.uses]


def _shows(chain: Chain) -> bool:
    """Prose calls anything by its bare name, so a name that is a whole formula shows nothing."""
    return bool(chain.links) or any(lone(part) is None for part in _parts([chain]))


def _recurring(chains: list[Chain]) -> set[str]:
    counts = Counter[str]()
    for chain in filter(_shows, chains):
        names = [use.name for use in _uses([chain])]
        counts.update({stem for name in names for stem in (name.stem, name.variable.partition("_")[0])})
    return {stem for stem, count in counts.items() if count > 1}


def _subtrees(part: Part) -> Iterable[Part]:
    return () if isinstance(part, Token) else part.iter_subtrees()


def _named(use: Use, scope: Scope) -> Name:
    return use.name.labelled if use.name.labelled.function in scope.labels else use.name


def _functions(chains: list[Chain], every_use: Iterable[Use], scope: Scope) -> Iterator[str]:
    mentioned = {use.name.function for use in _uses(chain for chain in chains if not _shows(chain))}
    for use in every_use:
        name, stands_alone = _named(use, scope), use.name.variable in scope.variables
        derivative = bool(use.arguments) and bool(name.primes or name.dots) and not stands_alone
        recurs = name.stem in scope.recurring or name.function in mentioned or name.stem in LANDAU
        if use.like_a_call:
            if derivative or len(use.arguments or ()) > 1 or stands_alone or recurs:
                yield name.function
        elif derivative or (recurs and not stands_alone and (name.stem in LANDAU or _holds_one_term(use))):
            yield name.function
    for side in (side for chain in chains for side in chain.sides):
        if signature := _SIGNATURE.match(side.source):
            yield signature[1]
    for part in _parts(chains):
        match factors(part):
            case [first, bracket] if (callee := name_of(first)) and Use(callee, first, bracket).like_a_call:
                yield _named(Use(callee, first, bracket), scope).function


def _defines_e(chain: Chain) -> bool:
    named_last = any(link.right.source == "e" and link.sign in ("equiv", "=:") for link in chain.links)
    return named_last or bool(chain.first and chain.links and chain.first.source == "e")


def _differences(chains: list[Chain]) -> Iterator[str]:
    for chain in (chain for chain in chains if chain.first and chain.links):
        if solved_for := re.fullmatch(r"(d|\\Delta )\\?[A-Za-z]+(_\w|_\{[^{}]*\})?", chain.sides[0].source):
            yield solved_for[1].strip("\\ ")
        if any(re.search(r"(?<![a-z{])dt[+-].*(?<![a-z{])d\\?[A-Za-z]", side.source) for side in chain.sides):
            yield "d"


def _holds_one_term(use: Use) -> bool:
    r"""As in `F(-x)` and `\Phi(a/b)`. A small Greek letter before such a bracket is as often a parameter."""
    if not use.arguments or use.following is None or use.factor is not core(use.factor):
        return False
    one_term = sum(kind(each) == "term" for each in [*use.arguments, *children(use.arguments[0])]) == 1
    is_parameter = use.name.stem in GREEK and use.name.stem.islower()
    return one_term and kind(use.following) == "bracket" and not is_parameter


def _shows_effort(use: Use) -> bool:
    arguments = [str(lone(argument)) for argument in use.arguments or ()]
    return use.name.stem in ("estar", "ebar", "ehat") or (use.like_a_call and "e" in arguments)
