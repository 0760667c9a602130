"""A matrix of attention as cells or as lines. web/links.js draws other heads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from mkdocs_attention.core.results.links import Links, Token
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import LABEL_SIZE, label_margin, name_label
from mkdocs_attention.figures.grid import (
    LEVELS,
    Grid,
    Shades,
    column_scale,
    merged,
    row_scale,
    square,
)
from mkdocs_attention.figures.legends import weight_legend
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Legend, Line, Part, Picture, Stack, Styled, Variants
from mkdocs_attention.figures.scale import Scale
from mkdocs_attention.figures.shapes import FULL, Group, Outline, Rect, Shape
from mkdocs_attention.idioms.inside.link_layout import Layout

FAINTEST_LINE = 0.02
"""As a share of the largest weight. Without a floor, lines fill the gap."""
WIDEST_LABEL = 104
LINE_PITCH, LEAST_SPAN, USUAL_WIDTH = 18, 100, 320
TALLEST = 640


@dataclass(frozen=True)
class LinkMarks:
    layout: Layout
    cells: bytes
    """[row, column] of the matrix on show."""
    scale: Scale
    sink: bool = False
    """Whether the first column is apart from the scale."""
    changes: bool = False
    """Whether the reader can open other heads in its place."""

    @property
    def links(self) -> Links:
        return self.layout.links

    @cached_property
    def data(self) -> dict[str, object]:
        """What the script needs, apart from the weights."""
        data = {
            "rows": [label.text for label in self.links.rows],
            "columns": [label.text for label in self.links.columns],
            "full": self.links.full,
            "levels": LEVELS,
            **self.shading,
            "pitch": self._pitch,
            "span": self._span,
            "tops": self._tops,
            "linePitch": LINE_PITCH,
        }
        more = {"reach": list(self.layout.reach), "sinkLevels": self.sink and self._sink_levels}
        return data | {name: value for name, value in more.items() if value}

    @property
    def shading(self) -> dict[str, object]:
        """The part of `data` that depends on the scale."""
        lines = {"lineLevels": self._line_levels} if self.changes else {}
        return {"cellLevels": self._cell_levels, **lines}

    @property
    def sink_share(self) -> str:
        return numbers.share(self.layout.on_first(self.cells))

    def legend(self) -> Legend:
        title = "Attention on the rest" if self.sink else "Attention"
        return weight_legend(title, self.scale, lambda _, strength: _swatch("mark", strength))

    def floor(self) -> Line:
        least = numbers.weight(FAINTEST_LINE * self.scale.top, 2)
        note = f"Each word at the left attends to those at the right. Lines start from {least}."
        return Line(note, "note")

    def sink_legend(self) -> Part | None:
        if not self.sink:
            return None
        first, full = shorten(self.links.columns[0].text, WIDEST_LABEL, LABEL_SIZE), self.links.full
        shares = (0, 0.5, 1)
        entries = [(_swatch("faint", own), numbers.weight(own * full, 2)) for own in shares]
        whose = "the later rows’" if self.layout.reach else "all the"
        said: list[str | Styled] = [
            f"“{first}” takes ",
            Styled(self.sink_share, "strong"),
            f" of {whose} attention. A first token is often a sink, so it has its own scale.",
        ]
        return Stack([Legend(f"On “{first}”", entries), Line(said, "note")], "sink")

    def matrix(self) -> Part:
        rows = row_scale(list(map(_name, self.links.rows)), self._pitch, WIDEST_LABEL)
        names = list(map(_name, self.links.columns))
        columns = column_scale(names, self._pitch, WIDEST_LABEL, below=True)
        extra = [self._sink_marks("faint", partial(square, self._pitch, self._pitch))] * self.sink
        note = "Each row attends to the columns."
        if hatching := self.layout.hatching(self._pitch):
            extra.append(Outline(hatching, "outline"))
            note += " It cannot see the hatched ones, which come later."
        shades = Shades(self._cell_levels, extra=extra)
        grid = Grid(self._rows, rows, columns, shades, self._summary, pinned=True)
        return Stack([Line(note, "note"), grid], "matrix")

    def node_link(self) -> Part:
        rows, columns, span = self.links.rows, self.links.columns, self._span
        left, right = _margin(rows), _margin(columns)
        starts, ends = (
            [top + at * LINE_PITCH for at in range(len(side))]
            for top, side in zip(self._tops, (rows, columns), strict=True)
        )

        def node(label: Token, at: int, first: bool) -> Shape:
            x, y, width = (-left, starts[at], left) if first else (FULL, ends[at], right)
            name = name_label(0, y + 4, _name(label), "end" * first, WIDEST_LABEL)
            return Group(
                [
                    Rect(x, y - LINE_PITCH / 2, width, LINE_PITCH, "hit", corner=3),
                    replace(name, x=-6) if first else replace(name, x=FULL, dx=6),
                ],
                tip=shorten(label.text, 300, LABEL_SIZE) or " ",
                data={"row" if first else "column": at},
            )

        def line(row: int, column: int) -> str:
            return f"M0 {starts[row]}L{span} {ends[column]}"

        height = max(len(rows), len(columns)) * LINE_PITCH
        links = [
            *[self._sink_marks("unit", line)] * self.sink,
            merged(self._rows, self._line_levels, "link", line),
        ]
        shapes: list[Shape] = [
            Group(links, stretched=(span, height)),
            *(node(label, at, True) for at, label in enumerate(rows)),
            *(node(label, at, False) for at, label in enumerate(columns)),
        ]
        picture = Picture(shapes, height, span, left, right, self._summary)
        fitted = Variants(replace(picture, width=None), picture)
        floor = Stack([self.floor()], "floor") if self.sink else self.floor()
        lines = Stack([fitted], "scroll" if height > TALLEST else "stack")
        return Stack([floor, lines], "node-link")

    def strongest(self, row: int, *, past_sink: bool = False) -> tuple[Token, float]:
        count = len(self.links.columns)
        own = self._rows[row] if past_sink else self.cells[row * count : (row + 1) * count]
        return self.links.columns[own.index(max(own))], self.links.weights[max(own)]

    def _sink_marks(self, paint: str, steps: Callable[[int, int], str]) -> Shape:
        column = [[byte] for byte in self.layout.apart(self.cells)[0]]
        return replace(merged(column, self._sink_levels, paint, steps), role="sink")

    @cached_property
    def _summary(self) -> str:
        if self.changes:
            return "The chosen head"
        pairs = (
            f"{label.text[:40]} to {self.strongest(at, past_sink=True)[0].text[:40]}"
            for at, label in enumerate(self.links.rows[:40])
        )
        return f"Strongest links{', apart from the first column' * self.sink}: {'; '.join(pairs)}"

    @cached_property
    def _rows(self) -> list[bytes]:
        """Without any sink."""
        count = len(self.links.columns)
        cells = self.layout.apart(self.cells)[1] if self.sink else self.cells
        return [cells[start : start + count] for start in range(0, len(cells), count)]

    @cached_property
    def _sink_levels(self) -> list[int]:
        return [round(weight / self.links.full * LEVELS) for weight in self.links.weights]

    @cached_property
    def _cell_levels(self) -> list[int]:
        return [round(self.scale(weight) * LEVELS) for weight in self.links.weights]

    @cached_property
    def _line_levels(self) -> list[int]:
        floor = FAINTEST_LINE * self.scale.top
        pairs = zip(self._cell_levels, self.links.weights, strict=True)
        return [max(level, 1) if weight >= floor > 0 else 0 for level, weight in pairs]

    @property
    def _pitch(self) -> int:
        return 20 if max(len(self.links.rows), len(self.links.columns)) <= 22 else 14

    @property
    def _span(self) -> int:
        return max(USUAL_WIDTH - _margin(self.links.rows) - _margin(self.links.columns), LEAST_SPAN)

    @property
    def _tops(self) -> list[int]:
        """The middle of the first word on each side; the shorter side is centred."""
        counts = len(self.links.rows), len(self.links.columns)
        return [(max(counts) - count + 1) * LINE_PITCH // 2 for count in counts]


def _swatch(paint: str, strength: float) -> Picture:
    return Picture([Rect(0, 0, 22, 14, f"{paint} edged", corner=2, strength=strength)], 14, 22)


def _margin(labels: Sequence[Token]) -> int:
    return label_margin((label.text for label in labels), WIDEST_LABEL)


def _name(token: Token) -> Styled:
    return Styled(token.text, "quiet" if token.special else "")
