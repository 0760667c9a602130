"""`.txt`, the ending that PubMed, reference managers and Excel all give their exports."""

from pathlib import Path

from mkdocs_attention.corpus.readers import Hints, citations, delimited
from mkdocs_attention.corpus.readers.decoding import open_text
from mkdocs_attention.corpus.table import RawTable


def read(path: Path, hints: Hints) -> RawTable:
    reader = citations if is_tagged(path, hints.encoding) else delimited
    table: RawTable = reader.read(path, hints)
    return table


def is_tagged(path: Path, encoding: str | None) -> bool:
    with open_text(path, encoding) as file:
        return bool(citations.record_starts(file.read(delimited.SAMPLE)))
