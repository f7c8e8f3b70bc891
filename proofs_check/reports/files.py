"""Output files, written whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path


def check_writable(path: Path) -> None:
    """Refuse a bad path before the work is done."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {path}: it is not an ordinary file")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: permission denied")


def write_page(path: Path, page: str) -> None:
    # A file name that the locale could not decode goes back into the bytes that it came from.
    write(path, page.encode(errors="surrogateescape"))


def write(path: Path, content: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}.proofs-check")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()
