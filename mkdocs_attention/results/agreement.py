"""How far two explanations of one text agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from mkdocs_attention.results.explanation import Explanation

TOP = 10


@dataclass(frozen=True)
class Agreement:
    shared: int
    """How many spans both explanations weigh."""
    correlation: float | None
    """Spearman's, of the weights' sizes; None where either side is constant."""
    top: int
    overlap: int
    """How many of the `top` largest they have in common."""


def agreement(first: Explanation, second: Explanation) -> Agreement:
    from statistics import StatisticsError, correlation

    sizes = [dict(zip(e.spans, map(abs, e.weights), strict=True)) for e in (first, second)]
    shared = [span for span in sizes[0] if span in sizes[1]]
    try:
        rho = correlation(*(_ranks([side[span] for span in shared]) for side in sizes))
    except StatisticsError:
        rho = None
    top = min(TOP, len(shared) // 2)
    best = [set(sorted(shared, key=side.__getitem__, reverse=True)[:top]) for side in sizes]
    return Agreement(len(shared), rho, top, len(best[0] & best[1]))


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their ranks."""
    rank_of, below = {}, 0
    for value, group in groupby(sorted(values)):
        tied = len(list(group))
        rank_of[value] = below + (tied + 1) / 2
        below += tied
    return [rank_of[value] for value in values]
