"""A chart: a table, two scales and some marks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from mkdocs_attention.figures.axes import Axis, Bands, label_margin, name_label
from mkdocs_attention.figures.marks import Datum, Mark, Note, Place, Wording, worded
from mkdocs_attention.figures.measure import most_width
from mkdocs_attention.figures.parts import Composite, Data, Part, Picture, Styled
from mkdocs_attention.figures.shapes import FULL, Group, Label, Rect, Segment, Shape, Share
from mkdocs_attention.figures.table import Table

TICK_ROOM, TITLE_ROOM = 22, 17
AXIS_MARGIN, TICK_SIZE = 40, 11


@dataclass(frozen=True)
class Plot(Composite):
    table: Table
    x: Axis
    y: Axis | Bands
    marks: Sequence[Mark]
    """Drawn for each row."""
    label: str
    """What a screen reader says."""
    guides: Sequence[Mark] = ()
    """Drawn once, over the rest."""
    height: float = 170
    """Between the ends of a `y` axis."""
    tip: Wording = ""
    emphasis: Wording = ""
    """The paint of a band's name."""
    chooses: Callable[[Datum], tuple[str, int]] | None = None
    """The picker, and the option of it, that a click on a row sets."""
    chosen: int = 0
    """That picker's first choice."""
    cued: bool = False
    """Whether the bands are named by words that prose may light up."""
    right: int | None = None
    """The room at the right, where the script will write other notes."""

    def laid_out(self) -> Part:
        shapes = [*self._across(), *self._down()]
        for place in self._places():
            shapes += self._row(place)
        whole = self._whole
        for guide in self.guides:
            shapes += guide.shapes(whole, worded(guide.paint, {}))
        picture = Picture(shapes, self._height, None, self._left, self._right, self.label)
        return Data(self.table, picture)

    @property
    def _height(self) -> float:
        below = (TICK_ROOM if self.x.labelled else 0) + (TITLE_ROOM if self.x.title else 0)
        return self._whole.top + self._whole.height + below

    @cached_property
    def _data(self) -> list[Datum]:
        return [dict(zip(self.table.columns, row, strict=True)) for row in self.table.rows]

    @cached_property
    def _left(self) -> int:
        if isinstance(self.y, Bands):
            return self.y.margin or label_margin(row[self.y.column] for row in self._data)
        widths = [most_width(self.y.show(value), TICK_SIZE) + 4 for value in self.y.labelled]
        return round(max(AXIS_MARGIN, *widths)) if widths else 0

    @property
    def _right(self) -> int:
        if self.right is not None:
            return self.right
        notes = [mark for mark in self.marks if isinstance(mark, Note) and not mark.under]
        if notes:
            return label_margin(worded(note.text, row) for note in notes for row in self._data) + 4
        if not (self.x.labelled and (self.x.grid or self.x.high in self.x.labelled)):
            return 0
        # The last tick's label is centred on it.
        return max(16, round(most_width(self.x.show(self.x.labelled[-1]), TICK_SIZE) / 2))

    @cached_property
    def _whole(self) -> Place:
        """All the room within the axes, for what belongs to no row."""
        if isinstance(self.y, Bands):
            height = len(self._data) * self.y.pitch
            return Place({}, {}, self.x, None, 0, height, height / 2, self._left)
        top = 24 if self.y.title else 8 if self.y.labelled else 0
        return Place({}, {}, self.x, self.y, top, self.height, 0, self._left)

    def _places(self) -> Iterator[Place]:
        for index, (before, datum) in enumerate(pairwise([{}, *self._data])):
            if isinstance(self.y, Bands):
                band = index * self.y.pitch, self.y.pitch, self.y.middle
                yield Place(datum, before, self.x, None, *band, self._left)
            else:
                yield self._whole._replace(datum=datum, before=before)

    def _row(self, at: Place) -> list[Shape]:
        shapes: list[Shape] = []
        if isinstance(self.y, Bands):
            name = Styled(at.datum[self.y.column], worded(self.emphasis, at.datum))
            label = name_label(-8, at.y(None) + 4, name, "end")
            shapes += [Rect(0, at.top, FULL, at.height, "hit"), label]
        for mark in self.marks:
            if paint := worded(mark.paint, at.datum):
                shapes += mark.shapes(at, paint)
        if not (tip := worded(self.tip, at.datum)):
            return shapes
        chooses = self.chooses(at.datum) if self.chooses else None
        chosen = chooses is not None and chooses[1] == self.chosen
        data = {"word": at.datum[self.y.column]} if self.cued and isinstance(self.y, Bands) else {}
        return [Group(shapes, tip=tip, chooses=chooses, chosen=chosen, data=data)]

    def _across(self) -> Iterator[Shape]:
        whole = self._whole
        bottom = whole.top + whole.height + 4
        # Lines through the bands would cross the text under them.
        top = bottom - 4 if isinstance(self.y, Bands) else whole.top
        for value in self.x.labelled:
            x = whole.x(value)
            if self.x.grid:
                yield Segment(x, top, x, bottom, "grid" if value else "rule")
            yield Label(x, bottom + 14, self.x.show(value), "quiet small middle")
        if self.x.title:
            yield Label(Share(0.5), self._height - 4, self.x.title, "quiet middle")

    def _down(self) -> Iterator[Shape]:
        if isinstance(self.y, Bands):
            return
        if self.y.title:
            yield Label(-self._left, 10, self.y.title, "quiet")
        for value in self.y.labelled:
            y = self._whole.y(value)
            yield Segment(0, y, FULL, y, "grid" if value else "rule")
            yield Label(-6, y + 4, self.y.show(value), "quiet small end")
