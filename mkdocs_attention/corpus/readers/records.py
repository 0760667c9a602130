"""JSON and JSON Lines, whichever the file holds."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mkdocs_attention.corpus.names import plain
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.table import Table, from_records
from mkdocs_attention.errors import AttentionError, listing

# Numbers stay as written, since they may be IDs.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_VALUE_START = re.compile(r"[^\s\ufeff]")


def read(path: Path, hints: Hints) -> Table:
    try:
        values = _values(_decoded(path.read_bytes()))
        first = list(islice(values, 2))
        if len(first) == 1:
            return _table(enumerate(_unwrapped(first[0][1], hints), 1), "record")
        return _table(chain(first, values), "line")
    except UnicodeDecodeError as error:
        line = 1 + error.object.count(b"\n", 0, error.start)
        raise AttentionError(f"Line {line} is not UTF-8, as JSON must be. Save it so.") from None
    except RecursionError:
        raise AttentionError("The JSON is nested too deeply.") from None


def _decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content))


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    line, start, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            begun = f", in the value begun on line {line}" if error.lineno != line else ""
            raise AttentionError(
                f"The JSON is broken at line {error.lineno}, column {error.colno}{begun}: "
                f"{error.msg.removesuffix(' at').removesuffix(' starting')}."
            ) from None
        yield line, value


def _unwrapped(value: Any, hints: Hints) -> list[Any]:
    """The records of a file that is one value."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = [name for name, item in value.items() if _is_records(item)]
    known = [item for name, item in value.items() if plain(name) in hints.names]
    if lists and not any(plain(name) in ("text", "abstract") for name in value):
        if len(lists) > 1:
            raise AttentionError(f"There are several lists of records: {listing(lists)}. Keep one.")
        return list(value[lists[0]])
    if value and all(isinstance(item, dict) for item in value.values()):
        if not known:
            return [{"key": key} | record for key, record in value.items()]
        keys = dict.fromkeys(chain.from_iterable(value.values()))  # As pandas writes by default.
        return [{name: column.get(key) for name, column in value.items()} for key in keys]
    if value and all(isinstance(item, list) for item in value.values()):
        if len(set(map(len, value.values()))) > 1:
            raise AttentionError(f"The columns {listing(value)} differ in length.")
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return [value]


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _table(values: Iterable[tuple[int, Any]], unit: str) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for place, value in values:
            if isinstance(value, dict):
                yield place, value
            elif value is not None:
                raise AttentionError(
                    f'{unit.capitalize()} {place} must be an object such as {{"text": "…"}}.'
                )

    return from_records(records(), unit)
