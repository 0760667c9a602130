"""The bootstrap: 95% intervals for any measure of rows, or for a difference on the same rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mkdocs_attention.core.results.scores import Z_95, Estimate

ROUNDS = 2_000
FEWEST_ROUNDS = 400
MOST_DRAWS = 10_000_000
"""With many kinds of row, intervals are narrow, and fewer rounds fix their printed digits."""
AT_ONCE = 1_000_000
Numbers = NDArray[Any]


def kinds_of(*columns: ArrayLike) -> tuple[Numbers, Numbers]:
    """The distinct rows, as [column, kind], and how many there are of each.

    Drawing kinds is much quicker than drawing rows, and doesn't depend on their order.
    """
    kinds, counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)
    return kinds.T, counts


def resampled(counts: Numbers, strata: Numbers, measure: Callable[[Numbers], Numbers]) -> Numbers:
    """The measure in each round. It is given [round, kind]: how often each kind was drawn.

    Each stratum keeps its size. The seed is fixed, so that a figure is the same in every build.
    """
    generator = np.random.default_rng(0)
    rounds = min(max(MOST_DRAWS // len(counts), FEWEST_ROUNDS), ROUNDS)
    step, found = max(AT_ONCE // len(counts), 1), []
    for done in range(0, rounds, step):
        drawn = np.empty((min(step, rounds - done), len(counts)))
        for stratum in np.unique(strata):
            own = counts[within := strata == stratum]
            drawn[:, within] = generator.multinomial(own.sum(), own / own.sum(), len(drawn))
        found.append(measure(drawn))
    return np.concatenate(found)


def estimate(value: float, rounds: Numbers) -> Estimate:
    """The middle 95% of the rounds, stretched to hold the value."""
    low, high = np.quantile(rounds, [0.025, 0.975])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def share_estimate(value: float, rounds: Numbers, rows: int) -> Estimate:
    """For a measure from 0 to 1, on the scale of log-odds. With a few dozen rows and a value near
    1, the middle of the rounds holds the true value far less than 95% of the time.

    At 0 or 1 the rounds don't vary, so the interval is Wilson's for that many `rows`.
    """
    if not 1e-9 < value < 1 - 1e-9:
        reach = Z_95**2 / (rows + Z_95**2)
        return Estimate(1.0, 1 - reach, 1.0) if value > 0.5 else Estimate(0.0, 0.0, reach)
    factor = np.exp(min(Z_95 * rounds.std() / (value * (1 - value)), 100))
    low, high = (value / (value + (1 - value) * own) for own in (factor, 1 / factor))
    return Estimate(value, float(low), float(high))


def mean_estimate(values: Sequence[float]) -> Estimate:
    (kinds,), counts = kinds_of(np.round(values, 4))
    rounds = resampled(counts, np.zeros(len(counts)), lambda drawn: drawn @ kinds / len(values))
    return estimate(float(np.mean(values)), rounds)
