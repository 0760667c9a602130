"""Recall against the share read, and each class's scores. web/threshold.js moves their markers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import dist

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.legends import category_paint
from mkdocs_attention.figures.line_names import NARROWEST
from mkdocs_attention.figures.measure import most_width, shorten
from mkdocs_attention.figures.parts import Legend, Picture
from mkdocs_attention.figures.shapes import FULL, Circle, Group, Label, Rect, Segment, Shape, Share
from mkdocs_attention.idioms.threshold.score_axis import BINS
from mkdocs_attention.idioms.threshold.sweep import Sweep

TOP, HEIGHT = 28, 200
BOTTOM = TOP + HEIGHT
WHOLE_HEIGHT = BOTTOM + 39
LEFT, RIGHT = 40, 16
BASES, TALLEST = (TOP + HEIGHT // 2 - 6, BOTTOM), 58
"""Of the two histograms."""
QUARTERS = (0, 0.25, 0.5, 0.75, 1)
MOST_SEGMENTS, UNSEEN = 120, 0.002
MOST_NAMES = 4
"""With more, their leaders would cross too many curves to follow."""
Point = tuple[float, float]


def recall_chart(sweeps: Sequence[Sweep], chosen: int, recall: float) -> Picture:
    sought = sweeps[0].screening.called
    shapes: list[Shape] = [Label(-LEFT, 12, f"Recall of {shorten(sought, 200, 12)}", "strong")]
    for share in QUARTERS:
        y = _y(share)
        shapes += [
            Segment(0, y, FULL, y, "grid" if share else "rule"),
            Label(-6, y + 4, numbers.percent(share), "quiet small end"),
        ]
    shapes += _axis([(own, numbers.percent(own)) for own in QUARTERS], "Records read, best first")
    shapes.append(Segment(0, BOTTOM, FULL, TOP, "rule dashed"))
    for at, sweep in reversed(list(enumerate(sweeps))):
        corners = simplified([_shares(sweep, *counts) for counts in sweep.curve])
        lines = (
            Segment(Share(x1), _y(y1), Share(x2), _y(y2), category_paint(at, "curve"))
            for (x1, y1), (x2, y2) in pairwise(corners)
        )
        shapes.append(Group(list(lines), role="attention-curve"))
    for at, sweep in enumerate(sweeps):
        x, y = _shares(sweep, sweep.own.read, sweep.own.found)
        shapes.append(Circle(Share(x), _y(y), 4.5, category_paint(at)))
    shapes += (_names(sweeps) or ()) if sweeps[1:] else _work_saved(sweeps[0], recall)
    # Beside a poor model's curve, the names need that room.
    if not sweeps[1:] or all(_read_at(sweep, 0.64) < 0.25 for sweep in sweeps):
        shapes.append(Label(Share(0.72), _y(0.72) + 14, "random order", "quiet small"))
    shapes.append(Group(_recall_marker(sweeps[chosen]), role="attention-marker"))
    reached = (
        f"{sweep.model} reaches {numbers.percent(recall)} after reading "
        f"{numbers.share(sweep.hindsight[0] / sweep.records)}"
        for sweep in sweeps
    )
    label = f"Recall of {sought} against the share of records read: {'; '.join(reached)}."
    return Picture(shapes, WHOLE_HEIGHT, None, LEFT, RIGHT, label)


def legend(sweeps: Sequence[Sweep]) -> Legend | None:
    """Only where the curves leave no room for their names."""
    if not sweeps[1:] or _names(sweeps):
        return None
    lines = ([Segment(0, 4, 16, 4, category_paint(at, "curve"))] for at in range(len(sweeps)))
    return Legend(
        "", [(Picture(line, 8, 16), own.model) for line, own in zip(lines, sweeps, strict=True)]
    )


def score_chart(sweep: Sweep, at: int, whose: str) -> Picture:
    screening, axis = sweep.screening, sweep.axis
    title = f"Scores of {shorten(whose, 200, 12)}" if whose else "Scores"
    shapes: list[Shape] = [Label(0, 12, title, "strong")]
    said, is_low = [], axis.share(sweep.own.threshold or 0) < 0.5
    for is_sought, base in zip((True, False), BASES, strict=True):
        pairs = zip(screening.scores, screening.truth, strict=True)
        scores = sorted(score for score, truth in pairs if truth == is_sought)
        name = screening.called if is_sought else screening.rest
        paint = category_paint(at) if is_sought else "neutral"
        shapes += _histogram(Counter(map(axis.bin, scores)), base, paint)
        named = f"{shorten(name, 170, 12)} · {numbers.counted(len(scores), 'record')}"
        y = base - TALLEST - 19
        shapes.append(Label(FULL, y, named, "end") if is_low else Label(4, y, named))
        middle = (scores[len(scores) // 2] + scores[(len(scores) - 1) // 2]) / 2
        said.append(f"{name}, {len(scores):,} with a median of {numbers.chance(middle)}")
    scale = ", on a log-odds scale" * axis.is_stretched
    shapes += _axis(axis.ticks(), f"Probability of {shorten(screening.called, 110, 12)}{scale}")
    shapes.append(Group(_score_marker(sweep), role="attention-marker"))
    return Picture(shapes, WHOLE_HEIGHT, None, 12, RIGHT, f"{title}: {'; '.join(said)}.")


def simplified(points: Sequence[Point]) -> list[Point]:
    """By Douglas and Peucker's rule, since a page cannot carry a corner for every record."""
    kept, spans = {0, len(points) - 1}, list[tuple[float, int, int, int]]()

    def look(first: int, last: int) -> None:
        (x1, y1), (x2, y2) = points[first], points[last]
        areas = [abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) for x, y in points[first:last]]
        if (away := max(areas) / dist(points[first], points[last])) > UNSEEN:
            heappush(spans, (-away, first, first + areas.index(max(areas)), last))

    look(0, len(points) - 1)
    while spans and len(kept) <= MOST_SEGMENTS:
        _, first, furthest, last = heappop(spans)
        kept.add(furthest)
        look(first, furthest)
        look(furthest, last)
    return [points[at] for at in sorted(kept)]


def _recall_marker(sweep: Sweep) -> list[Shape]:
    x, recall = _shares(sweep, sweep.own.read, sweep.own.found)
    return [
        Rect(Share(x), TOP, Share(1 - x), HEIGHT, "track"),
        Segment(Share(x), _y(recall), Share(x), BOTTOM, "grid"),
        Segment(Share(x), TOP, Share(x), _y(recall), "frame"),
        Circle(Share(x), _y(recall), 8, "outline whisker"),
        Label(FULL, BOTTOM - 7, "saved" * (x < 0.8), "quiet small end", dx=-6),
    ]


def _score_marker(sweep: Sweep) -> list[Shape]:
    places = sorted({round(sweep.axis.share(record.score), 3) for record in sweep.missed})
    ticks: list[Shape] = [
        Segment(Share(x), BASES[0] + 2, Share(x), BASES[0] + 9, "frame") for x in places
    ]
    if sweep.own.threshold is None:
        return ticks
    x = sweep.axis.share(sweep.own.threshold)
    return [
        Rect(0, TOP, Share(x), HEIGHT, "track"),
        Segment(Share(x), TOP, Share(x), BOTTOM, "whisker"),
        Circle(Share(x), TOP - 4, 4, "outline whisker"),
        Label(Share(x), TOP - 1, "saved" * (x > 0.15), "quiet small end", dx=-9),
        Label(Share(x), TOP - 1, "read" * (x < 0.85), "quiet small", dx=9),
        *ticks,
    ]


def _histogram(counts: Counter[int], base: int, paint: str) -> Iterator[Shape]:
    """Each class has a scale of its own, or the rare one would not show."""
    ((peak, most),) = counts.most_common(1)
    for place, count in sorted(counts.items()):
        height = max(TALLEST * count / most, 1.5)
        yield Rect(Share((place + 0.06) / BINS), base - height, Share(0.88 / BINS), height, paint)
    yield Label(Share((peak + 0.5) / BINS), base - TALLEST - 3, f"{most:,}", "quiet tiny middle")
    yield Segment(0, base, FULL, base, "rule")


def _work_saved(sweep: Sweep, recall: float) -> Iterator[Shape]:
    """It is how far the curve lies ahead of a random order."""
    x, y = sweep.hindsight[0] / sweep.records, _y(recall)
    if recall - x > 0.25:
        yield Segment(Share(x), y, Share(recall), y, "whisker dotted")
        yield Label(Share((x + recall) / 2 - 0.02), y + 13, "work saved", "quiet small middle")


def _names(sweeps: Sequence[Sweep]) -> list[Shape] | None:
    """The curves meet at both ends, so each is named from a height of its own, by a leader."""
    if len(sweeps) > MOST_NAMES:
        return None
    shapes: list[Shape] = []
    for at, sweep in enumerate(sweeps):
        recall, width = 0.64 - at / 10, (most_width(sweep.model, 12) + 5) / NARROWEST
        right = max(_read_at(own, recall + 0.04) for own in sweeps) + 0.06
        left = min(_read_at(own, recall - 0.04) for own in sweeps) - 0.06
        if right + width <= 1:
            end, side = right, 1
        elif left - width >= 0:
            end, side = left, -1
        else:
            return None
        y, paint = _y(recall), f"{category_paint(at, 'curve')} dotted"
        shapes.append(Segment(Share(_read_at(sweep, recall)), y, Share(end), y, paint))
        shapes.append(Label(Share(end), y + 4, sweep.model, "end" * (side < 0), dx=5 * side))
    return shapes


def _read_at(sweep: Sweep, recall: float) -> float:
    found = recall * sweep.sought
    (x1, y1), (x2, y2) = next(pair for pair in pairwise(sweep.curve) if pair[1][1] >= found)
    return (x1 + (x2 - x1) * (found - y1) / (y2 - y1)) / sweep.records


def _axis(ticks: Sequence[tuple[float, str]], title: str) -> Iterator[Shape]:
    for share, text in ticks:
        yield Segment(Share(share), BOTTOM, Share(share), BOTTOM + 4, "rule")
        yield Label(Share(share), BOTTOM + 17, text, "quiet small middle")
    yield Label(Share(0.5), BOTTOM + 35, title, "quiet middle")


def _shares(sweep: Sweep, read: int, found: int) -> Point:
    return read / sweep.records, found / sweep.sought


def _y(recall: float) -> float:
    return BOTTOM - HEIGHT * recall
