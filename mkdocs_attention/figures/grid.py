"""A grid: a value for each row and column, two band scales, and a mark for the cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from mkdocs_attention.figures.axes import LABEL_SIZE, WIDEST_LABEL, label_margin, name_label
from mkdocs_attention.figures.measure import most_width
from mkdocs_attention.figures.parts import Composite, Part, Picture, Pinned, Styled
from mkdocs_attention.figures.shapes import Group, Outline, Rect, Shape

LEVELS = 24
"""How many strengths merged marks have."""
Value = TypeVar("Value")
MOST_GROWTH, TALLEST = 1.25, 560
"""A grid with room to spare grows until its names are as large as prose, or it fills a window."""


@dataclass(frozen=True)
class BandScale:
    """The rows or the columns."""

    names: Sequence[Sequence[Shape]]
    """What stands in the margin for each, drawn from the top left of its place there."""
    pitch: float
    margin: float
    cues: Sequence[str] = ()
    """For each row, the word by which prose lights it up."""
    lettering: str = ""
    """A paint that all the names share."""

    @property
    def length(self) -> float:
        return len(self.names) * self.pitch


def row_scale(
    names: Sequence[Styled], pitch: float, widest: float = WIDEST_LABEL, least: float = 0
) -> BandScale:
    margin = max(label_margin((name.text for name in names), widest), least)
    labels = [[name_label(margin - 8, pitch / 2 + 4, name, "end", widest)] for name in names]
    return BandScale(labels, pitch, margin)


def column_scale(
    names: Sequence[Styled], pitch: float, widest: float = WIDEST_LABEL, below: bool = False
) -> BandScale:
    """Names stand upright where one would not fit its column."""
    if all(most_width(name.text[:60], LABEL_SIZE) <= pitch for name in names):
        return BandScale([[name_label(pitch / 2, 14, name, "middle")] for name in names], pitch, 22)
    margin = label_margin((name.text for name in names), widest)
    y, align = (6, "end") if below else (margin - 6, "")
    labels = [[name_label(pitch / 2 + 4, y, name, align, widest, upright=True)] for name in names]
    return BandScale(labels, pitch, margin)


class CellMark(Protocol):
    def shapes(self, grid: "Grid[Any]") -> list[Shape]: ...


@dataclass(frozen=True)
class Cells(Generic[Value]):
    """A group for each row, and in it one for each cell."""

    draw: Callable[[Value], Sequence[Shape]]
    """From the cell's top left."""
    tip: Callable[[Value], str] = lambda _: ""
    chooses: Callable[[Value], tuple[str, int] | None] = lambda _: None
    """The picker, and the option of it, that a click on a cell sets."""
    chosen: Value | None = None

    def shapes(self, grid: "Grid[Value]") -> list[Shape]:
        def cell(column: int, value: Value) -> Group:
            return Group(
                self.draw(value),
                at=(column * grid.columns.pitch, 0),
                tip=self.tip(value),
                chooses=self.chooses(value),
                chosen=value == self.chosen,
            )

        return [
            Group([cell(*pair) for pair in enumerate(values)], at=(0, row * grid.rows.pitch))
            for row, values in enumerate(grid.values)
        ]


@dataclass(frozen=True)
class Shades:
    """For very many cells, each a byte: those of one strength are one path."""

    levels: Sequence[int]
    """The strength of each byte, up to `LEVELS`."""
    extra: Sequence[Shape] = field(default=(), kw_only=True)
    """What stands for the cells that have no shade."""

    def shapes(self, grid: "Grid[int]") -> list[Shape]:
        steps = partial(square, grid.columns.pitch, grid.rows.pitch)
        paths = merged(grid.values, self.levels, "mark", steps)
        return [paths, *self.extra, Rect(0, 0, grid.columns.length, grid.rows.length, "hit edged")]


def square(across: float, down: float, row: int, column: int) -> str:
    """A cell's path data."""
    return f"M{column * across} {row * down}h{across}v{down}h-{across}z"


def merged(
    values: Sequence[Sequence[int]],
    levels: Sequence[int],
    paint: str,
    steps: Callable[[int, int], str],
) -> Group:
    """A path for each strength in use. `steps` draws the mark of a row and a column."""
    paths: list[list[str]] = [[] for _ in range(LEVELS + 1)]
    for row, own in enumerate(values):
        for column, byte in enumerate(own):
            if level := levels[byte]:
                paths[level].append(steps(row, column))
    drawn = [Outline("".join(path), paint, at / LEVELS) for at, path in enumerate(paths) if path]
    return Group(drawn, role="levels")


@dataclass(frozen=True)
class Growing(Pinned):
    """A page with the room draws it larger."""

    growth: float


@dataclass(frozen=True)
class Grid(Composite, Generic[Value]):
    values: Sequence[Sequence[Value]]
    """By row, then column."""
    rows: BandScale
    columns: BandScale
    mark: CellMark
    label: str
    """What a screen reader says."""
    corner: Sequence[Shape] = ()
    """Where the margins meet."""
    pinned: bool = False
    """Whether the columns are named below, and all names stay in view while the cells scroll."""
    grows: bool = True
    """Whether it may be drawn larger than its legend's marks."""

    def laid_out(self) -> Part:
        rows, columns = self.rows, self.columns
        cells = self.mark.shapes(self)
        down = [
            Group(name, (0, at * rows.pitch), data={"word": rows.cues[at]} if rows.cues else {})
            for at, name in enumerate(rows.names)
        ]
        across = [
            Group(name, (at * columns.pitch, 0), lettering=columns.lettering)
            for at, name in enumerate(columns.names)
        ]
        if self.pinned:
            growth = min(TALLEST / (rows.length + columns.margin), MOST_GROWTH)
            return Growing(
                left=Picture(down, rows.length, rows.margin),
                body=Picture(cells, rows.length, columns.length, label=self.label),
                corner=Picture(self.corner, columns.margin, rows.margin),
                bottom=Picture(across, columns.margin, columns.length),
                growth=max(growth, 1) if self.grows else 1,
            )
        left, top = rows.margin, columns.margin
        shapes = [Group(across, (left, 0)), Group(down, (0, top)), Group(cells, (left, top))]
        size = top + rows.length, left + columns.length
        return Picture([*self.corner, *shapes], *size, label=self.label)
