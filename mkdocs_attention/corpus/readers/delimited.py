"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.decoding import read_text
from mkdocs_attention.corpus.readers.grid import HEADER_WITHIN, find_header, from_grid
from mkdocs_attention.corpus.table import Row, Table, is_filled
from mkdocs_attention.errors import AttentionError

LONGEST_CELL = 2**31 - 1
SAMPLE = 20_000
_DECLARED = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def read(path: Path, hints: Hints) -> Table:
    return parse(read_text(path), hints)


def parse(text: str, hints: Hints) -> Table:
    csv.field_size_limit(LONGEST_CELL)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    sample = text.lstrip("\r\n")[:SAMPLE]
    separators = declared[1] if declared else ",;\t|"
    # The separator is the one that makes the best header: texts are too full of commas to count.
    separator, header = max(
        ((separator, _header(sample, separator, hints)) for separator in separators),
        key=lambda choice: choice[1][0],
    )
    names = header[1]
    reader = csv.reader(
        _lines(text),
        delimiter=separator,
        strict=True,
        skipinitialspace=len(names) > 1 and all(name.startswith(" ") for name in names[1:]),
        quoting=csv.QUOTE_NONE if separator == "\t" and _is_unquoted(text) else csv.QUOTE_MINIMAL,
    )
    return from_grid(_located(reader), hints)


def _lines(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time; `str.splitlines` would also split inside a text."""
    end = "\n" if "\n" in text[:SAMPLE].partition("\r")[0] or "\r" not in text[:SAMPLE] else ""
    end = end or ("\n" if "\r\n" in text[:SAMPLE] else "\r")
    start = 0
    while start < len(text):
        stop = text.find(end, start) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _header(sample: str, separator: str, hints: Hints) -> tuple[tuple[int, int], Row]:
    """How good a header this separator makes, and its cells."""
    lines = sample.splitlines()
    filled = (row for row in csv.reader(lines, delimiter=separator) if any(map(is_filled, row)))
    rows = list(islice(filled, HEADER_WITHIN)) or [[]]
    header = find_header(rows, hints)
    return (header.known, header.width if header.known else -header.at), rows[header.at]


def _is_unquoted(text: str) -> bool:
    """Many TSV files have a row to a line and no quoting, so that a text may open with a quote."""
    widths = set()
    stray_quote = False
    for line in _lines(text):
        if line.strip():
            cells = line.rstrip("\r\n").split("\t")
            widths.add(len(cells))
            stray_quote |= any(c.startswith('"') and not _QUOTED.fullmatch(c) for c in cells)
    return stray_quote and len(widths) == 1


def _located(reader: Iterator[Row]) -> Iterator[Row]:
    done = 0
    try:
        for row in reader:
            done += 1
            yield row
    except csv.Error as error:
        raise AttentionError(
            f"Row {done + 1} has a double quote that is not closed, or a stray line break "
            f'({error}). Put such a cell in quotes, and write a quote inside it twice ("").'
        ) from None
