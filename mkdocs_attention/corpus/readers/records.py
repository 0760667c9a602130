"""JSON and JSON Lines, whichever the file holds."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.corpus.names import plain
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.decoding import (
    BLOCK,
    decodes,
    find_encoding,
    not_unicode,
    read_blocks,
)
from mkdocs_attention.corpus.table import RawTable, from_records

_VALUE_START = re.compile(r"[^\s\ufeff]")
_OPENING = re.compile(r"[\s\ufeff]*(\[)[ \t\n\r]*")
_AFTER_ITEM = re.compile(r"[ \t\n\r]*([,\]])[ \t\n\r]*")


class _NotOneList(Exception):
    pass


def read(path: Path, hints: Hints) -> RawTable:
    encoding = find_encoding(path, hints.encoding) if hints.encoding else _own_encoding(path)
    try:
        # Whatever else the file is, or is wrong with it, is told from its whole values.
        with suppress(_NotOneList, AttentionError):
            return _table(enumerate(_items(path, encoding), 1), "record", hints)
        values = _values(read_blocks(path, encoding))
        first = list(islice(values, 2))
        if len(first) == 1:
            return _table(enumerate(_unwrapped(first[0][1], hints), 1), "record", hints)
        return _table(chain(first, values), "line", hints)
    except RecursionError:
        raise AttentionError("The JSON is nested too deeply.") from None


def _own_encoding(path: Path) -> str:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    if not decodes(path, encoding):
        try:
            path.read_bytes().decode(encoding)
        except UnicodeDecodeError as error:
            raise not_unicode(1 + error.object.count(b"\n", 0, error.start)) from None
    return encoding


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Where objects are listed by ID, a repeated key would put one record in another's place."""
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value != found[key]:
                raise AttentionError(f"The key '{key[:80]}' is repeated, with another value.")
    return found


# Numbers stay as written, since they may be IDs.
_decode = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=_object
).raw_decode


def _items(path: Path, encoding: str) -> Iterator[Any]:
    """Those of a file that is one list, which is never held whole."""
    with path.open(encoding=encoding) as file:
        text = file.read(BLOCK)
        if not (mark := _OPENING.match(text)):
            raise _NotOneList
        while mark[1] != "]":
            at = mark.end()
            while True:
                with suppress(json.JSONDecodeError):
                    item, end = _decode(text, at)
                    if (mark := _AFTER_ITEM.match(text, end)) is not None:
                        break
                if not (more := file.read(max(BLOCK, len(text) - at))):
                    raise _NotOneList
                text, at = (text[at:] + more).lstrip(" \t\n\r"), 0
            yield item
        if _VALUE_START.search(text[mark.end() :] + file.read()):
            raise _NotOneList


def _values(blocks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    text, line, start, end = "", 1, 0, 0
    while True:
        if not (found := _VALUE_START.search(text, end)):
            if not (block := next(blocks, "")):
                return
            text, line, start, end = block, line + text.count("\n", start), 0, 0
            continue
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _decode(text, start)
        except AttentionError as error:
            raise AttentionError(f"In the value begun on line {line}: {error}") from None
        except json.JSONDecodeError as error:
            # A value of many lines may go on in the next blocks. Doubling keeps the retries few.
            if rest := "".join(islice(blocks, 1 + (len(text) - start) // BLOCK)):
                done = text.rfind("\n", 0, start) + 1
                text, start, end = text[done:] + rest, start - done, start - done
                continue
            broken = line + text.count("\n", start, error.pos)
            begun = f", in the value begun on line {line}" if broken != line else ""
            raise AttentionError(
                f"The JSON is broken at line {broken}, column {error.colno}{begun}: "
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


def _table(values: Iterable[tuple[int, Any]], unit: str, hints: Hints) -> RawTable:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for place, value in values:
            if isinstance(value, dict):
                yield place, value
            elif value is not None:
                raise AttentionError(
                    f'{unit.capitalize()} {place} must be an object such as {{"text": "…"}}.'
                )

    return from_records(records(), unit, hints.new_rows)
