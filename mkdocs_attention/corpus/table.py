"""What every reader gives: named columns of text."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, MutableSequence
from dataclasses import dataclass
from datetime import date, datetime, time

Row = list[str]
NewRows = Callable[[], MutableSequence[Row]]
TEXT_ROLES = ("title", "text", "text_pair")
"""What a model reads."""
_FURNITURE = re.compile(r"[\W_]*+(?:(?:grand )?(?:total|sum|count)s?:?(?: [\W\d]*)?)?", re.I)


@dataclass
class RawTable:
    columns: list[str]
    rows: MutableSequence[Row]
    """Each as long as `columns`; none is blank."""
    places: list[int]
    """Where each row stands in the file, for messages."""
    unit: str = "row"
    """What `places` count."""

    def cells(self, column: str) -> list[str]:
        at = self.columns.index(column)
        return [row[at] for row in self.rows]

    def add_column(self, name: str, cells: Iterable[str]) -> None:
        self.columns.append(name)
        for row, cell in zip(self.rows, cells, strict=True):
            row.append(cell)


def is_filled(cell: str) -> bool:
    return bool(cell) and not cell.isspace()


def is_furniture(row: Row) -> bool:
    """Whether it is one of the rules and totals that spreadsheets carry among their rows."""
    return bool(_FURNITURE.fullmatch(" ".join(row)))


def from_records(
    records: Iterable[tuple[int, Mapping[str, object]]], unit: str, new_rows: NewRows
) -> RawTable:
    """A table from placed mappings, which need not all have the same keys."""
    table = RawTable([], new_rows(), [], unit)
    names: dict[str, None] = {}
    short = 0
    for place, record in records:
        cells = _flattened(record)
        if any(map(is_filled, cells.values())):
            if not cells.keys() <= names.keys():
                names.update(dict.fromkeys(cells))
                short = len(table.rows)
            table.rows.append([cells.get(name, "") for name in names])
            table.places.append(place)
    table.columns = list(names)
    for at in range(short):
        row = table.rows[at]
        table.rows[at] = row + [""] * (len(names) - len(row))
    return table


def _flattened(record: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    cells = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells.update(_flattened(value, f"{prefix}{name}."))
        else:
            cells[prefix + name] = value if isinstance(value, str) else as_text(value)
    return cells


def as_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it; a list as JSON."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case list() | tuple():
            return json.dumps([as_text(item) for item in value], ensure_ascii=False)
        case _:
            return str(value)
