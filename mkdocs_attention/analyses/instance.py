"""What a method is given, and what it gives back, for one window of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Unpack

import numpy as np

from mkdocs_attention.analyses.scores import finite
from mkdocs_attention.core.results.outcomes import Evidence
from mkdocs_attention.core.targets import OutputTarget, Target
from mkdocs_attention.core.text.units import Grouping, Unit, group_tokens
from mkdocs_attention.core.text.words import Span
from mkdocs_attention.models.base import Floats, Window, WordWindow


@dataclass(frozen=True)
class Weights:
    weights: Floats
    """[unit]; or [part, unit], where the instance has parts."""
    evidence: Evidence
    probabilities: Floats | None = None
    """From occlusion: the target's without each unit, and last for the whole window."""
    errors: Floats | None = None
    """From sampling: each weight's standard error. With parts, a last row is for their sum."""


@dataclass(frozen=True)
class Instance:
    window: Window
    unit: Grouping
    target: Target | None
    """None for a method that is the same for every class."""
    share: float = 1
    """How much of the text's verdict is this window's."""

    @property
    def _words(self) -> Sequence[Span] | None:
        """The tokens' spans, where each token is a unit."""
        window = self.window
        return window.words if isinstance(window, WordWindow) and self.unit == "word" else None

    @property
    def spans(self) -> Sequence[Span]:
        """Those of `units`."""
        return self._words or [unit.span for unit in self.units]

    @cached_property
    def units(self) -> Sequence[Unit]:
        if words := self._words:
            return [Unit(span, (token,)) for token, span in enumerate(words)]
        # Segment by segment, or a sentence would reach over the unread end of the first.
        passage, spans = self.window.passage, self.window.spans
        if (boundary := passage.pair_at) is None:
            return group_tokens(passage, spans, self.unit)
        first = [span if span and span[0] < boundary else None for span in spans]
        second = [span if span and span[0] >= boundary else None for span in spans]
        return group_tokens(passage, first, self.unit) + group_tokens(passage, second, self.unit)

    @cached_property
    def parts(self) -> Sequence[Unit]:
        """The units of a written output, each explained by itself. They are the last `units`."""
        start = self.window.passage.pair_at
        if start is None or not isinstance(self.target, OutputTarget):
            return ()
        return [unit for unit in self.units if unit.span[0] >= start]

    def score(self, logits: Any, arrays: ModuleType = np) -> Any:
        """What a method explains: [row]; or [row, part], where there are parts."""
        assert self.target
        scores = self.target.score(finite(logits).astype(float) if arrays is np else logits, arrays)
        if not self.parts:
            return scores
        return arrays.stack([scores[:, own].sum(1) for own in self._written_tokens], 1)

    def probability(self, scores: Floats) -> Floats:
        assert self.target
        chances: Floats = self.target.probability(scores, np)
        return chances

    def from_attention(self, shares: Floats, **evidence: Unpack[Evidence]) -> Weights:
        """[token]; or [written token, token], of which a part takes its tokens' mean."""
        if self.parts:
            shares = np.stack([shares[own].mean(axis=0) for own in self._written_tokens])
        return self.from_tokens(shares, **evidence)

    @cached_property
    def _written_tokens(self) -> list[list[int]]:
        """Those of each part, counted from the output's first."""
        first = min(self.parts[0].tokens)
        return [[token - first for token in part.tokens] for part in self.parts]

    def from_tokens(self, weights: Floats, **evidence: Unpack[Evidence]) -> Weights:
        """Sum the tokens' weights into units, and report the share that is on special tokens."""
        if self._words:
            return Weights(weights.astype(float), evidence)
        owners = self.window.owners(self.units)
        sums = np.apply_along_axis(
            lambda row: np.bincount(owners, row, len(self.units) + 1), -1, weights
        )
        special = owners == len(self.units)
        if special.any() and (total := np.abs(weights).sum()):
            evidence["special_share"] = float(np.abs(weights[..., special]).sum() / total)
        return Weights(sums[..., :-1].astype(float), evidence)

    def unit_means(self, values: Floats) -> Floats:
        """[unit, …] from [token, …]. Special tokens are left out."""
        return finite(np.stack([values[list(unit.tokens)].mean(axis=0) for unit in self.units]))
