"""Shapley values: what a unit adds to a subset, averaged over all sizes of subset alike.

They tend to the values that Kernel SHAP (Lundberg and Lee, 2017) estimates.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.registry import SamplingOptions
from mkdocs_attention.analyses.sampling.running import Sampling
from mkdocs_attention.analyses.sampling.settling import Surrogate
from mkdocs_attention.models.base import Model

SHAPLEY = Surrogate(
    mass=lambda count: np.ones(count + 1),
    level=lambda observed, _: ((observed.whole - observed.empty) / observed.players, 0),
)


def weigh(
    model: Model, instances: Sequence[Instance], options: SamplingOptions
) -> Iterator[Weights]:
    for instance in instances:
        sampling = Sampling(model, instance, options, SHAPLEY)
        yield sampling.weights({"baseline_log_odds": sampling.baseline_log_odds})
