"""A corpus read in full and checked: its rows by ID, and a summary of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from mkdocs_attention.corpus.folder import read_folder
from mkdocs_attention.corpus.labels import labels_of, name_labels
from mkdocs_attention.corpus.names import USUAL, plain
from mkdocs_attention.corpus.options import Options
from mkdocs_attention.corpus.rayyan import unpack_notes
from mkdocs_attention.corpus.readers import Hints, naming, read_table
from mkdocs_attention.corpus.roles import assign_roles, find_id_column
from mkdocs_attention.corpus.stamps import stamp
from mkdocs_attention.corpus.table import Row, Table, is_filled
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.text.passage import clean

_FURNITURE = re.compile(r"[\W_]*+(?:(?:grand )?(?:total|sum|count)s?:?(?: [\W\d]*)?)?", re.I)


@dataclass(frozen=True)
class Summary:
    """All that is known of a corpus without its rows. Plain JSON values."""

    stamps: dict[str, str]
    """The state of each file before it was read, by path."""
    columns: list[str]
    roles: dict[str, str]
    ties: dict[str, list[str]]
    labels: dict[str, str]
    """The final name of each folded label."""
    size: int
    unlabelled: int


class Rows(Protocol):
    summary: Summary

    def find(self, id: str) -> Row | None: ...

    def ids(self) -> Iterable[str]: ...

    def items(self) -> Iterator[tuple[str, Row]]: ...


@dataclass
class Contents:
    summary: Summary
    rows: dict[str, Row]

    def find(self, id: str) -> Row | None:
        return self.rows.get(id)

    def ids(self) -> Iterable[str]:
        return self.rows

    def items(self) -> Iterator[tuple[str, Row]]:
        return iter(self.rows.items())


def read_contents(options: Options) -> Contents:
    path = options.path
    stamps = {str(path): stamp(path)}
    hints = Hints(USUAL | {plain(name) for name in options.roles.values() if name}, options.sheet)
    asked = options.roles
    if is_folder := path.is_dir():
        table, asked = read_folder(options, hints, stamps)
    else:
        table = read_table(path, hints)
    with naming(path):
        asked = unpack_notes(table, asked)
        roles, ties = assign_roles(table, asked, has_text=is_folder)
        if not is_folder:
            _drop_furniture(table, roles)
        if "id" not in asked and (id_column := find_id_column(table, roles)):
            roles["id"] = id_column
        rows = _by_id(table, roles.get("id"))
        column = roles.get("label", "")
        cells = Counter(table.cells(column) if column else [""] * len(rows))
        labels = name_labels(cells, column, options.label_map)
    unlabelled = sum(count for cell, count in cells.items() if not labels_of(cell, labels))
    summary = Summary(stamps, table.columns, roles, ties, labels, len(rows), unlabelled)
    return Contents(summary, rows)


def _drop_furniture(table: Table, roles: dict[str, str]) -> None:
    """Leave out the rules and totals that spreadsheets carry among their rows."""
    read = [table.columns.index(roles[role]) for role in ("text", "title") if role in roles]
    textless = [n for n, row in enumerate(table.rows) if not any(is_filled(row[at]) for at in read)]
    if len(textless) == len(table.rows):
        raise AttentionError(f"The column '{table.columns[read[0]]}' is empty in every row.")
    # Where titles come first, the word "Total" stands in their column.
    last = {len(table.rows) - 1} if roles.get("title") == table.columns[0] else set()
    for at in sorted({*textless, *last}, reverse=True):
        if _FURNITURE.fullmatch(" ".join(table.rows[at])):
            del table.rows[at], table.places[at]


def _by_id(table: Table, column: str | None) -> dict[str, Row]:
    if column is None:
        return {str(number): row for number, row in enumerate(table.rows, 1)}
    ids = [clean(cell.strip()) for cell in table.cells(column)]
    rows = dict(zip(ids, table.rows, strict=True))
    if len(rows) == len(ids) and "" not in rows:
        return rows
    remedy = "Mend it, or set 'id' to another column, or to 'none' to number the rows."
    places: dict[str, int] = {}
    for id, place in zip(ids, table.places, strict=True):
        if not id:
            fault = f"{table.unit.capitalize()} {place} has no ID in '{column}'."
            break
        if id in places:
            fault = (
                f"The ID '{id[:80]}' in '{column}' is repeated: "
                f"{table.unit} {places[id]} and {table.unit} {place}."
            )
            break
        places[id] = place
    raise AttentionError(f"{fault} {remedy}")
