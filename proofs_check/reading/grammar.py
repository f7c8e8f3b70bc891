"""The grammar that both notations share. Their lexers differ, and lower LaTeX's forms to calls.

It leaves a term as a flat run of factors: whether `u(x)` is a call depends on what is declared.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedToken

from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_NESTING
from proofs_check.reading.names import Name
from proofs_check.spelling import GREEK

_GRAMMAR = """
items: conjunction ((_COMMA | GIVEN) conjunction)*
?conjunction: chain (_AND chain)*
?chain: sum (RELATION sum)*
?sum: SIGN* term (SIGN+ term)*
term: factor ((TIMES SIGN?)? factor)*
?factor: postfix | postfix _CARET SIGN? factor -> power
?postfix: atom | postfix _BANG -> factorial | postfix MARK -> marked
?atom: NUMBER | NAME | CONSTANT | SET | OPAQUE | bracket
     | BUILTIN bracket -> builtin
     | OPERATOR bracket -> operator
bracket: OPEN items? SIDE? CLOSE

%declare NUMBER NAME CONSTANT SET OPAQUE BUILTIN OPERATOR RELATION SIGN TIMES SIDE OPEN CLOSE
%declare GIVEN MARK _COMMA _AND _CARET _BANG
"""

SUFFIXED = ("power", "factorial", "marked")
Syntax = Tree[Token]
Part = Tree[Token] | Token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="items", parser="lalr", lexer="basic")


def parse(tokens: Sequence[Token]) -> list[Part]:
    """The comma-separated items that the tokens spell."""
    if not tokens:
        raise ReadError("there is no formula here")
    _check_brackets(tokens)
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
        tree: Syntax = parser.feed_token(Token("$END", "", tokens[-1].start_pos))
    except UnexpectedToken as error:
        if not error.token:
            raise ReadError("an operand is missing here", error.token.start_pos) from None
        wanted = "a function's argument goes in brackets" if error.expected == {"OPEN"} else None
        raise ReadError(wanted or f"`{error.token}` is out of place", error.token.start_pos) from None
    if bars := [item for item in tree.children if kind(item) == "GIVEN"]:
        raise ReadError("a conditioning bar is read only inside brackets", place(bars[0]))
    return tree.children


def _check_brackets(tokens: Sequence[Token]) -> None:
    opened: list[Token] = []
    suffixes = 0
    for token in tokens:
        if (suffixes := suffixes + 1 if token.type in ("MARK", "_BANG") else 0) > MAX_NESTING:
            raise ReadError(f"marks nest deeper than the limit of {MAX_NESTING}", token.start_pos)
        if token.type == "OPEN":
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise ReadError(f"brackets nest deeper than the limit of {MAX_NESTING}", token.start_pos)
        elif token.type == "CLOSE":
            if not opened or (token and not opened[-1]):
                raise ReadError(f"`{token}` closes no bracket", token.start_pos)
            if (opening := opened.pop()) and not token:
                raise ReadError(f"`{opening}` is never closed", opening.start_pos)
    if opened:
        raise ReadError(f"`{opened[-1]}` is never closed", opened[-1].start_pos)


def kind(part: Part) -> str:
    """The terminal or the rule that the part stands for."""
    return part.type if isinstance(part, Token) else str(part.data)


def children(part: Part) -> list[Part]:
    return [] if isinstance(part, Token) else part.children


def first_token(part: Part) -> Token:
    return part if isinstance(part, Token) else first_token(part.children[0])


def place(part: Part) -> int | None:
    return first_token(part).start_pos


def core(part: Part) -> Part:
    """The factor without its powers, marks and factorial signs."""
    return core(children(part)[0]) if kind(part) in SUFFIXED else part


def factors(part: Part) -> list[Part]:
    """The factors of a part that is a single term, else nothing."""
    return children(part) if kind(part) == "term" else []


def contents(bracket: Part) -> list[Part]:
    inside = children(bracket)[1]
    return [item for item in children(inside) if kind(item) != "GIVEN"] if kind(inside) == "items" else []


def separators(bracket: Part) -> str:
    """What parts its items: ",|" for (x, y | z)."""
    marks = "".join("|" if kind(item) == "GIVEN" else "," for item in children(children(bracket)[1]))
    return marks[1:].replace("|,", "|")


def is_visible_bracket(part: Part) -> bool:
    """Whether it was typed as a bracket, as a LaTeX group or numerator was not."""
    return kind(part) == "bracket" and bool(first_token(part))


def name_of(factor: Part) -> Name | None:
    head = core(factor)
    return head.value if isinstance(head, Token) and head.type == "NAME" else None


def is_logarithm(factor: Part) -> bool:
    r"""Whether it is a `\ln` or a `\log`, with its argument still to come."""
    return kind(core(factor)) == "operator" and first_token(factor) == "log"


def lone(part: Part) -> Token | None:
    """The token that is the whole of this part, if one is."""
    match factors(part):
        case [Token() as token]:
            return token
    return None


class Use(NamedTuple):
    """One place where a name stands."""

    name: Name
    factor: Part
    following: Part | None

    @property
    def arguments(self) -> list[Part] | None:
        """What the bracket after it holds, if one follows."""
        after = None if self.following is None else core(self.following)
        return contents(after) if after is not None and is_visible_bracket(after) else None

    @property
    def like_a_call(self) -> bool:
        """Whether the bracket after it is one that no product would need, as in F(x) or F(x, y)."""
        return self.following is not None and holds_arguments(self.following)


def holds_arguments(bracket: Part) -> bool:
    """Whether this factor is a bracket that no product would need."""
    arguments = contents(core(bracket)) if is_visible_bracket(core(bracket)) else []
    if len(arguments) != 1:
        return len(arguments) > 1
    if kind(bracket) != "bracket":  # a power needs the bracket in (x_1)^2, but not in z(t)^2
        name = name_of(token) if (token := lone(arguments[0])) else None
        return name is not None and (name.variable in GREEK or len(name.variable) == 1)
    return first_token(bracket) == "(" and _is_symbol(arguments[0])


def _is_symbol(part: Part) -> bool:
    """Whether the part is a number, a name with at most a letter above it, or looks like a call itself."""
    match factors(part):
        case [factor] if name := name_of(factor):
            return factor is core(factor) or name.power.isalpha()
        case [factor, bracket] if name := name_of(factor):
            return Use(name, factor, bracket).like_a_call
    return lone(part) is not None


def differentiated(factor: Part) -> Name | None:
    r"""The u of `\frac{\partial u}{\partial c}`."""
    if kind(factor) != "builtin" or first_token(factor) != "partial":
        return None
    token = lone(contents(children(factor)[1])[0])
    return None if token is None else name_of(token)


def uses(part: Part) -> Iterator[Use]:
    trees = [] if isinstance(part, Token) else [part]
    for tree in trees:
        trees += [child for child in tree.children if isinstance(child, Tree)]
        run = tree.children if tree.data == "term" else tree.children[-1:] if tree.data == "power" else []
        for factor, following in zip(run, [*run[1:], None], strict=False):
            if name := name_of(factor):
                yield Use(name, factor, following)


def side_of(bracket: Part) -> str | None:
    """The side from which a limit is taken, or the d of a total derivative."""
    return str(last) if kind(last := children(bracket)[-2]) == "SIDE" else None


def text_of(part: Part) -> str:
    if isinstance(part, Token):
        return str(part)
    return ("," if kind(part) == "items" else "").join(map(text_of, part.children))
