"""LIME (Ribeiro, Singh and Guestrin, 2016): a linear model fitted to shortened copies of a text.

The samples' distribution, the kernel and the penalty are those of the authors' library.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import ridge_regression

from mkdocs_attention.analyses.evaluator import as_weights, check_size, players, scores_keeping
from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.methods.surrogate import check_fits, stability, subsets
from mkdocs_attention.analyses.precision import checked_scores
from mkdocs_attention.analyses.registry import SamplingOptions, nominal_samples
from mkdocs_attention.analyses.scores import bounded
from mkdocs_attention.core.results.outcomes import Evidence
from mkdocs_attention.models.base import Flags, Floats, Model

KERNEL_WIDTH = 0.25
PENALTY = 1.0


def weigh(
    model: Model, instances: Sequence[Instance], options: SamplingOptions
) -> Iterator[Weights]:
    budget = nominal_samples(options)
    for instance in instances:
        check_size(instance, budget)
        check_fits(instance, budget)
        counts = players(instance)
        keep = draw(counts[-1], budget, options.seed)
        whole = scores_keeping(model, instance, keep[:1])
        others, precision, _ = checked_scores(model, instance, keep[1:], options.precision)
        scores = bounded(np.concatenate([whole, others])).reshape(len(keep), -1)
        fits = [explain(keep[:, :n], own) for n, own in zip(counts, scores.T, strict=True)]
        yield Weights(
            as_weights(instance, [weights for weights, _ in fits]),
            {
                "baseline": "removal",
                "precision": precision,
                "samples": len(keep),
                "log_odds": float(scores[0].sum()),
                "fit": min(quality["fit"] for _, quality in fits),
                "stability": min(quality["stability"] for _, quality in fits),
            },
        )


def draw(count: int, samples: int, seed: int) -> Flags:
    """The whole text, then copies whose lengths are spread evenly from none to all but one unit."""
    random = np.random.default_rng(seed)
    sizes = ((np.arange(samples - 1) + random.random()) * count / (samples - 1)).astype(np.int64)
    return subsets(np.append(count, sizes), count, random)


def explain(keep: Flags, scores: Floats) -> tuple[Floats, Evidence]:
    distance = 1 - np.sqrt(keep.mean(axis=1))
    nearness = np.exp(-((distance / KERNEL_WIDTH) ** 2) / 2)
    if keep.shape[1] == 1:
        # One word makes two texts, and the penalty would only shrink their exact difference.
        return scores[:1] - scores[keep.argmin()], {"fit": 1.0, "stability": 1.0}
    weights, explained = _fit(keep, scores, nearness)
    steadiness = stability(lambda half: _fit(keep[half], scores[half], nearness[half])[0])
    return weights, {"fit": explained, "stability": steadiness}


def _fit(keep: Flags, scores: Floats, nearness: Floats) -> tuple[Floats, float]:
    """Weighted ridge regression with an intercept, and its R²."""
    scale, shares = np.sqrt(nearness), nearness / nearness.sum()
    # Counted from the first, so that a model which ignores the text gives exact zeros.
    changes = scores - scores[0]
    inputs = (keep - shares @ keep) * scale[:, None]
    outputs = (changes - shares @ changes) * scale
    weights = ridge_regression(inputs, outputs, PENALTY, check_input=False)
    misses, spread = outputs - inputs @ weights, outputs @ outputs
    return weights, float(1 - misses @ misses / spread) if spread else 1.0
