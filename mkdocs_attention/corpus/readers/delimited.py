"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.decoding import find_encoding
from mkdocs_attention.corpus.readers.grid import from_grid
from mkdocs_attention.corpus.readers.header import HEADER_WITHIN, find_header
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import RawTable, is_filled

LONGEST_CELL = 2**31 - 1
SAMPLE = 20_000
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def read(path: Path, hints: Hints) -> RawTable:
    csv.field_size_limit(LONGEST_CELL)
    encoding = find_encoding(path, hints.encoding)
    with path.open(encoding=encoding, newline="") as file:
        sample = file.read(SAMPLE)
        declared = _DECLARED.match(sample)
        # The separator is the one that makes the best header: texts are full of commas.
        _, header, separator = max(
            (
                _try_separator(sample, mark, hints)
                for mark in (declared[1] if declared else ",;\t|")
            ),
            key=lambda tried: tried[0],
        )
        unquoted = separator == "\t" and _is_unquoted(path, encoding)
        file.seek(0)
        reader = csv.reader(
            islice(file, 1 if declared else 0, None),
            delimiter=separator,
            strict=True,
            skipinitialspace=len(header) > 1 and all(name.startswith(" ") for name in header[1:]),
            quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        )
        return from_grid(_located(reader), hints)


def _try_separator(sample: str, separator: str, hints: Hints) -> tuple[tuple[int, ...], Row, str]:
    """How good a header this separator makes, and that header."""
    reader = csv.reader(sample.splitlines(), delimiter=separator)
    filled = (row for row in reader if any(map(is_filled, row)))
    rows = list(islice(filled, HEADER_WITHIN)) or [[]]
    header = find_header(rows, hints)
    width = len(header.names)
    return (header.asked, header.known, width > 1, -header.at, width), rows[header.at], separator


def _is_unquoted(path: Path, encoding: str) -> bool:
    """Many TSV files have a row to a line and no quoting, so that a text may open with a quote."""
    width, stray_quote = 0, False
    with path.open(encoding=encoding) as lines:
        for line in lines:
            tabs = line.count("\t")
            if line.isspace() or not (width := width or tabs):
                continue
            if tabs != width:
                return False
            if not stray_quote and '"' in line:
                cells = line.rstrip("\n").split("\t")
                stray_quote = any(c.startswith('"') and not _QUOTED.fullmatch(c) for c in cells)
    return stray_quote


def _located(reader: Iterator[Row]) -> Iterator[Row]:
    done = 0
    try:
        for row in reader:
            done += 1
            yield row
    except csv.Error as error:
        raise AttentionError(
            f"Row {done + 1} has a double quote that is not closed at the end of its cell "
            f"({error}). Unless the file is cut short, put the whole cell in quotes, and write a "
            'quote inside it twice ("").'
        ) from None
