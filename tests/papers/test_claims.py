from proofs_check.claims.testing import claim_tests

test_claim = claim_tests()
