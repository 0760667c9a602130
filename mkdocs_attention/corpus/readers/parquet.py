"""Parquet."""

from pathlib import Path

from pyarrow import ArrowException
from pyarrow.parquet import ParquetFile

from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.table import Table, from_records
from mkdocs_attention.errors import AttentionError

BATCH = 2_000


def read(path: Path, hints: Hints) -> Table:
    with path.open("rb") as file:
        try:
            batches = ParquetFile(file).iter_batches(BATCH, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            return from_records(enumerate(records, 1), "row")
        except (ArrowException, OSError, ValueError, OverflowError) as error:
            raise AttentionError(f"The file is damaged or is not Parquet ({error}).") from None
