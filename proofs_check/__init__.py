"""Verify two papers on exponential bandits, prove single steps, and audit manuscripts."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs_check.auditing import audit
    from proofs_check.claims.verifying import verify
    from proofs_check.proving import prove
    from proofs_check.results import Report, Result, Verdict

__all__ = ["Report", "Result", "Verdict", "audit", "prove", "verify"]

# Each job loads only what it needs, so that the command and its workers start quickly.
_HOMES = {
    **dict.fromkeys(("Report", "Result", "Verdict"), "results"),
    "audit": "auditing",
    "prove": "proving",
    "verify": "claims.verifying",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'proofs_check' has no attribute {name!r}")
    for package in ("numeric", "symbolic"):
        if (found := find_spec(package)) and not found.submodule_search_locations:
            raise ImportError(f"{found.origin} hides proofs-check's package {package!r}: rename that file")
    return getattr(import_module(f"proofs_check.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
