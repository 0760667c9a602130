"""Giving each row its ID."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus import names
from mkdocs_attention.corpus.lookup import Lookup
from mkdocs_attention.corpus.placeholders import is_placeholder
from mkdocs_attention.corpus.roles import cannot_tell
from mkdocs_attention.corpus.spool import Spool
from mkdocs_attention.corpus.table import RawTable

REMEDY = "Mend it, or set 'id' to another column, or to 'none' to number the rows."
_FRACTION = re.compile(r"(?<=\d)[.,]0$")  # pandas writes 2.0 once a column has a gap.
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


@dataclass(frozen=True)
class RowIds:
    """The cells of a column, or else the rows' numbers from 1, after a prefix."""

    rows: Spool
    lookup: Lookup
    at: int | None = None
    prefix: str = ""
    fault: str = ""
    """Why a column with a stronger claim gives no IDs."""

    def __iter__(self) -> Iterator[str]:
        if self.at is None:
            return map(self.__getitem__, range(len(self.rows)))
        return map(clean, map(str.strip, self.rows.column(self.at)))

    def __getitem__(self, number: int) -> str:
        if self.at is None:
            return f"{self.prefix}{number + 1}"
        return clean(self.rows[number][self.at].strip())

    def find(self, id: str) -> int | None:
        """The number of its row, from 0."""
        if self.at is not None:
            for number in self.lookup.candidates(id):
                if self[number] == id:
                    return number
        elif id.startswith(self.prefix) and (found := _NUMBER.fullmatch(id, len(self.prefix))):
            return int(found[0]) - 1 if int(found[0]) <= len(self.rows) else None
        return None


def identify_rows(
    table: RawTable, roles: Mapping[str, str], *, seek: bool, must_differ: bool = True
) -> RowIds:
    """By the `id` role or else, if told to seek, the first usual column that tells rows apart.

    One new row can spoil a column, and pages may still cite its IDs. So whatever takes its place
    must not give those IDs to other rows.
    """
    spoiled: list[RowIds] = []
    chosen = numbered = RowIds(table.rows, Lookup(()))
    columns = [roles["id"]] if "id" in roles else _usual_columns(table, roles) if seek else []
    for column in columns:
        ids = replace(numbered, at=table.columns.index(column))
        ids = replace(ids, lookup=Lookup.of(takewhile(bool, ids)))
        if not (fault := _fault(table, column, ids)):
            chosen = ids
            break
        if "id" in roles or _must_be_sound(names.plain(column), ids):
            if not must_differ:
                return ids
            raise AttentionError(f"{fault} {REMEDY}")
        spoiled.append(replace(ids, fault=fault))
    for other in spoiled:
        if _could_be_confused(other, chosen):
            return replace(numbered, prefix="row-", fault=other.fault)
    return replace(chosen, fault=spoiled[0].fault) if spoiled else chosen


def _usual_columns(table: RawTable, roles: Mapping[str, str]) -> Iterator[str]:
    free = [(names.plain(c), c) for c in table.columns if c not in roles.values()]
    for name in (*names.OWN_IDS, *names.BORROWED_IDS, *names.MAKESHIFT_IDS):
        found = [column for spelling, column in free if spelling == name]
        if len(found) > 1:
            raise cannot_tell("id", table.columns, found)
        if found and any(map(str.strip, table.cells(found[0]))):
            yield found[0]


def _must_be_sound(name: str, ids: RowIds) -> bool:
    """A database's IDs may be missing, but where none is, a repeat is a fault."""
    is_complete = name in names.BORROWED_IDS and not any(map(is_placeholder, ids))
    return is_complete or name in names.OWN_IDS


def _could_be_confused(spoiled: RowIds, chosen: RowIds) -> bool:
    cited = (_FRACTION.sub("", id) if id.endswith("0") else id for id in spoiled)
    if chosen.at is None:
        return any(id == "0" or chosen.find(id) is not None for id in filter(str.isdigit, cited))
    return any(chosen.find(id) not in (None, number) for number, id in enumerate(cited))


def _fault(table: RawTable, column: str, ids: RowIds) -> str:
    """The first in the file. The lookup ends before the first row without an ID."""
    places: dict[str, int] = {}
    for number in ids.lookup.suspects():
        id, place = ids[number], table.places[number]
        if id in places:
            return (
                f"The ID '{id[:80]}' in '{column}' is repeated: "
                f"{table.unit} {places[id]} and {table.unit} {place}."
            )
        places[id] = place
    if (named := len(ids.lookup.keys)) < len(table.rows):
        return f"{table.unit.capitalize()} {table.places[named]} has no ID in '{column}'."
    return ""
