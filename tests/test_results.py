import pytest

from proofs_check import Report, prove, verify


def test_results_print_as_the_command_prints_them(command):
    result, verification = prove("x^2 >= x"), verify("dks.eq10")
    assert f"{result}\n" == command("prove 'x^2 >= x'")[1]
    assert f"{verification}\n" == command("verify dks.eq10")[1]
    assert "1 refuted" in str(Report([result]))
    assert repr(verification) == "<Verification {'proved': 1}>"


def test_a_list_of_ids_is_refused_with_the_way_round():
    with pytest.raises(ValueError, match="an argument of its own"):
        verify(["hz.eq15"])
