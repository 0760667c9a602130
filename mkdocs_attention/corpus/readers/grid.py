"""Finding the table in a grid of cells, under whatever was written above it."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from mkdocs_attention.corpus.names import plain
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.table import Row, Table, is_filled
from mkdocs_attention.errors import AttentionError

HEADER_WITHIN = 50
LONGEST_NAME = 200


class Header(NamedTuple):
    known: int
    """How many of its cells are names that we look for."""
    width: int
    at: int


def find_header(rows: Sequence[Row], hints: Hints) -> Header:
    """The first row with the most known names, or else the first of the widest."""
    headers = []
    widest = 0
    for at, row in enumerate(rows):
        names = {plain(cell[:LONGEST_NAME]) for cell in row if is_filled(cell)}
        known = len(names & hints.names)
        # One known word in a row no wider than those above it is more likely a document's cell.
        if len(names) > widest or known > 1 or names in ({"text"}, {"abstract"}):
            headers.append(Header(known, len(names), at))
        widest = max(widest, len(names))
    if any(header.known for header in headers):
        return max(headers, key=lambda header: header.known)
    titled = [header for header in headers if header.width > 1]
    return (titled or headers or [Header(0, 0, 0)])[0]


def from_grid(grid: Iterable[Row], hints: Hints) -> Table:
    filled = ((place, row) for place, row in enumerate(grid, 1) if any(map(is_filled, row)))
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return Table([], [], [])
    at = find_header([row for _, row in top], hints).at
    header = top[at][1]
    width = len(header)
    table = Table(_column_names(header), [], [])
    for place, row in chain(top[at + 1 :], filled):
        if len(row) != width:
            if any(map(is_filled, row[width:])):
                raise AttentionError(
                    f"Row {place} has {len(row)} cells, but the header has {width}: "
                    f"{', '.join(table.columns)[:LONGEST_NAME]}. "
                    "A cell that holds the separator must be in double quotes."
                )
            row = row[:width] + [""] * (width - len(row))
        if row != header:  # Exports that were joined end to end repeat it.
            table.rows.append(row)
            table.places.append(place)
    _drop_margins(table, header)
    return table


def _column_names(header: Row) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        # The mark keeps a repeated name the same to `plain`, so neither column is taken unasked.
        while name in names:
            name += "*"
        names.append(name)
    return names


def _drop_margins(table: Table, header: Row) -> None:
    for at in reversed(range(len(header))):
        if not is_filled(header[at]) and not any(is_filled(row[at]) for row in table.rows):
            for row in (table.columns, *table.rows):
                del row[at]
