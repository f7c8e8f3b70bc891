"""What the English words before a display say of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum

_LONGEST_LEAD_IN = 600
_NAME = re.compile(r"\$\\?([A-Za-z]+)(?:_[^$]{1,4})?\$")


class Cue(Enum):
    NEW_CASE = (
        r"instead|redefin|suppose|assum[ei]|let\b(?! us)|consider|replac|modif|alternativ|case\b|generali[sz]"
        r"|exten[ds]|new\b|define|(is|are|becomes?) now|now (is|be|equals|takes?|has|have)\b"
    )
    SPECIAL_CASE = (
        r"symmetr|steady|stationary|set(ting)?\b|evaluat|normali[sz]|impos|case\b|identical|equals?\b|coincid"
        r"|same\b|otherwise|contradict|zero|no\b|without|absen|unit\b|single|put(ting)?\b"
    )
    APPROXIMATION = (
        r"approximat|(log-)?lineari[sz]|to first.order|neglect|negligib|round(ed|ing)|(for|is|are) small"
        r"|(second|higher).order terms|terms of (second |higher )?order|ignor\w+ (\S+ ){0,3}terms?\b"
    )
    FUNCTIONAL_FORM = r"guess|try|conjectur|ansatz|(the|functional) form\b|general solution|specif|parametri"
    RECALL = r"recall|remember|again|as before|above"
    SUPPOSITION = (
        r"(if|iff|when|whenever|where|provided|unless|as long as|requires?)( that)?\W*$"
        r"|(suppos|assum[ei]|contradict|constraint)[^.]*$"
    )

    def is_in(self, prose: str) -> bool:
        """Whether the last two sentences hold it."""
        sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z])", prose[-_LONGEST_LEAD_IN:])
        return bool(re.search(rf"(?i)\b({self.value})", " ".join(sentences[-2:])))


def called_negative(prose: str) -> Iterator[str]:
    """The letters that are named in a sentence which speaks of something negative."""
    for sentence in prose.split(". "):
        if re.search(r"(?i)(?<![\w-])negative", sentence):
            yield from _NAME.findall(sentence)
