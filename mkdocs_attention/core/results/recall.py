"""The threshold that finds a share of a class. It needs no numpy, so a warm build can set one."""

from collections.abc import Iterable
from math import ceil

MARGIN = 1e-4
"""Keeps the row that sets the threshold above it, whatever another machine's rounding."""


def threshold_for(recall: float, positives: Iterable[float]) -> float:
    """The highest at which the expected recall on new rows reaches the goal.

    `positives` are the scores of the class's own held-out rows. The k-th best of n lets through
    k / (n + 1) of future ones, not k / n.
    """
    scores = sorted(positives, reverse=True)
    needed = min(ceil(recall * (len(scores) + 1)), len(scores))
    return float(scores[needed - 1]) * (1 - MARGIN)
