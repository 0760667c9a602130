"""Deletion curves, with ERASER's comprehensiveness and sufficiency (DeYoung and others, 2020)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

from mkdocs_attention.analyses.kinds import DELETIONS, NoOptions
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.outcomes import Deletions
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import LABEL_SIZE, Axis
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.legends import category_paint, usual_target
from mkdocs_attention.figures.line_names import name_spots
from mkdocs_attention.figures.marks import Bar, Callout, Curve, Datum
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import (
    Data,
    Legend,
    Line,
    Part,
    Picture,
    Row,
    SmallPrint,
    Stack,
    Tabular,
)
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.shapes import Segment
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Idiom, Scope, View, always
from mkdocs_attention.idioms.subject import Need

ERASER_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)
RANKED, RANDOM = Need(DELETIONS, ranked=True), Need(DELETIONS)
HEIGHT = 170
DASHES = ("", "long-dashed", "dotted", "dash-dotted")


@dataclass(frozen=True)
class Curves:
    name: str
    model: str
    method: str
    mean: Deletions
    paint: str

    @property
    def scores(self) -> tuple[float, float]:
        return self._loss(self.mean.removed), self._loss(self.mean.kept)

    def _loss(self, side: Sequence[float]) -> float:
        """How far the probability falls from the whole text's, averaged over ERASER's bins."""
        at = dict(zip(self.mean.shares, side, strict=True))
        return self.mean.removed[0] - sum(at[share] for share in ERASER_SHARES) / len(ERASER_SHARES)


def draw(scope: Scope[NoOptions]) -> View:
    subject, curves, warnings = scope.subject, list[Curves](), list[Line]()
    if len(subject.targets) > 1:
        raise SafeError("'faithfulness' takes one target.", key="target")
    for index, series in enumerate(subject.series):
        dashes = DASHES[index // 2 % len(DASHES)] if len(subject.series) > 3 else ""
        paint = category_paint(index, f"curve {dashes}".strip())
        evidence = EvidenceNote()
        mean = _mean(_noted(subject.findings(RANKED, series, scope.target), evidence))
        warnings += evidence.warnings(subject.whose(series.model))
        curves.append(Curves(series.name, series.model, series.method, mean, paint))
    for series in {series.model: series for series in subject.series}.values():
        name = "random" if len(subject.models) == 1 else f"{series.model}, random"
        mean = _mean(subject.findings(RANDOM, series, scope.target))
        curves.append(Curves(name, series.model, "random", mean, "curve dashed faded"))
    facts, rows = {}, []
    for curve in curves:
        facts[f"comprehensiveness.{curve.name}"], facts[f"sufficiency.{curve.name}"] = curve.scores
        rows.append([curve.name, *map(numbers.score, curve.scores)])
    target = _target(scope)
    note = (
        f"The probability of {target}{', on average,' if subject.count > 1 else ''} as the words "
        "that each method ranks first are removed, or alone kept. The scores are its mean fall at "
        "1, 5, 10, 20 and 50%. A faithful ranking has a higher comprehensiveness and a lower "
        "sufficiency than the random one."
    )
    names = _names(curves)
    charts = [
        _chart("Top words removed", "removed", curves, target, names),
        _chart("Only top words kept", "kept", curves, target),
    ]
    legend = Legend("", [(Picture([Segment(0, 4, 24, 4, c.paint)], 8, 24), c.name) for c in curves])
    table = Tabular(["Ranking", "Comprehensiveness ↑", "Sufficiency ↓"], rows)
    above = [None if names else legend, *warnings]
    part = Stack([*above, Row(charts), table, SmallPrint([Line(note, "note")])])
    return View(Data(_table(curves), part), facts)


def _target(scope: Scope[NoOptions]) -> str:
    case = next(scope.subject.cases(scope.series.model))
    if not scope.target:
        return usual_target(case)
    if case.task == TAGGING:
        return f"the tag of “{scope.target}”"
    return f"“{scope.target}”" if case.quotes_text else scope.target


def _noted(
    findings: Iterable[tuple[Case, Deletions]], evidence: EvidenceNote
) -> Iterator[tuple[Case, Deletions]]:
    for case, deletions in findings:
        evidence.add(cast(Explanation, case))
        yield case, deletions


def _mean(findings: Iterable[tuple[object, Deletions]]) -> Deletions:
    def added(totals: Sequence[float], more: Sequence[float]) -> tuple[float, ...]:
        return tuple(a + b for a, b in zip(totals, more, strict=True))

    rest = (deletions for _, deletions in findings)
    first = next(rest)
    removed, kept, count = first.removed, first.kept, 1
    for document in rest:
        removed, kept = added(removed, document.removed), added(kept, document.kept)
        count += 1
    return Deletions(first.shares, *(tuple(x / count for x in side) for side in (removed, kept)))


def _names(curves: Sequence[Curves]) -> list[Callout]:
    """On the first chart's lines, if each has room. Lines that run together need a legend."""
    lines = [curve.mean.removed for curve in curves]
    spots = name_spots([curve.name for curve in curves], curves[0].mean.shares, lines, HEIGHT)
    return [
        Callout((spot.left + spot.right) / 2, spot.low, curve.name, "small middle", rise=2)
        for curve, spot in zip(curves, spots or (), strict=False)
    ]


def _chart(
    title: str, side: str, curves: Sequence[Curves], target: str, names: Sequence[Callout] = ()
) -> Part:
    shares = curves[0].mean.shares
    edges = [0, *((a + b) / 2 for a, b in pairwise(shares)), 1]
    columns = ("share", "from", "to", *(str(at) for at in range(len(curves))))
    values = (getattr(curve.mean, side) for curve in curves)
    table = Table(columns, list(zip(shares, edges, edges[1:], *values, strict=False)))

    def tip(row: Datum) -> str:
        each = (f"{c.name} {numbers.probability(row[str(at)])}" for at, c in enumerate(curves))
        return "\n".join([f"{row['share']:.0%} {side}", *each])

    lines = (Curve("share", str(at), curve.paint) for at, curve in enumerate(curves))
    plot = Plot(
        table,
        Axis(0, 1, numbers.percent, 5, title=f"Share of words {side}"),
        Axis(0, 1, numbers.percent, 5, title=f"Probability of {shorten(target, 220, LABEL_SIZE)}"),
        [*lines, Bar(("from", "to"), (0, 1), "hit")],
        f"{title}: probability against the share of words. The table sums it up.",
        guides=names,
        height=HEIGHT,
        tip=tip,
    )
    return Stack([Line(title, "heading"), plot])


def _table(curves: Sequence[Curves]) -> Table:
    columns = ("model", "method", "share of words", "removed", "kept")
    rows = [
        (curve.model, curve.method, *point, *curve.scores)
        for curve in curves
        for point in zip(curve.mean.shares, curve.mean.removed, curve.mean.kept, strict=True)
    ]
    return Table((*columns, "comprehensiveness", "sufficiency"), rows)


FAITHFULNESS = Idiom(
    "Faithfulness",
    "How fast the probability falls as each method's top words are removed.",
    needs=always(RANKED, RANDOM),
    draw_block=draw,
    repeats="once",
    publishes="nothing",
)
