"""How well weights agree with rationales, by the measures of ERASER (DeYoung and others, 2020)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.results.resampling import Numbers, estimate, kinds_of, resampled
from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.core.text.words import Span, find_words

MEASURES = ("auprc", "average-precision", "token-f1", "iou-f1")
LEAST_OVERLAP = 0.5
RANDOM_RANKINGS = 4_000
"""For chance, shared among the documents."""


class Marked:
    """One document: which of the words that every series read are marked, and their rankings."""

    def __init__(self, rationale: Explanation, explanations: Sequence[Explanation]) -> None:
        words = list(find_words(explanations[0].text))
        marks = _by_word(words, rationale, np.fmax)
        # Where people's votes were counted, it takes half as many as the most marked word has.
        is_marked = (marks > 0) & (marks >= max(rationale.weights) / 2)
        weights = np.array([_by_word(words, own, np.add) for own in explanations])
        is_read = ~np.isnan(weights).any(axis=0) & ~np.isnan(marks)
        self.truth: Numbers = is_marked[is_read]
        self.unread = int(is_marked.sum() - self.truth.sum())
        self._weights, self._seed = weights[:, is_read], crc32(explanations[0].text.encode())

    def scores(self, top: int, draws: int) -> Numbers:
        """[ranking, score] for each series, and last for the mean of some random rankings."""
        weights = np.vstack([self._weights, np.zeros((draws, len(self.truth)))])
        # Ties fall at random, or a flat explanation would be scored on the order of the text.
        ties = np.random.default_rng(self._seed).random(weights.shape)
        ties[: len(self._weights)] = ties[0]
        orders = np.lexsort((ties, -weights))
        found = self.truth[orders].cumsum(axis=1)
        precision = found / np.arange(1, len(self.truth) + 1)
        before = np.hstack([np.ones((len(orders), 1)), precision[:, :-1]])
        steps = self.truth[orders] / self.truth.sum()
        top = min(top, len(self.truth))
        marked = _stretches(np.flatnonzero(self.truth))
        scores = np.column_stack(
            [
                (steps * (precision + before) / 2).sum(axis=1),
                (steps * precision).sum(axis=1),
                2 * found[:, top - 1] / (top + self.truth.sum()),
                [_matches(_stretches(np.sort(order[:top])), marked) for order in orders],
            ]
        )
        return np.vstack([scores[:-draws], scores[-draws:].mean(axis=0)])


class Plausibility:
    """Over documents that each have a marked word. Chance is the last of its rankings."""

    def __init__(self, documents: Sequence[Marked], top: int | None) -> None:
        self.top = top or max(round(np.mean([own.truth.sum() for own in documents])), 1)
        draws = min(max(RANDOM_RANKINGS // len(documents), 2), 200)
        scores = np.array([own.scores(self.top, draws) for own in documents])
        kinds, counts = kinds_of(scores.reshape(len(scores), -1))

        def measured(drawn: Numbers) -> Numbers:
            means = (drawn @ kinds.T / len(scores)).reshape(len(drawn), *scores.shape[1:])
            precision, recall = means[..., -2], means[..., -1]
            f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
            return np.dstack([means[..., :-2], f1])

        self._values = measured(counts[None])[0]
        self._rounds = resampled(counts, np.zeros(len(counts)), measured)

    def of(self, ranking: int, measure: str) -> Estimate:
        at = MEASURES.index(measure)
        return estimate(self._values[ranking, at], self._rounds[:, ranking, at])

    def over_chance(self, ranking: int, measure: str) -> Estimate:
        values, rounds = (own[..., MEASURES.index(measure)] for own in (self._values, self._rounds))
        return estimate(values[ranking] - values[-1], rounds[:, ranking] - rounds[:, -1])


def _by_word(words: Sequence[Span], explanation: Explanation, join: np.ufunc) -> Numbers:
    """Each word's weight, from the spans that touch it. It is NaN where there is none."""
    starts, ends = [start for start, _ in words], [end for _, end in words]
    touched = [
        (word, weight)
        for (start, end), weight in zip(explanation.spans, explanation.weights, strict=True)
        for word in range(bisect_right(ends, start), bisect_left(starts, end))
    ]
    places, weights = [word for word, _ in touched], np.full(len(words), np.nan)
    weights[places] = 0
    join.at(weights, places, [weight for _, weight in touched])
    return weights


def _stretches(places: Numbers) -> list[Span]:
    """Runs of neighbours among sorted places."""
    runs: list[Span] = []
    for place in places.tolist():
        runs.append((runs.pop()[0] if runs and runs[-1][1] == place else place, place + 1))
    return runs


def _matches(chosen: Sequence[Span], marked: Sequence[Span]) -> tuple[float, float]:
    """The precision and recall of stretches, which match by their intersection over their union."""
    hits = sum(
        any(
            min(end, last) - max(start, first)
            >= LEAST_OVERLAP * (max(end, last) - min(start, first))
            for first, last in marked
        )
        for start, end in chosen
    )
    return hits / len(chosen), hits / len(marked)
