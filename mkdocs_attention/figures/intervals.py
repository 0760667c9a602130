"""Charts of estimates: a dot for each, on a line that spans its 95% interval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import WIDEST_LABEL, label_margin, name_label
from mkdocs_attention.figures.estimates import Measure, Scored
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Picture, Styled
from mkdocs_attention.figures.shapes import FULL, Circle, Group, Label, Rect, Segment, Shape, Share

TITLE_ROOM, TICK_ROOM, BLOCK_GAP = 20, 18, 12
PITCH, LANE = 20, 9
"""The height of a band, and what each further estimate in it adds."""
PANE_GAP = 0.14
WIDEST_ALONE = 186
"""For names beside a single pane."""
STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1)


@dataclass(frozen=True)
class Pane:
    """One measure, on an axis of its own."""

    title: str
    measure: Measure
    estimates: Sequence[Sequence[Estimate | None]]
    """For each band, those that share it."""
    reference: float | None = None
    """Where a line is drawn through the bands."""
    signed: bool = False


@dataclass(frozen=True)
class Band:
    name: str
    tip: str
    paints: Sequence[str]
    """Of each estimate that it holds in a pane."""

    @property
    def height(self) -> int:
        return PITCH + LANE * (len(self.paints) - 1)


Block = tuple[Sequence[Band], Sequence[Pane]]
"""Bands down, and panes across."""


def comparison_chart(measures: Sequence[Measure], rows: Sequence[Scored]) -> Picture:
    """A block for each measure: every model's estimate and, beside it, the first one's lead."""
    first, blocks = rows[0].name, list[Block]()
    for measure in measures:
        values = [row.estimates.get(measure.key) for row in rows]
        leads = [row.leads.get(measure.key) for row in rows]
        bands: list[Band] = []
        for row, value, lead in zip(rows, values, leads, strict=True):
            tip = f"{row.name}\n{measure.title} {measure.words(value)}"
            tip += f"\nLead of {first} {measure.words(lead, True)}" if lead else ""
            bands.append(Band(row.name, tip, ["ink" if bands else "mark"]))
        panes = [Pane(measure.title, measure, [[value] for value in values])]
        if any(row.leads for row in rows):
            title = f"Lead of {shorten(first, 70, 12)}"
            panes.append(Pane(title, measure, [[lead] for lead in leads], 0, signed=True))
        if any(values):
            blocks.append((bands, panes))
    titles = numbers.series([measure.title for measure in measures], "and")
    return interval_chart(blocks, f"{titles}, by model, with 95% intervals. The table has them.")


def interval_chart(blocks: Sequence[Block], label: str) -> Picture:
    widest = WIDEST_LABEL if any(panes[1:] for _, panes in blocks) else WIDEST_ALONE
    margin = label_margin(["", *(band.name for bands, _ in blocks for band in bands)], widest) + 6
    shapes, top = list[Shape](), 0
    for bands, panes in blocks:
        shapes.append(Group(list(_block(bands, panes, widest)), (0, top)))
        top += TITLE_ROOM + sum(band.height for band in bands) + TICK_ROOM + BLOCK_GAP
    return Picture(shapes, max(top - BLOCK_GAP, 0), None, margin, 16, label)


class _Frame:
    """A pane's place across the picture, and its axis."""

    def __init__(self, pane: Pane, place: int, count: int) -> None:
        self._pane = pane
        self._width = (1 - PANE_GAP * (count - 1)) / count
        self._left = place * (self._width + PANE_GAP)
        found = [own for band in pane.estimates for own in band if own]
        ends = [end for own in found for end in (own.low, own.value, own.high)]
        ends += [] if pane.reference is None else [pane.reference]
        low, high, most = min(ends, default=0), max(ends, default=1), 4.4 if count == 1 else 3.2
        step = next(own for own in STEPS if high - low <= most * own)
        # An end goes on to a round value that is near, or that is needed to make two.
        first, last = ceil(low / step - 0.25), floor(high / step + 0.25)
        if first >= last:
            first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
        if first == last:
            first, last = (first - 1, last) if high > 0 else (first, last + 1)
        self._ticks = [round(n * step, 2) for n in range(first, last + 1)]
        self._low, self._high = min(low, self._ticks[0]), max(high, self._ticks[-1])
        self._places = 1 if step in (0.1, 0.2, 0.5) else 0 if step == 1 else 2

    def x(self, value: float) -> Share:
        return Share(self._left + self._width * (value - self._low) / (self._high - self._low))

    def axis(self, bottom: float) -> Iterator[Shape]:
        pane = self._pane
        yield Label(Share(self._left), 12, pane.title, "quiet" if pane.signed else "strong")
        for value in self._ticks:
            percent = pane.measure.percent
            text = numbers.percent(value) if percent else numbers.score(value, self._places)
            text = "0" if not value else "+" * (pane.signed and value > 0) + text
            yield Segment(self.x(value), TITLE_ROOM, self.x(value), bottom, "grid")
            yield Label(self.x(value), bottom + 13, text, "quiet small middle")
        if pane.reference is not None:
            x = self.x(pane.reference)
            yield Segment(x, TITLE_ROOM, x, bottom, "whisker" if pane.signed else "rule dashed")


def _block(bands: Sequence[Band], panes: Sequence[Pane], widest: float) -> Iterator[Shape]:
    frames = [_Frame(pane, place, len(panes)) for place, pane in enumerate(panes)]
    for frame in frames:
        yield from frame.axis(TITLE_ROOM + sum(band.height for band in bands))
    top = TITLE_ROOM
    for index, band in enumerate(bands):
        name = name_label(-14, top + band.height / 2 + 4, Styled(band.name), "end", widest)
        shapes: list[Shape] = [Rect(0, top, FULL, band.height, "hit"), name]
        for pane, frame in zip(panes, frames, strict=True):
            for lane, own in enumerate(pane.estimates[index]):
                if own:
                    y, paint = top + PITCH / 2 + lane * LANE, band.paints[lane]
                    low, high = frame.x(own.low), frame.x(own.high)
                    span = Rect(low, y - 1, Share(high.of - low.of), 2, f"{paint} faded")
                    shapes += [span, Circle(frame.x(own.value), y, 3.5, paint)]
        yield Group(shapes, tip=band.tip)
        top += band.height
