r"""Read formulas, in plain notation or LaTeX, into statements. No text is ever run as code.

>>> from proofs_check.notation import plain
>>> statement = read_statement(r"\frac{\bar p}{1-\bar p} > p(1-p)", assume=r"p, \bar p \in (0,1)")
>>> plain(statement.claim)
'pbar/(1 - pbar) > p*(1 - p)'
>>> [plain(assumption) for assumption in statement.assumptions]
['0 < p', 'p < 1', '0 < pbar', 'pbar < 1']
"""

from proofs_check.reading.errors import ReadError
from proofs_check.reading.statements import read_expression, read_statement

__all__ = ["ReadError", "read_expression", "read_statement"]
