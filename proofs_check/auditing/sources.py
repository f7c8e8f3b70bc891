"""The files of one manuscript, and where each position lies in them."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import islice
from pathlib import Path

from proofs_check.reading.pasted import with_two_phis

MAX_BYTES = 5_000_000  # of one manuscript, with all that it includes
_STYLES = (".sty", ".cls")
_MOST_FOLDERS = 2000  # searched for them


class Sources:
    """Positions run on from one file to the next, so that one integer places a token."""

    def __init__(self, main: Path) -> None:
        self.main = main
        self._size = 0
        self._starts: list[int] = []
        self._lines: list[tuple[str, int]] = []

    def read(self, path: Path) -> tuple[str, int]:
        """The file's text, and the position at which it starts."""
        try:
            if not path.is_file():
                raise ValueError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
            if self._size + path.stat().st_size > MAX_BYTES:
                raise ValueError(f"{path}: the manuscript is larger than the limit of {MAX_BYTES:,} bytes")
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise ValueError(f"{path}: not UTF-8 (at byte {error.start}): save it as UTF-8") from None
        except OSError as error:
            raise ValueError(f"{path}: {error.strerror}") from None
        if "\0" in text:
            raise ValueError(f"{path}: not UTF-8 text, as it holds zero bytes: save it as UTF-8")
        start, self._size = self._size, self._size + len(text) + 1
        for line, match in enumerate(re.finditer("^", text, re.MULTILINE), 1):
            self._starts.append(start + match.start())
            self._lines.append((str(path), line))
        return with_two_phis(text), start

    def place(self, at: int) -> tuple[str, int]:
        return self._lines[bisect_right(self._starts, at) - 1]

    def where(self, at: int) -> str:
        return "{}:{}".format(*self.place(at))

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """The file that a manuscript names, if it lies in the manuscript's own folder tree."""
        root = self.main.parent.resolve()
        near = [folder / (name + end) for folder in (self.main.parent, beside) for end in (suffix, "")]
        elsewhere = self._styles[name + suffix] if suffix in _STYLES else []
        for path in [*near, *elsewhere * (len(elsewhere) == 1)]:
            if Path(os.path.realpath(path)).is_relative_to(root) and os.path.isfile(path):
                return path
        return None

    @cached_property
    def _styles(self) -> defaultdict[str, list[Path]]:
        """The style files by name, since authors put folders of them on TeX's search path."""
        found = defaultdict(list)
        for folder, _, names in islice(os.walk(self.main.parent), _MOST_FOLDERS):
            for name in (name for name in names if name.endswith(_STYLES)):
                found[name].append(Path(folder, name))
        return found
