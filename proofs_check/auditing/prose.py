"""What the English words before a display say of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum

_LONGEST_LEAD_IN = 600
_NAME = re.compile(r"\$\\?([A-Za-z]+)(?:_[^$]{1,4})?\$")
_ANY_VALUE = r"set(ting)?\b|evaluat|impos|case\b|otherwise|put(ting)?\b"
_PROVISO = re.compile(
    r"(?i)\b(iff?|when(ever)?|provided|unless|until|(as|so) long as|such|requires?|needs?"
    r"|must (have|satisfy))( that)?\W*$"
)
_CONDITION = re.compile(
    r"(?i)\b((?<!the )indifferen|clear(s|ing)\b|constraint|compatib|participat|exhausted|binds|equat(es|ing)"
    r"|breaks?.even|zero.profit|solves)"
)
_USE = re.compile(
    r"(?i)\b(using|from|by|substitut\w+|gives?|yields?|impl(y|ies)|leads?|becomes?|obtain|get|find|reduces"
    r"|simplifies|hence|thus|then|therefore)\b"
)


class Cue(Enum):
    NEW_CASE = (
        r"instead|redefin|suppose|assum[ei]|let\b(?! us)|consider|replac|modif|alternativ|generali[sz]"
        r"|(?<!this )(?<!that )case\b|exten[ds]|new\b|define|(is|are|becomes?) now"
        r"|now (is|be|equals|takes?|has|have)\b"
    )
    # Special cases: a variable is 0, is 1, equals another, or makes 1 with another.
    ZERO = _ANY_VALUE + r"|zero|no\b|without|absen|steady|stationary|vanish|free\b"
    ONE = _ANY_VALUE + r"|normali[sz]|unit\b|single|numeraire|per capita|equals? (to )?one"
    EQUAL = _ANY_VALUE + r"|symmetr|steady|stationary|identical|equals?\b|coincid|same\b|common\b"
    COMPLEMENT = _ANY_VALUE + r"|constant returns|(sum|add)s? (up )?to\b"
    APPROXIMATION = (
        r"approximat|(log-)?lineari[sz]|to first.order|neglect|negligib|round(ed|ing)|(for|is|are) small"
        r"|(second|higher).order terms|terms of (second |higher )?order"
        r"|(ignor|dropp|omitt)\w+ (\S+ ){0,3}terms?\b"
        r"|(near|around) (the |a )?(steady|zero)|tiny|up to (a|an|some)\b|proportional to\W*$"
        r"|dropping (\S+ )?constant"
    )
    FUNCTIONAL_FORM = r"guess|try|conjectur|ansatz|(the|functional) form\b|general solution|specif|parametri"
    CONTRADICTION = r"(for|towards?|of) (a |the sake of )?contradiction|to the contrary|suppose not"
    REACTION = r"react|anticipat|internali[sz]|conjectur"
    RECALL = r"recall|remember|again|as before|above"
    SUPPOSITION = (
        r"(if|iff|when|whenever|where|provided|unless|as long as|requires?)( that)?\W*$"
        r"|(suppos|assum[ei]|contradict|constraint)[^.]*$"
    )

    def is_in(self, prose: str) -> bool:
        """Whether the last two sentences hold it."""
        return bool(re.search(rf"(?i)\b({self.value})", " ".join(_sentences(prose)[-2:])))


def requires(prose: str) -> bool:
    """Whether the last sentence brings in a condition, and not what follows from one."""
    sentence = _sentences(prose)[-1]
    return bool(_PROVISO.search(sentence) or (_CONDITION.search(sentence) and not _USE.search(sentence)))


def _sentences(prose: str) -> list[str]:
    return re.split(r"(?<=[.?!])\s+(?=[A-Z{])", prose[-_LONGEST_LEAD_IN:])


def called_negative(prose: str) -> Iterator[str]:
    """The letters that are named in a sentence which speaks of something negative."""
    for sentence in prose.split(". "):
        if re.search(r"(?i)(?<![\w-])negative", sentence):
            yield from _NAME.findall(sentence)
