"""LIME (Ribeiro, Singh and Guestrin, 2016): a linear model fitted to shortened copies of a text.

The weights tend to those of a long run of the authors' library, which draws every size of copy
alike and weighs it by its nearness to the whole.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.registry import SamplingOptions
from mkdocs_attention.analyses.sampling.regression import Fit
from mkdocs_attention.analyses.sampling.running import Sampling
from mkdocs_attention.analyses.sampling.settling import Observed, Surrogate
from mkdocs_attention.analyses.sampling.subsets import existing, shares
from mkdocs_attention.models.base import Floats, Model

KERNEL_WIDTH = 0.25
WHOLE_SHARE = 1 / 5000
"""The whole text is one of the library's samples, by default."""


def weigh(
    model: Model, instances: Sequence[Instance], options: SamplingOptions
) -> Iterator[Weights]:
    for instance in instances:
        sampling = Sampling(model, instance, options, LIME)
        lines = (_line(estimate.observed, estimate.fit) for estimate in sampling.estimates)
        yield sampling.weights({"fit": min(line.explained for line in lines)})


def _nearness(count: int) -> Floats:
    """By size."""
    distance = 1 - np.sqrt(np.linspace(0, 1, count + 1))
    return np.asarray(np.exp(-((distance / KERNEL_WIDTH) ** 2) / 2))


def _mass(count: int) -> Floats:
    """A size counts in a regression by how much its copies differ from one another."""
    kept = np.linspace(0, 1, count + 1)
    return _nearness(count) * kept * (1 - kept)


class _Line(NamedTuple):
    level: float
    variance: float
    """The level's."""
    explained: float
    """The weighted R²."""


def _line(observed: Observed, fit: Fit) -> _Line:
    """The rest of the linear model: what the number of units kept does to the score."""
    count, nearness = observed.players, _nearness(observed.players)
    drawn = np.bincount(observed.sizes, minlength=count + 1)
    inner = shares(drawn, np.pad(nearness[1:-1], 1))[observed.sizes]
    weights = np.append(inner, [nearness[0], count * WHOLE_SHARE])
    weights /= weights.sum()
    sizes = np.append(observed.sizes, [0, count])
    scores = np.append(observed.scores, [observed.empty, observed.whole]) - observed.whole
    sizes, scores = sizes - weights @ sizes, scores - weights @ scores
    sums, effects = np.pad([fit.sums, fit.gain[observed.sizes] * fit.sums], [(0, 0), (0, 2)])
    pulls = weights * sizes / (weights @ sizes**2)
    level, undrawn = pulls @ (scores - effects), (1 - drawn / existing(count))[observed.sizes]
    variance = (pulls[:-2] * fit.misses) ** 2 @ undrawn
    misses = scores - level * sizes - sums
    spread, missed = weights @ scores**2, weights @ (misses - weights @ misses) ** 2
    explained = max(float(1 - missed / spread), 0) if spread else 1.0
    return _Line(float(level), float(variance), explained)


LIME = Surrogate(_mass, lambda observed, fit: _line(observed, fit)[:2])
