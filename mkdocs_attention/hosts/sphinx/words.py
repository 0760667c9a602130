"""A figure in words, for text and manual pages. It says no more than the drawn figure shows."""

from collections.abc import Iterator, Sequence

from docutils import nodes

from mkdocs_attention.blocks.drawing import Drawing
from mkdocs_attention.drawing import numbers
from mkdocs_attention.drawing.legends import quantity
from mkdocs_attention.drawing.parts import Disclosure, Legend, Line, Part, Picture, Table
from mkdocs_attention.drawing.prose import Prose

RANKED = 10


def in_words(drawing: Drawing) -> list[nodes.paragraph]:
    said: list[str] = []
    for line in _lines(drawing.part):
        # A manual page would take a control character for a command.
        line = " ".join("".join(c if c >= " " else " " for c in line).split())
        if line and [line] != said[-1:]:
            said.append(line)
    return [nodes.paragraph("", line) for line in said]


def _lines(part: object) -> Iterator[str]:
    if isinstance(part, Line):
        runs = [part.runs] if isinstance(part.runs, str) else part.runs
        if part.role != "readout":
            yield "".join(run if isinstance(run, str) else run.text for run in runs)
    elif isinstance(part, Prose):
        yield _ranking(part)
    elif isinstance(part, Picture):
        yield part.label
    elif isinstance(part, Table):
        for first, *cells in ([_cell(cell) for cell in row] for row in part.rows):
            named = (f"{h} {cell}" for h, cell in zip(part.headings[1:], cells, strict=False))
            yield f"{first}: {', '.join(named)}"
    elif isinstance(part, Part) and not isinstance(part, Disclosure | Legend):
        yield from _lines(list(vars(part).values()))
    elif isinstance(part, Sequence) and not isinstance(part, str):
        for item in part:
            yield from _lines(item)


def _cell(cell: str | Part) -> str:
    return cell if isinstance(cell, str) else " ".join(_lines(cell))


def _ranking(prose: Prose) -> str:
    found, words = prose.explanation, prose.explanation.words
    shown = {piece.index for piece in prose.pieces}
    heaviest = [index for index in found.order if index in shown][:RANKED]
    ranked = ", ".join(f"{words[at]} {numbers.weight(found.weights[at])}" for at in heaviest)
    return f"{quantity(found, found.target)}: {ranked}"
