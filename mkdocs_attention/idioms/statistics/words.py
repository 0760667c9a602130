"""Weights summarised over many documents."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, inf, sqrt

from mkdocs_attention.analyses.registry import find_method
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import fold

EXAMPLE_REACH = 3


def quartiles(values: Sequence[float]) -> tuple[float, float, float]:
    """Each is one of the values; the lower where two qualify, so that an outlier lifts none."""
    ordered, last = sorted(values), len(values) - 1
    return ordered[last // 4], ordered[last // 2], ordered[3 * last // 4]


@dataclass(frozen=True)
class WordSummary:
    word: str
    documents: int
    low: float
    median: float
    high: float
    example: str
    """The word's heaviest occurrence, between the words before and after it."""


@dataclass(slots=True, eq=False)
class _Uses:
    means: "array[float]" = field(default_factory=lambda: array("d"))
    """Of a word's weights in each document that has it."""
    heaviest: float = -inf
    example: str = ""


@dataclass
class WordTally:
    """Takes documents one at a time, keeping a number per word and no document."""

    documents: int = 0
    _by_word: dict[str, _Uses] = field(default_factory=lambda: defaultdict(_Uses))
    _by_spelling: dict[str, _Uses] = field(default_factory=dict)

    def add(self, explanation: Explanation) -> None:
        self.documents += 1
        weights = explanation.weights
        if not find_method(explanation.method).signed:
            # Shares of one whole: any word of a short text would outweigh all of a long one's.
            even = sum(map(abs, weights)) / len(weights) or 1
            weights = [weight / even for weight in weights]
        found: dict[_Uses, list[float]] = {}
        for index, (word, weight) in enumerate(zip(explanation.words, weights, strict=True)):
            if (uses := self._by_spelling.get(word)) is None:
                uses = self._by_spelling[word] = self._by_word[fold(word)]
            if weight > uses.heaviest:
                uses.heaviest, uses.example = weight, _in_context(explanation, index)
            found.setdefault(uses, []).append(weight)
        for uses, own in found.items():
            uses.means.append(sum(own) / len(own))

    @property
    def usual_minimum(self) -> int:
        """More documents hold more rare words, so the bar rises with their number."""
        return max(3, ceil(sqrt(self.documents) / 2))

    def ranked(self, min_documents: int) -> list[WordSummary]:
        """By the median, over the documents that have the word, of its mean weight in each."""
        summaries = [
            WordSummary(word, len(uses.means), *quartiles(uses.means), uses.example)
            for word, uses in self._by_word.items()
            if len(uses.means) >= min_documents
        ]
        return sorted(summaries, key=lambda summary: (-summary.median, summary.word))


def _in_context(explanation: Explanation, index: int) -> str:
    spans = explanation.spans
    first = spans[max(index - EXAMPLE_REACH, 0)][0]
    last = spans[min(index + EXAMPLE_REACH, len(spans) - 1)][1]
    return explanation.text[first:last]
