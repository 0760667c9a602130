"""Parquet."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import cast

import pyarrow
from pyarrow import types
from pyarrow.parquet import ParquetFile

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import RawTable, as_text

BATCH = 500
BUFFER = 2**16
"""Without one, a whole group of rows is held, which may be all of them."""
_STRINGS = pyarrow.string(), pyarrow.large_string()


def read(path: Path, hints: Hints) -> RawTable:
    with path.open("rb") as file:
        try:
            return _table(ParquetFile(file, buffer_size=BUFFER, pre_buffer=False), hints)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise AttentionError(f"The file is damaged or is not Parquet ({error}).") from None


def _table(file: ParquetFile, hints: Hints) -> RawTable:
    table = RawTable([], hints.new_rows)

    def batches() -> Iterator[Iterable[Row]]:
        for batch in file.iter_batches(BATCH, use_threads=False):
            part = pyarrow.Table.from_batches([batch]).flatten()
            table.columns = part.column_names
            yield map(list, zip(*map(_cells, part.columns), strict=True))

    def rows() -> Iterator[Row]:
        for place, row in enumerate(chain.from_iterable(batches()), 1):
            if any(map(str.strip, row)):
                table.places.append(place)
                yield row

    table.rows.extend(rows())
    return table


def _cells(column: pyarrow.ChunkedArray) -> list[str]:
    if types.is_timestamp(column.type):  # Python's own times have no nanoseconds.
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    if column.type in _STRINGS and not column.null_count:
        return cast(list[str], column.to_pylist())
    return [cell if isinstance(cell, str) else as_text(cell) for cell in column.to_pylist()]
