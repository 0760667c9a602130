"""`.txt`, the ending that PubMed, reference managers and Excel all give their exports."""

from pathlib import Path

from mkdocs_attention.corpus.readers import Hints, citations, delimited
from mkdocs_attention.corpus.readers.decoding import read_text
from mkdocs_attention.corpus.table import Table


def read(path: Path, hints: Hints) -> Table:
    text = read_text(path)
    if citations.RECORD_START.search(text, 0, delimited.SAMPLE):
        return citations.parse(text)
    return delimited.parse(text, hints)
