"""From a grid of cells to a table whose rows are whole."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, islice

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.names import plain
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.header import HEADER_WITHIN, LONGEST_NAME, find_header, reach
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import TEXT_ROLES, RawTable, is_filled, is_furniture


def from_grid(grid: Iterable[Row], hints: Hints) -> RawTable:
    filled = ((place, row) for place, row in enumerate(grid, 1) if any(map(str.strip, row)))
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return RawTable([])
    at = find_header([row for _, row in top], hints).at
    header = top[at][1]
    width, named = len(header), reach(header)
    table = RawTable(_column_names(header), hints.new_rows)
    short: dict[int, int] = {}

    def rows() -> Iterator[Row]:
        for place, row in chain(top[at + 1 :], filled):
            if len(row) != width:
                if any(map(is_filled, row[width:])):
                    raise AttentionError(
                        f"Row {place} has {len(row)} cells, but the header has {width}: "
                        f"{', '.join(table.columns)[:LONGEST_NAME]}. "
                        "A cell that holds the separator must be in double quotes."
                    )
                if len(row) < named:
                    if is_furniture(row):
                        continue
                    short[len(table.places)] = len(row)
                row = row[:width] + [""] * (width - len(row))
            if row != header:  # Exports that were joined end to end repeat it.
                table.places.append(place)
                yield row

    table.rows.extend(rows())
    _check_short_rows(table, short, named, hints)
    _drop_margins(table, header)
    return table


def _check_short_rows(table: RawTable, short: dict[int, int], width: int, hints: Hints) -> None:
    """Some programs leave off a row's last empty cells. Refuse a row that may be a fragment."""
    roles = [hints.names.get(plain(name)) for name in table.columns]
    texts = max((at for at, role in enumerate(roles, 1) if role in TEXT_ROLES), default=1)
    for at, length in short.items():
        is_half = length + short.get(at + 1, 0) - 1 == width
        is_cut = at == len(table.rows) - 1 and len(short) == 1
        may_go_on = length > 1 and roles[0] == "id"
        if is_cut or ((length <= texts or is_half) and not (may_go_on and _has_ended(table, at))):
            raise AttentionError(
                f"Row {table.places[at]} has {length} of the header's {width} cells. Either the "
                "file is cut short, or a cell with a line break is not in double quotes. "
                "If the row is whole, add a separator for each empty cell."
            )


def _has_ended(table: RawTable, at: int) -> bool:
    """A row has ended where the next line starts with an ID of the same shape."""
    if at + 1 == len(table.rows):
        return False
    own, following = (re.sub(r"\d+", "0", table.rows[number][0]) for number in (at, at + 1))
    return own == following and "0" in own


def _column_names(header: Row) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        # The mark keeps a repeated name the same to `plain`, so neither column is taken unasked.
        while name in names:
            name += "*"
        names.append(name)
    return names


def _drop_margins(table: RawTable, header: Row) -> None:
    kept = list(map(is_filled, header))
    for row in table.rows:
        if all(kept):
            return
        kept = [is_kept or is_filled(cell) for is_kept, cell in zip(kept, row, strict=True)]
    if not all(kept):
        rows = (list(compress(row, kept)) for row in table.rows)
        table.rewrite(list(compress(table.columns, kept)), rows)
