"""What a method is given, and what it gives back, for one window of a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mkdocs_attention.models.base import Floats, Window
from mkdocs_attention.results.outcomes import Evidence
from mkdocs_attention.text.units import Unit, group_tokens

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Weighing:
    weights: Floats
    """One for each unit."""
    evidence: Evidence = field(default_factory=dict)
    shifts: Floats | None = None
    """[unit, class]: the change in the probabilities once a unit is removed."""


@dataclass(frozen=True)
class Task:
    window: Window
    unit: str
    target: int
    """The class to explain. Unsigned methods ignore it."""

    @cached_property
    def units(self) -> Sequence[Unit]:
        # Segment by segment, or a sentence would reach over the unread end of the first.
        passage, spans = self.window.passage, self.window.spans
        boundary = len(passage.text) if passage.pair_at is None else passage.pair_at
        first = [span if span and span[0] < boundary else None for span in spans]
        second = [span if span and span[0] >= boundary else None for span in spans]
        return group_tokens(passage, first, self.unit) + group_tokens(passage, second, self.unit)

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """For each token, the index of its unit; special tokens get one past the last."""
        owners = np.full(len(self.window.spans), len(self.units))
        for index, unit in enumerate(self.units):
            owners[list(unit.tokens)] = index
        return owners

    def from_tokens(self, weights: Floats, **evidence: float | str) -> Weighing:
        """Sum the tokens' weights into units, and report the share that is on special tokens."""
        sums = np.bincount(self.owners, weights, len(self.units) + 1)
        special = self.owners == len(self.units)
        if special.any() and (total := np.abs(weights).sum()):
            evidence["special_share"] = float(np.abs(weights[special]).sum() / total)
        return Weighing(sums[:-1], evidence)
