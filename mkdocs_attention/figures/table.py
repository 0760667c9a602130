"""The numbers behind a figure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None
ERROR = "standard error"
"""The last column of a table of sampled weights."""


@dataclass(frozen=True)
class Table:
    """A row for each mark, at full precision. None is an empty cell."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def with_column(self, name: str, cells: Iterable[Cell]) -> "Table":
        rows = [(*row, cell) for row, cell in zip(self.rows, cells, strict=True)]
        return Table((*self.columns, name), rows)
