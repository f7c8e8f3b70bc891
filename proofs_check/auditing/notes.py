"""What a report says after its results: what was not checked, and what would settle more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from proofs_check.results import Result, Verdict

_MOST_PROPOSED = 5
_UNCHECKED = {
    "unread": "unread",
    "skipped": "skipped",
    "inline": "in the prose",
}


def notes(results: Sequence[Result], unchecked: Counter[str]) -> Iterator[str]:
    counts = unchecked + Counter(unread=sum(result.verdict == Verdict.UNREAD for result in results))
    parts = [
        f"{_counted(counts[key], 'relation')} {words}" for key, words in _UNCHECKED.items() if counts[key]
    ]
    if bare := counts["without a relation"]:
        parts.append(f"{_counted(bare, 'display')} without a relation")
    if parts:
        yield f"Not checked: {', '.join(parts)}."
    if lines := list(_proposals(results)):
        yield "\n".join(
            ["If these hold, adding them settles more (then mark each premise `%@ given`):", *lines]
        )
    hints = (result.hint or "" for result in results if result.verdict == Verdict.UNREAD)
    declarations = Counter(
        hint.removeprefix("%@ assume ").split(" (or ")[0] for hint in hints if "assume" in hint
    )
    if declarations:
        lines = [
            f"%@ declare {text}  % {_counted(count, 'relation')}"
            for text, count in declarations.most_common(_MOST_PROPOSED)
        ]
        yield "\n".join(["If these hold, adding them gets more read:", *lines])


def _proposals(results: Sequence[Result]) -> Iterator[str]:
    """Lines of assumptions, each the one that settles the most steps for its length."""
    waiting = Counter(frozenset(result.needs) for result in results if result.needs)
    for _ in range(_MOST_PROPOSED):
        if not waiting:
            return
        candidates = [needs for needs, _ in waiting.most_common(50)]
        gains = {best: sum(count for needs, count in waiting.items() if needs <= best) for best in candidates}
        best = max(candidates, key=lambda needs: gains[needs] / len(needs))
        yield f"%@ assume {', '.join(sorted(best))}  % {_counted(gains[best], 'step')}"
        waiting = Counter(needs - best for needs in waiting.elements() if needs - best)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
