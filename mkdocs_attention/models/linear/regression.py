"""Logistic regression on TF-IDF, with the numbers that scikit-learn gives."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise

import numpy as np

from mkdocs_attention.core.text.patterns import compiled
from mkdocs_attention.models.base import Floats

Words = Sequence[str]
"""Folded, in the order of their text."""


@lru_cache(maxsize=2**17)
def pieces_of(word: str) -> Sequence[str]:
    """Runs of two letters or digits or more, as in scikit-learn, so that 'stress-induced' counts
    towards 'stress'. An ideograph, an emoji or an emoticon, which it would drop, stays whole."""
    is_sign = not (word.isascii() and word[:1].isalnum())
    return compiled(r"\w\w+").findall(word) or [word] * is_sign


def terms_of(words: Words) -> list[str]:
    """The pieces, and each pair of neighbours."""
    pieces = list(chain.from_iterable(map(pieces_of, words)))
    return [*pieces, *map(" ".join, pairwise(pieces))]


@dataclass(frozen=True)
class Regression:
    terms: Sequence[str]
    idf: Floats
    """[term]."""
    coefficients: Floats
    """[term, class]."""
    intercepts: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def logits(self, texts: Iterable[Words]) -> Floats:
        """[text, class]."""
        return np.reshape([*map(self._logits, texts)], (-1, len(self.intercepts)))

    def _logits(self, words: Words) -> Floats:
        counts = Counter(map(self.rows.get, terms_of(words)))
        del counts[None]
        rows = np.fromiter(counts, int, len(counts))
        weights = (1 + np.log(np.fromiter(counts.values(), float, len(counts)))) * self.idf[rows]
        weights /= np.linalg.norm(weights) or 1
        logits: Floats = weights @ self.coefficients[rows] + self.intercepts
        return logits
