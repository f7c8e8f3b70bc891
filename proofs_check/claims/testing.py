"""Claims as pytest tests, one for each."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike

import pytest

from proofs_check.claims.outcomes import ClaimResult
from proofs_check.claims.sources import select
from proofs_check.claims.verifying import verify


def claim_tests(*files: str | PathLike[str]) -> Callable[..., None]:
    """A test that each claim in the files, or else each built-in one, has the verdict on record.

    Give it a name that pytest collects: `test_claim = claim_tests("my_claims.py")`.
    """
    results: dict[str, ClaimResult] = {}

    @pytest.mark.parametrize("id", [id for ids in select((), files).values() for id in ids])
    def test_claim(id: str, request: pytest.FixtureRequest) -> None:
        if id not in results:
            # One run serves every selected test, as the claims share their solved models.
            tests = [item for item in request.session.items if isinstance(item, pytest.Function)]
            ids = [str(test.callspec.params["id"]) for test in tests if test.function is test_claim]
            results.update({result.id: result for result in verify(*ids, claims=files).results})
        result = results[id]
        found = f"{result.verdict} ({result.method}), but is on record as {result.on_record}"
        assert not result.surprise, "\n".join(
            [f"{id} is {found}", *result.argument, str(result.counterexample or "")]
        )

    return test_claim
