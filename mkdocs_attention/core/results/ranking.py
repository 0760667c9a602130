"""How well scores put the rows that are sought first: AUC, average precision and work saved."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from mkdocs_attention.core.results.resampling import (
    Numbers,
    estimate,
    kinds_of,
    resampled,
    share_estimate,
)
from mkdocs_attention.core.results.scores import Estimate

Measure = Literal["auc", "average-precision", "work-saved"]
USUAL_RECALL = 0.95
TAIL = 4
"""How many of the last rows sought tell how far down the list another might lie."""


class Ranking:
    """`truth` says which rows are sought, and must hold both kinds. Tied rows are read together."""

    def __init__(self, truth: Sequence[bool], scores: Sequence[float]) -> None:
        self._truth, self._scores = np.asarray(truth, bool), np.asarray(scores, float)
        if self._truth.all() or not self._truth.any():
            raise ValueError("A ranking needs rows that are sought, and rows that are not.")

    def auc(self) -> Estimate:
        return self.estimate("auc")

    def average_precision(self) -> Estimate:
        return self.estimate("average-precision")

    def work_saved(self, recall: float = USUAL_RECALL) -> Estimate:
        """Cohen's WSS: the share left unread on reaching this recall, less chance's 1 - recall."""
        return self.estimate("work-saved", recall)

    def value(self, measure: Measure, recall: float = USUAL_RECALL) -> float:
        """Without its interval, which takes far longer."""
        once = np.ones((1, len(self._truth)))
        return float(self._measured(measure, recall, once, self._truth, self._levels)[0])

    def estimate(self, measure: Measure, recall: float = USUAL_RECALL) -> Estimate:
        value, rounds = self.value(measure, recall), self._rounds(measure, recall, [self])[:, 0]
        if measure == "work-saved":
            return estimate(value, rounds)
        return share_estimate(value, rounds, int(min(self._truth.sum(), (~self._truth).sum())))

    def lead(self, other: "Ranking", measure: Measure, recall: float = USUAL_RECALL) -> Estimate:
        """This one's measure less the other's, which ranks the same rows in the same order."""
        if not np.array_equal(self._truth, other._truth):
            raise ValueError("A paired difference needs the same rows.")
        own, others = self._rounds(measure, recall, [self, other]).T
        return estimate(self.value(measure, recall) - other.value(measure, recall), own - others)

    @cached_property
    def _levels(self) -> Numbers:
        """From the top: odd for each score that a row sought has, and even for those between."""
        steps = np.unique(-self._scores[self._truth])
        return np.add(*(np.searchsorted(steps, -self._scores, end) for end in ("left", "right")))

    def _rounds(self, measure: Measure, recall: float, rankings: Sequence["Ranking"]) -> Numbers:
        """[round, ranking]."""
        columns = [self._truth, *(ranking._levels for ranking in rankings)]
        if measure == "work-saved":
            # It turns on the hardest rows, and a new one is the hardest yet once in n + 1 times.
            # Without this extra row, no round would do worse than the worst that was seen.
            columns = [np.append(own, own.max() + 1 if at else 1) for at, own in enumerate(columns)]
        (truth, *levels), counts = kinds_of(*columns)

        def measured(drawn: Numbers) -> Numbers:
            pairs = zip(rankings, levels, strict=True)
            return np.column_stack(
                [own._measured(measure, recall, drawn, truth == 1, at) for own, at in pairs]
            )

        return resampled(counts, truth, measured)

    def _measured(
        self, measure: Measure, recall: float, drawn: Numbers, truth: Numbers, levels: Numbers
    ) -> Numbers:
        """One value for each row of `drawn`, which counts the rows of each truth and level."""
        size = levels.max() + 1
        places = np.arange(len(drawn))[:, None] * size + levels
        hits, others = (
            np.bincount(places[:, own].ravel(), drawn[:, own].ravel(), len(drawn) * size).reshape(
                -1, size
            )
            for own in (truth, ~truth)
        )
        found, passed = hits.cumsum(1), others.cumsum(1)
        sought, rest = found[:, -1], passed[:, -1]
        if measure == "auc":
            values = (others * (found - hits / 2)).sum(1) / (sought * rest)
        elif measure == "average-precision":
            values = (hits * found / np.maximum(found + passed, 1)).sum(1) / sought
        else:
            stop = (found >= recall * sought[:, None] - 1e-9).argmax(1)
            read = (found + passed)[np.arange(len(drawn)), stop] / (sought + rest)
            is_extra = stop > self._levels.max()
            read[is_extra] = self._beyond(int(is_extra.sum()))
            values = recall - read
        return np.asarray(values)

    def _beyond(self, count: int) -> Numbers:
        """Shares read to reach a row that is harder than any seen, if the tail is exponential."""
        ordered = np.sort(-self._scores)
        reached = np.searchsorted(ordered, np.sort(-self._scores[self._truth]), "right")
        last = np.append(0, reached)[-TAIL - 1 :] / len(ordered)
        spread = (last[1:] - last[0]).mean()
        further = np.random.default_rng(0).exponential(spread, count)
        return np.asarray(further + last[-1]).clip(max=1)
