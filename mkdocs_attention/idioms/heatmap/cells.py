"""The six ways to draw a cell. A page comes with the first; web/heatmap_cells.js draws others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor, log10, sqrt

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.grid import Grid
from mkdocs_attention.figures.legends import weight_legend
from mkdocs_attention.figures.parts import Legend, Picture
from mkdocs_attention.figures.scale import PER_DOCUMENT, Scale, ScaleOptions, scale_up_to
from mkdocs_attention.figures.shapes import Group, Label, Outline, Rect, Shape
from mkdocs_attention.figures.word_marks import sign_paint
from mkdocs_attention.idioms.heatmap.weights import ABSENT, UNREAD, WordWeights

PITCH = 28
SIDE = 26
BAR_WIDTH = 14
ENCODINGS = {
    "luminance": ("tint",),
    "text": ("number",),
    "text-luminance": ("tint", "number"),
    "vertical-bar": ("tall",),
    "horizontal-bar": ("wide",),
    "area": ("square",),
}
"""The layers that each encoding shows."""

_INSET = (SIDE - BAR_WIDTH) / 2
_BOXES: dict[str, Callable[[float], tuple[float, float, float]]] = {
    "tall": lambda strength: (_INSET, BAR_WIDTH, SIDE * strength),
    "wide": lambda strength: (0, SIDE * strength, BAR_WIDTH),
    "square": lambda strength: (0, SIDE * sqrt(strength), SIDE * sqrt(strength)),
}
"""A layer's left edge, width and height."""
_EMPTY = {
    ABSENT: ("absent", "curve faded", (13, 13), "h.1"),
    UNREAD: ("unread", "whisker", (7, 19), "l12-12"),
}
"""For a cell without a weight: its name in the legend, and its stroke's paint, start and steps."""


def _strokes(state: int, corners: Sequence[tuple[int, int]]) -> Outline:
    """Most cells are empty, so all of a kind are one path."""
    _, paint, (left, top), steps = _EMPTY[state]
    return Outline("".join(f"M{x + left} {y + top}{steps}" for x, y in corners), paint)


@dataclass(frozen=True)
class CellPainter:
    scale: Scale
    largest: float
    """The largest weight drawn, which decides how numbers are printed."""

    @property
    def factor(self) -> float:
        """The power of ten that makes the largest number fit a cell with three digits."""
        return 10.0 ** min(2 - floor(log10(self.largest)), 99) if self.largest else 1

    def draw(self, weight: float, encoding: str) -> list[Shape]:
        # Steps of a quarter of a pixel or so keep the shapes few, and the page small.
        strength = round(sqrt(self.scale(weight)) * 200) ** 2 / 40_000
        marks = (self._layer(layer, weight, strength) for layer in ENCODINGS[encoding])
        return [Rect(0, 0, SIDE, SIDE, "tile"), *marks]

    def _layer(self, layer: str, weight: float, strength: float) -> Shape:
        if layer == "tint":
            paint = sign_paint(weight, "wash tint")
            return Rect(0, 0, SIDE, SIDE, paint, strength=strength)
        if layer == "number":
            printed = numbers.score(weight * self.factor, 0)
            return Label(SIDE / 2, 17, printed, "number tiny middle")
        x, width, height = (round(length, 1) for length in _BOXES[layer](strength))
        y = _INSET if layer == "wide" else SIDE - height
        return Rect(x, y, width, height, sign_paint(weight, f"mark {layer}"))


@dataclass(frozen=True)
class WeightCells:
    """The grid's values are a row and a column of `found`."""

    found: WordWeights
    painters: Sequence[CellPainter]
    encoding: str

    def shapes(self, grid: Grid[tuple[int, int]]) -> list[Shape]:
        empty: dict[int, list[tuple[int, int]]] = {state: [] for state in _EMPTY}
        drawn: list[Shape] = []
        for down, places in enumerate(grid.values):
            for across, (row, column) in enumerate(places):
                corner, index = (across * PITCH, down * PITCH), self.found.indices[column][row]
                if index < 0:
                    empty[index].append(corner)
                else:
                    weight = self.found.weights[column][row]
                    drawn.append(Group(self.painters[column].draw(weight, self.encoding), corner))
        return [*(_strokes(*pair) for pair in empty.items() if pair[1]), *drawn]


def painters(found: WordWeights, options: ScaleOptions) -> list[CellPainter]:
    """One for each column."""
    tops = [max(map(abs, column.values()), default=0) for column in found.weights]
    largest = max(tops)
    if options.domain == "auto":
        # Not the column's largest cell, which may be a word that its document passed over.
        tops = [max(map(abs, document.weights)) for document in found.documents]
    elif options.domain != "document":
        tops = [largest] * len(tops)
    return [CellPainter(scale_up_to(top, found.signed, options), largest) for top in tops]


@dataclass(frozen=True)
class CellLegend:
    """One encoding's legend, in a form from which the script can draw it too."""

    title: str
    encoding: str
    painter: CellPainter
    samples: list[tuple[float, str]]

    def part(self, found: WordWeights) -> Legend:
        marks = [(self.painter.draw(weight, self.encoding), name) for weight, name in self.samples]
        marks += [
            ([_strokes(state, [(0, 0)])], name)
            for state, (name, *_) in _EMPTY.items()
            if any(state in column for column in found.indices)
        ]
        return Legend(self.title, [(Picture(own, SIDE, SIDE), name) for own, name in marks])

    def data(self) -> dict[str, object]:
        own = {"title": self.title, "encoding": self.encoding, "samples": self.samples}
        return own | {"top": self.painter.scale.top}


def legend(title: str, painter: CellPainter, options: ScaleOptions, encoding: str) -> CellLegend:
    if "number" in ENCODINGS[encoding] and painter.factor != 1:
        title += f", printed × {painter.factor:g}"
    drawn = encoding.removeprefix("text-")
    show: Callable[[float], str] = numbers.weight
    if options.domain in PER_DOCUMENT and drawn != "text":
        whole = "document" if options.domain == "auto" else "column"
        joint = "," if drawn == encoding else "; shaded"
        title += f"{joint} as a share of the largest in each {whole}"
        painter, show = (
            CellPainter(scale_up_to(1, painter.scale.signed, options), 1),
            numbers.percent,
        )
    worded = weight_legend(title, painter.scale, lambda *_: Picture([], 0), show)
    samples = zip(painter.scale.samples(), (name for _, name in worded.entries), strict=True)
    return CellLegend(worded.title, drawn, painter, list(samples))
