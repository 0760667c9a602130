"""The numbers that a figure shows, as one table. `assets/download.js` writes the same file."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mkdocs_attention.drawing import parts
from mkdocs_attention.drawing.prose import Prose
from mkdocs_attention.fixed.pictures import read_shapes

Record = dict[str, str | float]
_NUMBER = re.compile(r"[−-]?\d[\d,]*(\.\d+)?(e[−+-]?\d+)?")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_STATES = {-1: "absent", -2: "not read"}


def numbers_csv(part: parts.Part | None) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    records = list(_records(part, ""))
    columns = list(dict.fromkeys(name for record in records for name in record))
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(_cell, columns))
    table.writerows([_cell(record.get(name, "")) for name in columns] for record in records)
    return text.getvalue().encode("utf-8-sig", "replace")


def _cell(value: str | float) -> str:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    if not isinstance(value, str):
        return f"{value + 0.0:.10g}"
    return f"'{value}" if _FORMULA.match(value) else value


def _records(part: parts.Part | None, panel: str) -> Iterator[Record]:
    if isinstance(part, parts.Stack) and part.role != "heatmap":
        for child in part.parts:
            if isinstance(child, parts.Line) and child.role == "heading":
                panel = child.runs if isinstance(child.runs, str) else str(child.runs[0])
            yield from _records(child, panel)
    elif rows := list(_rows(part)):
        named: Record = {"panel": panel} if panel else {}
        yield from (named | dict(zip(map(str, rows[0]), row, strict=False)) for row in rows[1:])


def _rows(part: parts.Part | None) -> Iterator[Sequence[str | float]]:
    """Headings, and then values."""
    match part:
        case Prose():
            words, weights = part.explanation.words, part.explanation.weights
            shown = (piece.index for piece in part.pieces if piece.index is not None)
            yield "position", "word", "weight"
            yield from (
                (n, words[at], float(f"{weights[at]:.4g}")) for n, at in enumerate(shown, 1)
            )
        case parts.Table():
            yield part.headings
            yield from ([_text(first), *map(_value, rest)] for first, *rest in part.rows)
        case parts.Stack(data={"grid": dict(grid)}):
            yield from _grid_rows(grid)
        case parts.Pinned():
            yield from _rows(part.body)
        case parts.Picture() if part.numbers:
            yield from part.table
        case parts.Picture():
            shapes = read_shapes(part).iterfind(".//*[@data-tip]")
            yield "mark", "reading"
            for shape in shapes:
                mark, *rest = shape.attrib["data-tip"].split("\n")
                yield mark, "; ".join(rest)


def _grid_rows(grid: Mapping[str, Any]) -> Iterator[Sequence[str | float]]:
    yield "document", "word", "weight", "state"
    for document in grid["documents"]:
        for word, slot in zip(grid["rows"], document["cells"], strict=True):
            weight = document["weights"][slot] if slot >= 0 else ""
            yield document["name"], word, weight, _STATES.get(slot, "read")


def _text(cell: str | parts.Part) -> str:
    """A cell's value comes first, and its interval after it."""
    runs = cell.runs if isinstance(cell, parts.Line) else str(cell)
    first = runs if isinstance(runs, str) else runs[0]
    return (first if isinstance(first, str) else first.text).strip()


def _value(cell: str | parts.Part) -> str | float:
    text = _text(cell)
    return float(text.replace("−", "-").replace(",", "")) if _NUMBER.fullmatch(text) else text
