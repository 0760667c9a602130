"""Whether sampled weights have settled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mkdocs_attention.models.base import Floats

SETTLED = 0.97
"""The correlation that weights must have with those of an endless run."""
MARGIN = 2.5
"""Standard deviations by which one run's error may exceed the expected, and still be settled."""
CALIBRATION = 0.1
"""The share by which expected errors miss the true ones, on games whose values are known."""


class Noise(NamedTuple):
    """Some weights' squared error, as a share of their variance."""

    expected: float
    most: float

    @classmethod
    def of(cls, weights: Sequence[Floats], variances: Sequence[Floats], pulls: Floats) -> "Noise":
        """`pulls` are the samples' parts in the error."""
        errors = np.concatenate(variances)
        if not errors.any():
            return cls(0, 0)
        # Weights that are all alike have no order to settle, so only their size counts.
        signal = sum(max(own.var() * len(own), own @ own / 100) for own in weights) + 1e-300
        error = errors.sum()
        # An error varies by chance if it is in few weights, and is ill known if from few samples.
        chance, doubt = 2 * _concentration(errors), _concentration(pulls**2)
        most = error * (1 + MARGIN * np.sqrt(chance + doubt + CALIBRATION**2))
        return cls(float(error / signal), float(most / signal))

    @property
    def stability(self) -> float:
        """The correlation to expect between two seeds: the square of that with an endless run."""
        return 1 / (1 + self.expected)

    @property
    def excess(self) -> float:
        """At most 1 once the weights have settled."""
        return self.most / (SETTLED**-2 - 1)


def _concentration(amounts: Floats) -> float:
    """One over the number of equal amounts that would be as spread out."""
    return float(np.square(amounts / (amounts.sum() or 1)).sum())
