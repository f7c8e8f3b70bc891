"""How solutions show themselves: as tables in a terminal or a notebook, and sweeps as data frames."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from html import escape
from typing import TYPE_CHECKING

from numeric.inputs import shown

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]

    def rendered(self, digits: int, style: str = "simple") -> str:
        from tabulate import tabulate

        cells = [[shown(cell, digits) for cell in row] for row in self.rows]
        return tabulate(cells, self.columns, tablefmt=style, disable_numparse=True)


class Tabulated(ABC):
    """A solution that prints as tables, at the digits that it was asked for."""

    @property
    @abstractmethod
    def digits(self) -> int: ...

    @abstractmethod
    def tables(self) -> Sequence[Table]: ...

    def __repr__(self) -> str:
        return "\n\n".join(f"{table.title}\n{table.rendered(self.digits)}" for table in self.tables())

    def _repr_html_(self) -> str:
        return "".join(
            f"<p><b>{escape(table.title)}</b></p>{table.rendered(self.digits, 'html')}"
            for table in self.tables()
        )


@dataclass(frozen=True, eq=False)
class Sweep:
    """Arrays of one shape: the broadcast parameters, then the results."""

    def to_frame(self) -> pandas.DataFrame:
        """One row for each point, and one column for each array."""
        import pandas

        return pandas.DataFrame({field.name: getattr(self, field.name).ravel() for field in fields(self)})
