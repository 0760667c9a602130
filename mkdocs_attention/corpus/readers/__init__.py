"""Files to tables. A format is one module, imported when needed, and one line here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from mkdocs_attention.corpus.table import Table
from mkdocs_attention.errors import AttentionError

READERS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".txt": "plain",
    ".json": "records",
    ".jsonl": "records",
    ".ndjson": "records",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
    ".parquet": "parquet",
    ".ris": "citations",
    ".nbib": "citations",
}


@dataclass(frozen=True)
class Hints:
    names: frozenset[str]
    """Plain names of columns, by which a header is known."""
    sheet: str | None = None


def reader_name(path: Path) -> str:
    return READERS.get(path.suffix.lower(), "")


def read_table(path: Path, hints: Hints) -> Table:
    with naming(path):
        if not (name := reader_name(path)):
            raise AttentionError(f"A corpus file's name must end in one of {', '.join(READERS)}.")
        table: Table = import_module(f"{__name__}.{name}").read(path, hints)
        if not table.rows:
            raise AttentionError("The file holds no documents.")
        return table


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Start the errors raised inside with the file's name."""
    try:
        yield
    except AttentionError as error:
        raise AttentionError(f"{path.name}: {error}", key=error.key) from None
    except OSError as error:
        raise AttentionError(f"Cannot read {path}: {error.strerror or error}.") from None
