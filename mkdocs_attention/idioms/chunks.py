"""How the class probabilities move through a long document, and each chunk's text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.legends import category_legend, category_paint
from mkdocs_attention.figures.marks import Bar, Datum, Rule
from mkdocs_attention.figures.parts import (
    Controls,
    Facet,
    Legend,
    Line,
    Panels,
    Part,
    Picker,
    Picture,
    SmallPrint,
    Stack,
)
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import ScaleOptions
from mkdocs_attention.figures.shapes import Segment
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.thresholds import beside_threshold, threshold_text
from mkdocs_attention.figures.verdicts import is_ruled, with_probability
from mkdocs_attention.figures.word_marks import Background
from mkdocs_attention.idioms.base import Encoding, Idiom
from mkdocs_attention.idioms.in_text import with_legend

CLASSES_IN_TIP = 5
THINNEST = 0.15
"""Beside the longest chunk, so that a short one can be seen and pressed."""
TOPS = (0.001, 0.01, 0.1, 0.2, 0.5, 1)


def draw(explanation: Explanation, encoding: Encoding[ScaleOptions]) -> Part:
    if not explanation.has_classes:
        raise SafeError("'chunks' needs a model that puts documents in classes.", key="idiom")
    if not explanation.chunks:
        raise SafeError("'chunks' needs a model: imported weights have no chunks.")
    readings = [_reading(explanation, chunk.probabilities) for chunk in explanation.chunks]
    starts = [0, *(chunk.span[0] for chunk in explanation.chunks[1:])]
    texts = [
        with_legend(Prose(explanation, Background(), encoding.scale, extent=extent))
        for extent in zip(starts, [*starts[1:], len(explanation.text)], strict=True)
    ]
    options = [f"{n} of {len(texts)} · {reading[0]}" for n, reading in enumerate(readings, 1)]
    keys = [str(n) for n in range(1, len(texts) + 1)]
    note = "The prediction is from the mean of the chunks, and each is as wide as it counts in it."
    return Stack(
        [
            Controls([Picker("chunk", "Chunk", options, keys=keys)] if len(texts) > 1 else []),
            _legend(explanation),
            _chart(explanation, readings),
            Panels("chunk", [Facet({"chunk": str(n)}, text) for n, text in enumerate(texts, 1)]),
            SmallPrint([Line(note, "note")]) if len(texts) > 1 else None,
        ]
    )


def _reading(explanation: Explanation, probabilities: Sequence[float]) -> list[str]:
    """Under a threshold the likeliest class is no verdict, so only the deciding one is given."""
    chances = dict(zip(explanation.probabilities, probabilities, strict=True))
    if is_ruled(explanation):
        assert explanation.positive and explanation.threshold is not None
        chance, threshold = chances[explanation.positive], explanation.threshold
        side = "under" if chance < threshold else "over" if chance > threshold else "at"
        shown = beside_threshold(chance, threshold)[0]
        return [f"{shown} for {explanation.positive}, {side} the threshold"]
    return [with_probability(*own) for own in sorted(chances.items(), key=lambda own: -own[1])]


def _levels(explanation: Explanation) -> Iterator[tuple[float, str, str]]:
    """The lines across the chart, each with its paint and its name."""
    if (threshold := explanation.threshold) is None:
        return
    if is_ruled(explanation) and len(explanation.chunks) > 1:
        mean = explanation.probabilities[explanation.positive or ""]
        yield mean, "whisker", f"whole text {beside_threshold(mean, threshold)[0]}"
    yield threshold, "whisker dashed", f"threshold {threshold_text(threshold)}"


def _legend(explanation: Explanation) -> Legend:
    names = list(explanation.probabilities)
    legend = category_legend("Probability of", names, "soft")
    entries = [own for own in legend.entries if own[1] in _drawn(explanation)]
    for _, paint, name in _levels(explanation):
        entries.append((Picture([Segment(0, 6, 18, 6, paint)], 12, 18), name))
    return replace(legend, entries=entries)


def _drawn(explanation: Explanation) -> list[str]:
    names = explanation.probabilities
    return [name for name in names if name == explanation.positive or not is_ruled(explanation)]


def _chart(explanation: Explanation, readings: list[list[str]]) -> Plot:
    """Stacked bars where the probabilities sum to 1; bars side by side where they need not."""
    chunks, names = explanation.chunks, list(explanation.probabilities)
    rows = [(number, *chunk.probabilities) for number, chunk in enumerate(chunks, 1)]
    longest = max(chunk.words for chunk in chunks) or 1
    edges = [0, *accumulate(max(chunk.words / longest, THINNEST) for chunk in chunks)]
    gap, drawn = min(edges[-1] / 200, 0.05), _drawn(explanation)

    def across(share: float, inset: float = gap) -> Callable[[Datum], float]:
        def place(row: Datum) -> float:
            left, right = edges[row["chunk"] - 1] + inset, edges[row["chunk"]] - inset
            return float(left + share * (right - left))

        return place

    def total(count: int) -> Callable[[Datum], float]:
        return lambda row: sum(row[f"p({name})"] for name in drawn[:count])

    def bar(at: int) -> Bar:
        paint = category_paint(names.index(drawn[at]), "soft")
        if explanation.multi_label:
            sides = across(at / len(drawn)), across((at + 1) / len(drawn))
            return Bar(sides, (0, f"p({drawn[at]})"), paint)
        return Bar((across(0), across(1)), (total(at), total(at + 1)), paint)

    def tip(row: Datum) -> str:
        return "\n".join([f"Chunk {row['chunk']}", *readings[row["chunk"] - 1][:CLASSES_IN_TIP]])

    top, levels = 1.0, list(_levels(explanation))
    if is_ruled(explanation):
        highest = max(levels[-1][0], *(own.probabilities[names.index(drawn[0])] for own in chunks))
        top = next((own for own in TOPS if own >= highest), 1)
    named = {1, *(int(n) for n in numbers.ticks(1, len(chunks), 8) if n == int(n))}
    ticks = {(edges[n - 1] + edges[n]) / 2: str(n) for n in sorted(named)}
    hit = Bar((across(0, 0), across(1, 0)), (-0.03 * top, 1.03 * top), "hit")
    what = "By chunk" if is_ruled(explanation) else "Likeliest class by chunk"
    return Plot(
        Table(("chunk", *(f"p({name})" for name in names)), rows),
        Axis(0, edges[-1], ticks.__getitem__, list(ticks), grid=False),
        Axis(0, top, numbers.percent, [0, top / 2, top]),
        [*map(bar, range(len(drawn))), hit],
        f"{what}: {'; '.join(reading[0] for reading in readings)}",
        guides=[Rule((0, edges[-1]), (level, level), paint) for level, paint, _ in levels],
        height=96,
        tip=tip,
        chooses=lambda row: ("chunk", row["chunk"] - 1),
    )


CHUNKS = Idiom(
    "Chunks",
    "Class probabilities through a long document; pick a chunk to read it.",
    ScaleOptions,
    draw_weights=draw,
    reads_chunks=True,
)
