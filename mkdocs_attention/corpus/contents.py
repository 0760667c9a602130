"""A corpus read in full and checked: its rows by ID, and a summary of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, count
from operator import not_
from typing import Protocol

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus.folder import read_folder
from mkdocs_attention.corpus.labels import labels_of, name_labels
from mkdocs_attention.corpus.names import USUAL, plain
from mkdocs_attention.corpus.notes import unpack_notes
from mkdocs_attention.corpus.options import Options
from mkdocs_attention.corpus.readers import Hints, naming, read_table
from mkdocs_attention.corpus.roles import assign_roles
from mkdocs_attention.corpus.row_ids import RowIds, identify_rows
from mkdocs_attention.corpus.spool import Row, Spool
from mkdocs_attention.corpus.stamps import stamp
from mkdocs_attention.corpus.table import NewRows, RawTable, is_filled, is_furniture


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
    id_fault: str
    """Why a column with a usual name for IDs was passed over."""


class Rows(Protocol):
    summary: Summary

    def find(self, id: str) -> Row | None: ...

    def ids(self) -> Iterable[str]: ...

    def items(self) -> Iterator[tuple[str, Row]]: ...


@dataclass
class Contents:
    summary: Summary
    row_ids: RowIds

    def find(self, id: str) -> Row | None:
        number = self.row_ids.find(clean(id))
        return None if number is None else self.row_ids.rows[number]

    def ids(self) -> Iterable[str]:
        return iter(self.row_ids)

    def items(self) -> Iterator[tuple[str, Row]]:
        return zip(self.row_ids, self.row_ids.rows, strict=True)


def read_source(
    options: Options, new_rows: NewRows
) -> tuple[RawTable, dict[str, str], dict[str, str]]:
    """Its table, the roles to ask of that, and its files' stamps."""
    path = options.path
    stamps = {str(path): stamp(path)}
    named = {plain(name): role for role, name in options.roles.items() if name}
    hints = Hints(USUAL | named, frozenset(named), options.sheet, options.encoding, new_rows)
    if path.is_dir():
        return *read_folder(options, hints, stamps), stamps
    return read_table(path, hints), options.roles, stamps


def read_contents(options: Options, new_rows: NewRows = Spool) -> Contents:
    path, is_folder = options.path, options.path.is_dir()
    table, asked, stamps = read_source(options, new_rows)
    with naming(path):
        asked = unpack_notes(table, asked)
        roles, ties = assign_roles(table, asked, has_text=is_folder)
        if not is_folder:
            drop_furniture(table, roles)
        ids = identify_rows(table, roles, seek="id" not in asked)
        if ids.at is not None:
            roles["id"] = table.columns[ids.at]
        column, size = roles.get("label", ""), len(table.rows)
        cells = Counter(table.cells(column)) if column else Counter({"": size})
        labels = name_labels(cells, column, options.label_map)
    unlabelled = sum(times for cell, times in cells.items() if not labels_of(cell, labels))
    summary = Summary(stamps, table.columns, roles, ties, labels, size, unlabelled, ids.fault)
    return Contents(summary, ids)


def drop_furniture(table: RawTable, roles: dict[str, str]) -> None:
    read = [table.columns.index(roles[role]) for role in ("text", "title") if role in roles]
    # The last is the title if there is one, which is the quicker to unpack.
    cells = map(str.strip, table.rows.column(read[-1]))
    blank = compress(count(), map(not_, cells))
    textless = [n for n in blank if not is_filled(table.rows[n][read[0]])]
    if len(textless) == len(table.rows):
        raise AttentionError(f"The column '{table.columns[read[0]]}' is empty in every row.")
    # Where titles come first, the word "Total" stands in their column.
    last = {len(table.rows) - 1} if roles.get("title") == table.columns[0] else set()
    table.drop([n for n in sorted({*textless, *last}) if is_furniture(table.rows[n])])
