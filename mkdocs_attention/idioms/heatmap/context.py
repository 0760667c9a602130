"""The bar chart of a word among its neighbours. web/context.js draws it for other cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import floor, log10
from statistics import fmean

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import LABEL_SIZE, Axis, Bands
from mkdocs_attention.figures.marks import Bar, Datum, Note, Rule
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Line, Picture, Row, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.shapes import Rect
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.word_marks import sign_paint
from mkdocs_attention.idioms.heatmap.weights import WordWeights

REACH = 5
LABEL_WIDTH = 112
LABEL = f"The word's weight, with the {REACH} words before and after it"
PITCH, LEFT, RIGHT = 16, LABEL_WIDTH + 8, 70


@dataclass(frozen=True)
class Excerpts:
    """The words of a document that some chart can show. No other word is published."""

    words: list[str]
    weights: list[float]
    """A cell's is whole, for the reader's table. Any other is only printed, so it is rounded."""
    cells: list[int]
    """For each row, its word's place here; or, below zero, why it has none."""

    @classmethod
    def around(cls, document: Explanation, cells: Iterable[int]) -> "Excerpts":
        """`cells` are places in the whole document."""
        cells, words, weights = list(cells), document.words, document.weights
        centres = {index for index in cells if index >= 0}
        near = {centre + step for centre in centres for step in range(-REACH, REACH + 1)}
        kept = {index: at for at, index in enumerate(sorted(near & set(range(len(words)))))}
        # A chart prints three digits of its largest weight, which is at least its cell's.
        least = min((abs(weights[at]) for at in centres), default=0)
        places = 2 - floor(log10(least)) if least else 12
        return cls(
            [shorten(words[index], LABEL_WIDTH, LABEL_SIZE) for index in kept],
            [weights[at] if at in centres else round(weights[at], places) for at in kept],
            [kept.get(index, index) for index in cells],
        )


def charts(found: WordWeights, excerpts: Sequence[Excerpts]) -> Stack | None:
    """The first starts on a cell, so that the figure shows one without a script: in the first row
    that has any, the one that most outweighs the rest of its document."""
    means = [fmean(map(abs, document.weights)) or 1 for document in found.documents]
    weighted = [
        (-row, abs(weight) / means[column], column, row)
        for column, weights in enumerate(found.weights)
        for row, weight in weights.items()
    ]
    if not weighted:
        return None
    *_, column, row = max(weighted)
    parts = [Line(found.heading(column), "heading"), _plot(excerpts[column], row, found.signed)]
    current = Stack(parts, "context", {"role": "current"})
    room = Picture([Rect(0, 0, 0, 0, "hit")], (2 * REACH + 1) * PITCH, None, LEFT, RIGHT, LABEL)
    pinned = Stack([parts[0], room], "context", {"role": "pinned"})
    hint = "Point at a cell to see the word in context. Click it to pin it and compare on one axis."
    return Row([current, Stack([pinned, Line(hint, "readout")], "pin", page_only=True)])


def _plot(excerpts: Excerpts, row: int, signed: bool) -> Plot:
    centre, words, weights = excerpts.cells[row], excerpts.words, excerpts.weights
    rows = [
        (words[at], weights[at], at == centre) if 0 <= at < len(words) else ("", 0, False)
        for at in range(centre - REACH, centre + REACH + 1)
    ]
    reach = max(abs(weight) for _, weight, _ in rows) or 1
    show = numbers.column(weight for _, weight, _ in rows)

    def tone(datum: Datum) -> str:
        return "small strong" if datum["centre"] else "small quiet"

    def paint(datum: Datum) -> str:
        return sign_paint(datum["weight"], "mark") + ("" if datum["centre"] else " faded")

    def printed(datum: Datum) -> str:
        return show(datum["weight"]) if datum["word"] else ""

    return Plot(
        Table(("word", "weight", "centre"), rows),
        Axis(-reach if signed else 0, reach),
        Bands("word", PITCH, PITCH / 2, LEFT),
        [Bar((0, "weight"), paint=paint, thickness=10), Note(printed, paint=tone)],
        LABEL,
        guides=[Rule((0, 0), reach=len(rows) * PITCH / 2)],
        emphasis=tone,
        right=RIGHT,
    )
