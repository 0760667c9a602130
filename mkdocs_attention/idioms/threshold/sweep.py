"""The thresholds at which the reader can stop, each with its exact counts."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from math import floor, log10
from operator import itemgetter
from typing import NamedTuple

from mkdocs_attention.figures.thresholds import exact_text, threshold_text
from mkdocs_attention.idioms.threshold.score_axis import ScoreAxis
from mkdocs_attention.idioms.threshold.screening import Record, Screening

EVERY_SCORE = 600
"""Up to so many distinct scores, there is a stop at each."""
STEPS = 100


class Stop(NamedTuple):
    """Records are read from the threshold up."""

    threshold: float | None
    """None for the model's own decisions, where no threshold gives them."""
    text: str
    read: int
    found: int


class Sweep:
    def __init__(self, screening: Screening, recall: float) -> None:
        self.screening, self.model = screening, screening.model
        self.records, self.sought = len(screening.truth), sum(screening.truth)
        threshold = screening.own_threshold()
        self.axis = ScoreAxis.around(screening.scores, threshold)
        found = sum(map(min, screening.truth, screening.decisions))
        text = "none" if threshold is None else threshold_text(threshold)
        self.own = Stop(threshold, text, sum(screening.decisions), found)
        levels = list(_levels(screening))
        self._scores = [score for score, _, _ in levels]
        self.curve = [(0, 0), *((read, found) for _, read, found in reversed(levels))]
        """Records read and found, from none to all. Tied records are read together."""
        self.hindsight = next(at for at in self.curve if at[1] >= recall * self.sought - 1e-9)
        """The least reading that reaches the recall."""
        stops = [self._stop(levels, at) for at in self._kept(levels)]
        if threshold is not None:
            stops = [stop for stop in stops if stop.read != self.own.read]
        self.stops = sorted([*stops, self.own], key=lambda stop: -stop.read)
        """From the lowest threshold to the highest."""

    @property
    def missed(self) -> list[Record]:
        """By the model's own decisions, as far as they are named."""
        return [record for record in self.screening.hardest if not record.is_found]

    def _kept(self, levels: list[tuple[float, int, int]]) -> list[int]:
        """The place after the last is that of reading nothing."""
        last = len(levels) - (self._scores[-1] >= 1)
        if len(levels) <= EVERY_SCORE:
            return list(range(last + 1))
        steps = [
            (
                read * 2 * STEPS // self.records,
                found * STEPS // self.sought,
                int(self.axis.share(score) * STEPS),
            )
            for score, read, found in levels
        ]
        kept = {at for at in range(1, len(levels)) if steps[at] != steps[at - 1]}
        wanted = [record.score for record in self.screening.hardest]
        wanted += (step / 20 for step in range(20))
        kept |= {min(bisect_left(self._scores, score), last) for score in wanted}
        return sorted({*kept, last, len(levels) - self.curve.index(self.hindsight)})

    def _stop(self, levels: list[tuple[float, int, int]], at: int) -> Stop:
        score, read, found = levels[at] if at < len(levels) else (1, 0, 0)
        threshold = shortest_between(self._scores[at - 1], score) if at else 0.0
        return Stop(threshold, exact_text(threshold), read, found)


def shortest_between(low: float, high: float) -> float:
    """The number with the fewest digits above `low` and at most `high`. So the threshold that
    the reader sees gives the very counts that they see."""
    first = max(-floor(log10(high)), 1)
    rounded = (round((low + high) / 2, places) for places in range(first, first + 17))
    # A model's 0.3 may have come as 0.29999999, and must not fall under a threshold of 0.3.
    return next((own for own in rounded if low + (high - low) / 100 < own <= high), high)


def _levels(screening: Screening) -> Iterator[tuple[float, int, int]]:
    """Each score from the lowest, with the records read and found from it up."""
    read, found = len(screening.truth), sum(screening.truth)
    pairs = sorted(zip(screening.scores, screening.truth, strict=True))
    for score, tied in groupby(pairs, itemgetter(0)):
        yield score, read, found
        for _, is_sought in tied:
            read, found = read - 1, found - is_sought
