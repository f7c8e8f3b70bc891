"""What a report says after its results: what was not checked, and what would settle more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from proofs_check.auditing.walk import Walk
from proofs_check.results import Result, Verdict
from proofs_check.spelling import is_opaque

_MOST_PROPOSED = 5
_UNCHECKED = {
    "unread": ("relation", "unread"),
    "skipped": ("relation", "skipped"),
    "inline": ("relation", "in the prose"),
    "without a relation": ("display", "without a relation"),
}


def notes(results: Sequence[Result], walks: Sequence[Walk]) -> Iterator[str]:
    comment = walks[0].comment.format
    counts = sum(
        (walk.unchecked for walk in walks),
        Counter(unread=sum(each.verdict == Verdict.UNREAD for each in results)),
    )
    if parts := [
        f"{_counted(counts[key], noun)} {words}" for key, (noun, words) in _UNCHECKED.items() if counts[key]
    ]:
        yield f"Not checked: {', '.join(parts)}."
    if missing := [name for walk in walks for name in walk.missing]:
        yield f"Loaded in the preamble, but not found: {', '.join(missing)}."
    if wanted := sum((walk.declarations for walk in walks), Counter[str]()).most_common(2 * _MOST_PROPOSED):
        heading = (
            f"If these hold, {_counted(sum(count for _, count in wanted), 'unread relation')} may be read:"
        )
        yield "\n".join([heading, comment(f"declare {', '.join(text for text, _ in wanted)}")])
    if proposals := list(_proposals(results)):
        settled = _counted(sum(count for _, count in proposals), "more step")
        heading = f"These would settle {settled} (premises after them then need `given`):"
        yield "\n".join([heading, *(comment(f"assume {text}") for text, _ in proposals)])


def _proposals(results: Sequence[Result]) -> Iterator[tuple[str, int]]:
    """Lines of assumptions, each the one that settles the most steps for its length, and how many."""
    typeable = (each.needs for each in results if each.needs and not any(map(is_opaque, each.needs)))
    waiting = Counter(map(frozenset, typeable))
    for _ in range(_MOST_PROPOSED):
        candidates = [needs for needs, _ in waiting.most_common(50)]
        gains = {best: sum(count for needs, count in waiting.items() if needs <= best) for best in candidates}
        if gains:
            best = max(candidates, key=lambda needs: gains[needs] / len(needs))
            yield ", ".join(sorted(best)), gains[best]
            waiting = Counter(needs - best for needs in waiting.elements() if needs - best)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
