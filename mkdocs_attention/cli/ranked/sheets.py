"""Ranked records as a table: CSV, or a workbook."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs_attention.cli.ranked.records import Ranked
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.render.csv import as_data

Cell = str | float | None

LONGEST_CELL, MOST_ROWS = 32_767, 1_048_575
"""In a workbook."""
_NEGATIVE = re.compile(r"-\d+(?:[.,]\d+)?")
# What XML cannot hold or would change, and what would be taken for its escape.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_csv(ranked: Ranked, path: Path) -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    rows = ([_inert(cell) for cell in row] for row in _table(ranked))
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerow(next(rows))
        # Some programs keep a quoted 007 as text.
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)


def write_workbook(ranked: Ranked, path: Path) -> None:
    """Each cell has a type, so a text needs no mark to stay what it is."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Ranked")
    sheet.freeze_panes = "A2"

    def typed(value: Cell) -> object:
        if not (value and isinstance(value, str)):
            return None if value == "" else value
        if len(value := _UNWRITABLE.sub(lambda c: f"_x{ord(c[0]):04X}_", value)) > LONGEST_CELL:
            raise AttentionError(
                f"A workbook's cell holds {LONGEST_CELL:,} characters, and one here has "
                f"{len(value):,}. Write a .csv file instead."
            )
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    try:
        for row in _table(ranked):
            sheet.append([*map(typed, row)])
    finally:
        book.save(path)  # Else it leaves its own temporary file open.


def _inert(cell: Cell) -> Cell:
    """A negative number is no formula, and other programs read it as it is."""
    return cell if isinstance(cell, str) and _NEGATIVE.fullmatch(cell) else as_data(cell)


def _table(ranked: Ranked) -> Iterator[list[Cell]]:
    export, labels = ranked.export, ranked.info.labels
    title, roles = export.summary.roles.get("title", ""), export.summary.roles
    others = [name for name in export.summary.columns if name not in (roles.get("id"), title)]
    own = ["id", "title", "prediction", *(f"probability.{label}" for label in labels), "split"]
    last = ["remark"] if ranked.tally.unscored or ranked.tally.duplicates else []
    yield [*own, *_renamed(others, [*own, *last]), *last]
    for record in ranked:
        cells = export.cells(record.place)
        yield [
            record.id,
            cells.get(title, ""),
            record.prediction,
            *map(record.probabilities.get, labels),
            record.split,
            *(cells[name] for name in others),
            *("; ".join(record.remarks) for _ in last),
        ]


def _renamed(columns: list[str], own: list[str]) -> Iterator[str]:
    """The file's columns, of which any that has one of our names gives way."""
    ours, taken = {name.casefold() for name in own}, {name.casefold() for name in columns}
    for name in columns:
        if name.casefold() in ours:
            while name.casefold() in taken:
                name = f"file.{name}"
            taken.add(name.casefold())
        yield name
