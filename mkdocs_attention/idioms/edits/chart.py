"""Each document as a line from its probability before an edit to that after it."""

from collections.abc import Sequence
from math import log

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.marks import Bar, Datum, Dot, Mark, Rule
from mkdocs_attention.figures.parts import Legend, Part, Picture, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.shapes import Circle, Segment
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.thresholds import threshold_text
from mkdocs_attention.idioms.edits.trial import Change

MOST_DRAWN = 120
_TICKS = (0.0001, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 0.9999)
_PAINTS = {"Before": "neutral", "After": "mark minus", "After, and the verdict flips": "mark"}


def _height(chance: float) -> float:
    """Its log-odds, counted from below the lowest tick so that 50% gets no baseline's rule."""
    chance = min(max(chance, _TICKS[0]), _TICKS[-1])
    return log(chance / (1 - chance)) + 10


def axis_for(chances: Sequence[float], title: str) -> Axis:
    """In log-odds, since a sure model's probabilities crowd at the ends."""
    low = max((own for own in _TICKS[:4] if own <= min(chances)), default=_TICKS[0])
    high = min((own for own in _TICKS[4:] if own >= max(chances)), default=_TICKS[-1])
    ticks = {_height(own): f"{own * 100:g}%" for own in _TICKS if low <= own <= high}
    return Axis(min(ticks), max(ticks), ticks.__getitem__, list(ticks), title=title)


def chart(changes: Sequence[Change], axis: Axis, threshold: float | None) -> Part:
    ordered = sorted(changes, key=lambda own: (own.before, own.after))
    count = min(len(ordered), MOST_DRAWN)
    drawn = [ordered[(2 * at + 1) * len(ordered) // (2 * count)] for at in range(count)]
    rows = [(at + 0.5, _height(own.before), _height(own.after)) for at, own in enumerate(drawn)]
    before, kept, flipped = _PAINTS.values()

    def change(row: Datum) -> Change:
        return drawn[int(row["at"])]

    def paint(row: Datum) -> str:
        return flipped if change(row).flipped else kept

    def tip(row: Datum) -> str:
        own = change(row)
        chances = " → ".join(map(numbers.probability, (own.before, own.after)))
        return f"{own.was} → {own.now}\n{chances}" if own.flipped else f"{own.was}\n{chances}"

    radius = 3.5 if count <= 40 else 2.2
    marks = [
        Rule(
            ("at", "at"), ("before", "after"), lambda row: paint(row).replace("mark", "range faded")
        ),
        Dot("at", "before", before, radius - 0.5),
        Dot("at", "after", paint, radius),
        Bar(
            (lambda row: row["at"] - 0.5, lambda row: row["at"] + 0.5), (axis.low, axis.high), "hit"
        ),
    ]
    guides: list[Mark] = []
    if threshold is not None:
        guides.append(Rule((0, count), (_height(threshold),) * 2, "whisker dashed"))
    which = "Documents" if count == len(ordered) else f"{count} evenly spaced documents"
    ticks = [count * share for share in (0, 0.25, 0.5, 0.75, 1)]
    plot = Plot(
        Table(("at", "before", "after"), rows),
        Axis(
            0, count, lambda at: numbers.percent(at / count), ticks, False, f"{which}, lowest first"
        ),
        axis,
        marks,
        "Each document's probability before and after the edit. The numbers above sum it up.",
        guides,
        height=200,
        tip=tip,
    )
    entries = [(Picture([Circle(4, 4, 3.5, own)], 8, 8), name) for name, own in _PAINTS.items()]
    if threshold is not None:
        dashes = Picture([Segment(0, 4, 20, 4, "whisker dashed")], 8, 20)
        entries.append((dashes, f"Threshold, {threshold_text(threshold)}"))
    return Stack([Legend("", entries), plot])
