"""`projection`: a map of the documents as the classifier sees them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist

from mkdocs_attention.analyses.probes import registry as probes
from mkdocs_attention.analyses.probes.registry import ProjectionOptions
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.excerpts import excerpt
from mkdocs_attention.figures.legends import PALETTE_SIZE, category_paint
from mkdocs_attention.figures.marks import Bar, Callout, Dot, Mark
from mkdocs_attention.figures.parts import (
    Data,
    Legend,
    Line,
    Panels,
    Part,
    Picture,
    SmallPrint,
    Stack,
)
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.shapes import Circle, Shape
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.verdicts import is_ruled, mistake
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import STYLES, document_controls
from mkdocs_attention.idioms.subject import Need

FEWEST_DOCUMENTS, MOST_DOCUMENTS = 3, 1_000
MOST_NAMED = 5
MISTAKES = ("missed", "false alarm", "wrong")
"""From the worst."""
HEIGHT = 340
Point = Sequence[float]


def draw(scope: Scope[ProjectionOptions]) -> View:
    if scope.subject.count < FEWEST_DOCUMENTS:
        raise SafeError(f"A map needs at least {FEWEST_DOCUMENTS} documents.", key="idiom")
    found = scope.findings()
    cases, points = [case for case, _ in found], [value.place for _, value in found]
    by_truth = any(case.truth is not None for case in cases)
    classifies = bool(cases[0].probabilities)
    predictions = [case.prediction if classifies else "" for case in cases]
    groups = list(map(header.truth, cases)) if by_truth else predictions
    paints = _paints(list(cases[0].probabilities), groups)
    mistakes = {at: mistake(case) for at, case in enumerate(cases) if case.correct is False}
    first = min(mistakes, key=lambda at: MISTAKES.index(mistakes[at]), default=0)
    shares, counts = found[0][1].shares, Counter(mistakes.values())
    entries = [(_swatch(Circle(8, 8, 5, paint)), name) for name, paint in paints.items()]
    for kind in filter(counts.get, MISTAKES):
        name = "mistake" if kind == "wrong" else f"{kind} ({counts[kind]:,})"
        entries.append((_swatch(Circle(8, 8, 6, _ring(cases[0], kind))), name))
    table = Table(
        ("document", "title", "x", "y", "label", "prediction"),
        [
            (case.id, case.title, *point, ", ".join(case.truth or ()), prediction)
            for case, point, prediction in zip(cases, points, predictions, strict=True)
        ],
    )
    plot = _map(cases, points, groups, paints, first)
    legend = Legend("Ground truth" if by_truth else "Prediction", entries) if any(groups) else None
    under = [
        document_controls(cases, first),
        Stack([Panels("document", list(map(_document, cases)), first)], "scroll"),
        SmallPrint([Line(_method(shares, classifies), "note")]),
    ]

    def on_paper(chosen: Mapping[str, int]) -> list[Part | None]:
        """Paper has no outline, so the dot of the document below bears its number."""
        at = chosen.get("document", first)
        number = Callout(points[at][0], points[at][1], str(at + 1))
        return [legend, Data(table, replace(plot, guides=[*plot.guides, number])), *under]

    facts: dict[str, Fact] = {"mistakes": len(mistakes), "neighbours": _alike(points, groups)}
    facts |= dict(zip(("variance.across", "variance.up"), shares, strict=False))
    if cases[0].threshold is not None:
        facts |= {"missed": counts["missed"], "false-alarms": counts["false alarm"]}
    return View(Stack([legend, Data(table, plot), *under], "projection", redraw=on_paper), facts)


def _paints(classes: Sequence[str], groups: Sequence[str]) -> dict[str, str]:
    """By name in the legend. Colour alone tells points apart, so none is used twice."""
    counts = Counter(group for group in groups if group in classes or group != "unlabelled")
    # The model's classes come first, so that each keeps its colour from figure to figure.
    names = list(dict.fromkeys([*classes, *counts]))
    if len(names) > PALETTE_SIZE:
        names = [name for name, _ in counts.most_common(PALETTE_SIZE)]
    paints = {name: category_paint(at) for at, name in enumerate(names) if name in counts}
    if rest := set(groups) - set(paints):
        paints[rest.pop() if len(rest) == 1 else f"{len(rest)} others"] = "neutral"
    return paints


def _map(
    cases: Sequence[Case],
    points: Sequence[Point],
    groups: Sequence[str],
    paints: Mapping[str, str],
    chosen: int,
) -> Plot:
    # From left to right, which is then the order of the arrow keys.
    order = sorted(range(len(cases)), key=lambda at: points[at][0])
    rows = [(at, *points[at]) for at in order]
    radius = 5 if len(cases) <= 200 else 3.5
    across, up = (_fitted(values) for values in zip(*points, strict=True))
    frames = [_ring(case, mistake(case)) if case.correct is False else "" for case in cases]
    guides: list[Mark] = [Bar((across.low, across.high), (up.low, up.high), "outline")]
    misses = [at for at, case in enumerate(cases) if case.is_missed]
    # Drawn again over the rest, since a miss lies among the documents that it resembles.
    for at in misses:
        x, y = points[at]
        guides += [
            Dot(x, y, paints.get(groups[at], "neutral"), radius),
            Dot(x, y, "frame", radius + 3.5),
        ]
    guides += _named([points[at] for at in misses], across, up)
    marks = [
        Dot("x", "y", lambda row: paints.get(groups[row["at"]], "neutral"), radius),
        Dot("x", "y", lambda row: "" if row["at"] in misses else frames[row["at"]], radius + 2.5),
        Dot("x", "y", "hit", radius + 5.5),
    ]
    return Plot(
        Table(("at", "x", "y"), rows),
        across,
        up,
        marks,
        f"A map of {len(cases):,} documents",
        guides=guides,
        height=HEIGHT,
        tip=lambda row: _tip(cases[row["at"]]),
        chooses=lambda row: ("document", row["at"]),
        chosen=chosen,
    )


def _ring(case: Case, kind: str) -> str:
    """A threshold buys few misses with many false alarms, so red is kept for the misses."""
    if kind == "false alarm":
        return "outline rule"
    return "outline whisker dotted" if kind == "wrong" and is_ruled(case) else "frame"


def _named(misses: Sequence[Point], across: Axis, up: Axis) -> Iterator[Mark]:
    """Under each, but for those whose names would run together."""
    taken: list[tuple[float, float]] = []
    for x, y in misses[:MOST_NAMED]:
        left, top = across.share(x), up.share(y)
        if all(abs(left - other) > 0.15 or abs(top - level) > 0.06 for other, level in taken):
            taken.append((left, top))
            yield Callout(x, y - (up.high - up.low) * 32 / HEIGHT, "missed", "wrong small middle")


def _tip(case: Case) -> str:
    kind = f": {mistake(case)}" if case.correct is False and case.threshold is not None else ""
    return f"{header.name(case)}\n{header.verdicts(case)}{kind}"


def _fitted(values: Sequence[float]) -> Axis:
    room = (max(values) - min(values)) * 0.06 or 1
    return Axis(min(values) - room, max(values) + room)


def _method(shares: Sequence[float], classifies: bool) -> str:
    vector = (
        "vector that the classifier decides from"
        if classifies
        else "last layer's vector for each text"
    )
    what = f"of the {vector}"
    if not shares:
        return f"t-SNE {what}. Neighbours are alike; larger distances mean little."
    across, up = map(numbers.share, shares)
    return (
        f"Principal components {what}: {across} of its variance runs across, and {up} up. "
        "Each axis is stretched to fit."
    )


def _document(case: Case) -> Part:
    body = excerpt(case)
    return Stack([header.header(case), Line(body) if body else None])


def _alike(points: Sequence[Point], groups: Sequence[str]) -> float:
    """The share of the documents whose nearest neighbour has the same label."""

    def nearest(at: int) -> int:
        distances = [dist(points[at], point) for point in points]
        distances[at] = float("inf")
        return distances.index(min(distances))

    return sum(groups[nearest(at)] == group for at, group in enumerate(groups)) / len(groups)


def _swatch(shape: Shape) -> Picture:
    return Picture([shape], 16, 16)


PROJECTION = Idiom(
    "Projection",
    "A map of the documents' embeddings, coloured by label, with mistakes marked.",
    ProjectionOptions,
    needs=lambda options: [Need(probes.PROJECTION, options)],
    draw_block=draw,
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=(STYLES,),
)
