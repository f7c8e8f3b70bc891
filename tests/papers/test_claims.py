from pathlib import Path

import pytest

from proofs_check import verify
from proofs_check.claims.sources import BUILT_IN, Source
from proofs_check.claims.testing import claim_tests
from proofs_check.reports.findings import PAPERS, findings_page

test_claim = claim_tests()


@pytest.mark.parametrize(("paper", "equations"), [("hz", 68), ("dks", 15)])
def test_every_numbered_equation_has_a_claim(paper, equations):
    assert {f"{paper}.eq{number}" for number in range(1, equations + 1)} <= Source(paper).paper.claims.keys()


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_statement_on_record_as_refuted_has_a_correction_that_holds(id):
    paper = Source(id).paper
    for claim in paper.claims:
        if paper.on_record(claim) == "refuted":
            assert paper.on_record(f"{claim}.corrected") in ("proved", "checked")


def test_the_page_of_findings_is_current():
    page = Path(__file__).parents[2] / "docs" / "findings.md"
    ids = [claim.id for id in PAPERS for claim in Source(id).paper.claims.values() if claim.erratum]
    assert page.read_text("utf-8") == findings_page(verify(*ids)), "run `make findings`"
