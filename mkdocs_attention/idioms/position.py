"""Weight against place in the document."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from mkdocs_attention.core.keys import Integer, key
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.marks import Bar, Datum, Name, Rule
from mkdocs_attention.figures.parts import Line, SmallPrint, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Idiom, Scope, View, always
from mkdocs_attention.idioms.statistics.words import quartiles
from mkdocs_attention.idioms.subject import WEIGHTS


@dataclass(frozen=True)
class PositionOptions:
    bins: int = key(Integer(2, 100), "How many stretches to divide each document into.", 20)


def profile(explanation: Explanation, bins: int) -> list[float]:
    """The share of the weights' total size in each of `bins` equal stretches of the words read.

    A word that straddles two stretches is divided, so that even weights give a level profile.
    """
    sizes = list(map(abs, explanation.weights))
    before = [0.0, *accumulate(sizes)]
    edges = (divmod(stretch * len(sizes), bins) for stretch in range(bins + 1))
    reached = [before[word] + (part and sizes[word] * part / bins) for word, part in edges]
    return [(end - start) / (before[-1] or 1) for start, end in pairwise(reached)]


def draw(scope: Scope[PositionOptions]) -> View:
    bins, evidence = scope.options.bins, EvidenceNote()
    columns = [array("d") for _ in range(bins)]
    for explanation in scope.explanations():
        evidence.add(explanation)
        for column, share in zip(columns, profile(explanation, bins), strict=True):
            column.append(share)
    means = [sum(column) / len(column) for column in columns]
    spreads = [quartiles(column) for column in columns]
    several = len(columns[0]) > 1
    table = Table(
        ("from", "to", "mean share", "lower quartile", "upper quartile"),
        [(n / bins, (n + 1) / bins, means[n], *spreads[n][::2]) for n in range(bins)],
    )
    top = max(*means, *(high for *_, high in spreads), 1 / bins) * 1.05

    def across(share: float) -> Callable[[Datum], float]:
        return lambda row: row["from"] + share / bins

    def tip(row: Datum) -> str:
        start, end = numbers.percent(row["from"]), numbers.percent(row["to"])
        return f"{row['mean share']:.1%} of the weight\n{start} to {end} of the way through"

    title = "Share of the weight" + " (mean and middle half)" * several
    sides, middle = (across(0.08), across(0.92)), (across(0.5), across(0.5))
    plot = Plot(
        table,
        Axis(0, 1, numbers.percent, 5, title="Place among the words read", grid=False),
        Axis(0, top, numbers.percent, 5, title=title),
        [
            Bar(sides, (0, top), "hit"),
            Bar(sides, (0, "mean share"), "wash"),
            Rule(middle, ("lower quartile", "upper quartile"), "whisker" if several else ""),
        ],
        "Share of the weight, from start to end: " + ", ".join(f"{m:.1%}" for m in means),
        guides=[Rule((0, 1), (1 / bins, 1 / bins), "whisker dashed"), Name(1 / bins, "even")],
        right=36,
        tip=tip,
    )
    note = "The dashed line is an even spread. Weights count by size, whatever their sign."
    if several:
        note = f"Bars are means; upright lines span the middle half of the documents. {note}"
    facts = {"first": means[0], "last": means[-1]}
    meaning = evidence.part(quotes=bool(scope.target))
    return View(Stack([plot, SmallPrint([Line(note, "note")]), meaning]), facts)


POSITION = Idiom(
    "Position",
    "Weight against place in the document.",
    PositionOptions,
    needs=always(WEIGHTS),
    draw_block=draw,
    publishes="ids",
    tallies=True,
)
