"""Giving each row its ID."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus import names
from mkdocs_attention.corpus.placeholders import is_placeholder
from mkdocs_attention.corpus.roles import cannot_tell
from mkdocs_attention.corpus.table import RawTable

REMEDY = "Mend it, or set 'id' to another column, or to 'none' to number the rows."
_FRACTION = re.compile(r"(?<=\d)[.,]0$")  # pandas writes 2.0 once a column has a gap.


class RowIds(NamedTuple):
    ids: list[str]
    column: str | None = None
    fault: str = ""
    """Why a column with a stronger claim gives no IDs."""


def identify_rows(
    table: RawTable, roles: Mapping[str, str], *, seek: bool, must_differ: bool = True
) -> RowIds:
    """By the `id` role or else, if told to seek, the first usual column that tells rows apart.

    One new row can spoil a column, and pages may still cite its IDs. So whatever takes its place
    must not give those IDs to other rows.
    """
    spoiled: list[RowIds] = []
    chosen = RowIds([str(number) for number in range(1, len(table.rows) + 1)])
    columns = [roles["id"]] if "id" in roles else _usual_columns(table, roles) if seek else []
    for column in columns:
        ids = [clean(cell.strip()) for cell in table.cells(column)]
        if not (fault := _fault(table, column, ids)):
            chosen = RowIds(ids, column)
            break
        if "id" in roles or _must_be_sound(names.plain(column), ids):
            if not must_differ:
                return RowIds(ids, column)
            raise AttentionError(f"{fault} {REMEDY}")
        spoiled.append(RowIds(ids, column, fault))
    for other in spoiled:
        if _could_be_confused(other, chosen):
            return RowIds([f"row-{n}" for n in range(1, len(table.rows) + 1)], None, other.fault)
    return chosen._replace(fault=spoiled[0].fault) if spoiled else chosen


def _usual_columns(table: RawTable, roles: Mapping[str, str]) -> Iterator[str]:
    free = [(names.plain(c), c) for c in table.columns if c not in roles.values()]
    for name in (*names.OWN_IDS, *names.BORROWED_IDS, *names.MAKESHIFT_IDS):
        found = [column for spelling, column in free if spelling == name]
        if len(found) > 1:
            raise cannot_tell("id", table.columns, found)
        if found and any(map(str.strip, table.cells(found[0]))):
            yield found[0]


def _must_be_sound(name: str, ids: list[str]) -> bool:
    """A database's IDs may be missing, but where none is, a repeat is a fault."""
    is_complete = name in names.BORROWED_IDS and not any(map(is_placeholder, ids))
    return is_complete or name in names.OWN_IDS


def _could_be_confused(spoiled: RowIds, chosen: RowIds) -> bool:
    cited = [_FRACTION.sub("", id) for id in spoiled.ids]
    if chosen.column is None:
        return not {"0", *chosen.ids}.isdisjoint(cited)
    taken = set(chosen.ids)
    return any(id in taken and id != own for id, own in zip(cited, chosen.ids, strict=True))


def _fault(table: RawTable, column: str, ids: list[str]) -> str:
    places: dict[str, int] = {}
    for id, place in zip(ids, table.places, strict=True):
        if not id:
            return f"{table.unit.capitalize()} {place} has no ID in '{column}'."
        if id in places:
            return (
                f"The ID '{id[:80]}' in '{column}' is repeated: "
                f"{table.unit} {places[id]} and {table.unit} {place}."
            )
        places[id] = place
    return ""
