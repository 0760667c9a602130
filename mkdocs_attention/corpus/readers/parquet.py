"""Parquet."""

from pathlib import Path

import pyarrow
from pyarrow import types
from pyarrow.parquet import ParquetFile

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.table import RawTable, as_text, is_filled

BATCH = 2_000


def read(path: Path, hints: Hints) -> RawTable:
    with path.open("rb") as file:
        try:
            return _table(ParquetFile(file), hints)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise AttentionError(f"The file is damaged or is not Parquet ({error}).") from None


def _table(file: ParquetFile, hints: Hints) -> RawTable:
    table = RawTable([], hints.new_rows(), [])
    place = 0
    for batch in file.iter_batches(BATCH, use_threads=False):
        part = pyarrow.Table.from_batches([batch]).flatten()
        table.columns = part.column_names
        for row in zip(*map(_cells, part.columns), strict=True):
            place += 1
            if any(map(is_filled, row)):
                table.rows.append(list(row))
                table.places.append(place)
    return table


def _cells(column: pyarrow.ChunkedArray) -> list[str]:
    if types.is_timestamp(column.type):  # Python's own times have no nanoseconds.
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    return [cell if isinstance(cell, str) else as_text(cell) for cell in column.to_pylist()]
