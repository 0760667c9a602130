"""An axis for probabilities, which often crowd near 0 or 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.measure import most_width
from mkdocs_attention.figures.thresholds import exact_text

BINS = 32
NEAR_AN_END, CROWDED = 0.05, 1 / 3
LEAST_LOG_ODDS, MOST_LOG_ODDS = 3, 36
"""The least that a stretched axis spans, and the furthest that it reaches either way."""
NARROW = 0.25
NARROWEST_CHART = 290


@dataclass(frozen=True)
class ScoreAxis:
    low: float
    high: float
    is_stretched: bool = False
    """Whether it, and so `low` and `high`, are in log-odds."""

    @classmethod
    def around(cls, scores: Sequence[float], threshold: float | None) -> "ScoreAxis":
        values = [*scores, *([] if threshold is None else [threshold])]
        inner = [value for value in values if 0 < value < 1] or [0.5]
        low, high = _log_odds(min(inner)), _log_odds(max(inner))
        near = sum(min(score, 1 - score) < NEAR_AN_END for score in scores)
        if near > CROWDED * len(scores) and high - low >= LEAST_LOG_ODDS:
            # The end bins are left to the scores of exactly 0 and 1.
            room = (high - low) / (BINS - 2.2) * 1.1
            return cls(low - room, high + room, True)
        low, high = min(values), max(values)
        if not 1e-12 < high - low < NARROW:
            return cls(0, 1)
        room = (high - low) / 20
        return cls(max(low - room, 0), min(high + room, 1))

    def share(self, score: float) -> float:
        """web/threshold.js has the same."""
        if self.is_stretched and not 0 < score < 1:
            return float(score >= 1)
        value = _log_odds(score) if self.is_stretched else score
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def bin(self, score: float) -> int:
        return min(int(self.share(score) * BINS), BINS - 1)

    def ticks(self) -> list[tuple[float, str]]:
        """Each one's place and label. The roundest are taken first, while there is room."""
        taken: list[tuple[float, str]] = []
        for value, text in self._candidates():
            place = self.share(value)
            gaps = (
                abs(place - at) * NARROWEST_CHART - most_width(text + other, 11) / 2
                for at, other in taken
            )
            if all(gap > 6 for gap in gaps):
                taken.append((place, text))
        return sorted(taken)

    def _candidates(self) -> Iterator[tuple[float, str]]:
        if not self.is_stretched:
            ticks = (round(own, 15) for own in numbers.ticks(self.low, self.high))
            yield from ((own, exact_text(own, 0)) for own in ticks)
            return
        for power in range(16):
            small = float(f"1e-{power}") if power else 0.5
            for value in (small, round(1 - small, 15)):
                if self.low <= _log_odds(value) <= self.high:
                    yield value, exact_text(value, 0)


def _log_odds(score: float) -> float:
    return min(max(log(score) - log(1 - score), -MOST_LOG_ODDS), MOST_LOG_ODDS)
