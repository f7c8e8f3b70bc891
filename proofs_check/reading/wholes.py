"""Lists, sums and products whose parts cannot be reasoned about one by one."""

from __future__ import annotations

import re

from proofs_check.notation import plain
from proofs_check.reading.errors import ReadError
from proofs_check.reading.opaque import ELLIPSIS
from proofs_check.reading.scope import Scope
from proofs_check.spelling import opaque_name
from proofs_check.statement import Expr, Op, variable

_DOTS = variable(opaque_name(ELLIPSIS.source))
_TRANSPOSED = re.compile(r"\)(⊤|')")
NO_LIST = "these brackets hold a list, or nothing, where one value is needed"


def listed(scope: Scope, opening: str, values: list[Expr]) -> Expr:
    """A vector or a finite set that is written out."""
    if not (values and opening):
        raise ReadError(NO_LIST)
    closing = {"(": ")", "[": "]", "{": "}"}[opening]
    return scope.opaque(opening + ", ".join(map(plain, values)) + closing, ReadError(NO_LIST))


def elided(scope: Scope, total: Expr) -> Expr:
    """A sum with an ellipsis is one quantity, since each ellipsis stands for terms of its own."""
    if total == _DOTS or not _holds_dots(total):
        return total
    return scope.opaque(plain(total).replace(_DOTS.name, ELLIPSIS.source), ReadError(ELLIPSIS.cause))


def _holds_dots(expr: Expr) -> bool:
    """Anywhere but among the arguments of a function."""
    return expr == _DOTS or (
        _DOTS.name in expr.free and expr.op is not Op.CALL and any(map(_holds_dots, expr.args))
    )


def ordered(scope: Scope, product: Expr) -> Expr:
    """A product of vectors or matrices is one quantity, since its factors do not commute."""
    if product.op is not Op.MUL:
        return product
    arrays = [name for factor in product.args if (name := _array_in(scope, factor))]
    if len(arrays) < 2 and not any(_TRANSPOSED.search(name) or _is_array(scope, name) for name in arrays):
        return product
    about = next((name for name in arrays if "bold" in name and "⟨" not in name), None)
    return scope.opaque(
        plain(product), ReadError("a product of vectors or matrices is not supported", about=about)
    )


def _array_in(scope: Scope, factor: Expr) -> str | None:
    """A vector or a matrix in the factor. A plain function of a vector is taken for a number."""
    if factor.op in (Op.VARIABLE, Op.CALL):
        name = factor.name if factor.op is Op.VARIABLE else factor.function.name
        head = name if name.startswith("⟨") else name.partition("_")[0]
        return name if "bold" in head or _TRANSPOSED.search(head) or _is_array(scope, name) else None
    return next(filter(None, (_array_in(scope, part) for part in factor.args)), None)


def _is_array(scope: Scope, name: str) -> bool:
    shown_so = re.sub("prime$", "", name) in scope.arrays or (name.endswith("__T") and scope.hides())
    return shown_so and name not in scope.declared and name not in scope.premised
