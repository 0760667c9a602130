"""The endings of the files that can be read as a corpus."""

from pathlib import Path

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
"""The module in `readers` for each."""
TEXT_ENDINGS = (".txt", ".text", ".md")
"""Those of a folder's documents."""


def reader_name(path: Path) -> str:
    return READERS.get(path.suffix.lower(), "")
