"""Precision, recall and F1 from counts, with 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

Z_95 = 1.959963984540054
FEWEST_RESAMPLED = 10
"""With fewer rows, a bootstrap's interval is far too narrow; with one, it has no width."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def proportion(successes: int, trials: int) -> Estimate | None:
    """A share with Wilson's interval; None where there is nothing to count."""
    if not trials:
        return None
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    spread = sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    margin = Z_95 * spread / (trials + Z_95**2)
    return Estimate(successes / trials, max(centre - margin, 0), min(centre + margin, 1))


@dataclass(frozen=True)
class ClassScores:
    hits: int
    false_alarms: int
    misses: int

    @property
    def support(self) -> int:
        return self.hits + self.misses

    @property
    def precision(self) -> Estimate | None:
        return proportion(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> Estimate | None:
        return proportion(self.hits, self.support)

    @property
    def f1(self) -> Estimate | None:
        overlap = proportion(self.hits, self.support + self.false_alarms)
        return overlap and f1_from(overlap)


def f1_from(overlap: Estimate) -> Estimate:
    """F1 is not a proportion, but it rises with one: hits among all that are not true negatives."""
    return Estimate(*(2 * x / (1 + x) for x in (overlap.value, overlap.low, overlap.high)))


def class_scores(confusion: Sequence[Sequence[int]]) -> list[ClassScores]:
    """From a matrix whose rows are the truth."""
    return [
        ClassScores(row[at], sum(other[at] for other in confusion) - row[at], sum(row) - row[at])
        for at, row in enumerate(confusion)
    ]


def macro_f1(scores: Sequence[ClassScores]) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    values = [score.f1.value for score in scores if score.f1]
    return sum(values) / len(values) if values else 0.0
