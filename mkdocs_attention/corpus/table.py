"""What every reader gives: named columns of text."""

import json
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time

from mkdocs_attention.corpus.spool import Row, Spool

NewRows = Callable[[], Spool]
TEXT_ROLES = ("title", "text", "text_pair")
"""What a model reads."""
_FURNITURE = re.compile(r"[\W_]*+(?:(?:grand )?(?:total|sum|count)s?:?(?: [\W\d]*)?)?", re.I)


@dataclass
class RawTable:
    columns: list[str]
    new_rows: NewRows = Spool
    unit: str = "row"
    """What `places` count."""
    rows: Spool = field(init=False)
    """Each as long as `columns`; none is blank."""
    places: "array[int]" = field(default_factory=lambda: array("q"))
    """Where each row stands in the file, for messages."""

    def __post_init__(self) -> None:
        self.rows = self.new_rows()

    def cells(self, column: str) -> Iterator[str]:
        return self.rows.column(self.columns.index(column))

    def rewrite(self, columns: list[str], rows: Iterable[Row]) -> None:
        """The new rows may be made from the present ones as they are taken."""
        rewritten = self.new_rows()
        rewritten.extend(rows)
        self.columns, self.rows = columns, rewritten

    def drop(self, numbers: Sequence[int]) -> None:
        """They must be in order."""
        if gone := set(numbers):
            self.rows.drop(numbers)
            self.places = array("q", (own for n, own in enumerate(self.places) if n not in gone))


def is_filled(cell: str) -> bool:
    return bool(cell) and not cell.isspace()


def is_furniture(row: Row) -> bool:
    """Whether it is one of the rules and totals that spreadsheets carry among their rows."""
    return bool(_FURNITURE.fullmatch(" ".join(row)))


def from_records(
    records: Iterable[tuple[int, Mapping[str, object]]], unit: str, new_rows: NewRows
) -> RawTable:
    """A table from placed mappings, which need not all have the same keys."""
    table = RawTable([], new_rows, unit)
    blanks: dict[str, str] = {}

    def rows() -> Iterator[Row]:
        for place, record in records:
            cells = _flattened(record)
            if any(map(str.strip, cells.values())):
                if len(row := blanks | cells) > len(blanks):
                    blanks.update(dict.fromkeys(cells, ""))
                table.places.append(place)
                yield list(row.values())

    table.rows.extend(rows())
    table.columns, table.rows.width = list(blanks), len(blanks)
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
