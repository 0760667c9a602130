"""A figure's table: the rows of all its panels, each with the keys of the facets around it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import chain

from mkdocs_attention.figures.parts import Data, Disclosure, Facet, Part, children
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.table import Cell

Keys = Mapping[str, Cell]
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def figure_csv(part: Part) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    found = ((keys, holder.table) for keys, holder in table_holders(part, {}))
    tables = [(keys, table) for keys, table in found if table.rows]
    names = [*(keys for keys, _ in tables), *(table.columns for _, table in tables)]
    columns = list(dict.fromkeys(chain.from_iterable(names)))
    text = io.TextIOWrapper(content := io.BytesIO(), "utf-8-sig", "replace", newline="")
    writer = csv.writer(text)
    writer.writerow(map(as_data, columns))
    for keys, table in tables:
        around = [as_data(keys.get(name)) for name in columns]
        places = list(map(columns.index, table.columns))
        for row in table.rows:
            for place, value in zip(places, row, strict=True):
                around[place] = as_data(value)
            writer.writerow(around)
    text.flush()
    return content.getvalue()


def as_data(value: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def table_holders(part: Part, keys: Keys) -> Iterator[tuple[Keys, Data | Prose]]:
    if isinstance(part, Data | Prose):
        yield keys, part
    elif not isinstance(part, Disclosure):
        within = {**keys, **part.keys} if isinstance(part, Facet) else keys
        yield from (found for child in children(part) for found in table_holders(child, within))
