"""Shapley values: exact where the samples cover every subset, and otherwise by Kernel SHAP.

Kernel SHAP (Lundberg and Lee, 2017) is a weighted regression. Each subset is sampled together
with its complement (Covert and Lee, 2021), and none twice.
"""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np
from sklearn.linear_model import RidgeCV, ridge_regression

from mkdocs_attention.analyses.evaluator import as_weights, check_size, players, scores_keeping
from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.methods.surrogate import check_fits, stability, subsets
from mkdocs_attention.analyses.precision import checked_scores
from mkdocs_attention.analyses.registry import SamplingOptions, nominal_samples
from mkdocs_attention.analyses.scores import bounded
from mkdocs_attention.models.base import Flags, Floats, Integers, Model
from mkdocs_attention.models.capabilities import Writes, can

PENALTIES = (1e-8, 0.01, 0.1, 0.3, 1, 3, 10, 30)


def weigh(
    model: Model, instances: Sequence[Instance], options: SamplingOptions
) -> Iterator[Weights]:
    budget = nominal_samples(options)
    for instance in instances:
        check_size(instance, budget)
        check_fits(instance, budget)
        counts = players(instance)
        ends = scores_keeping(model, instance, np.array([[True], [False]]).repeat(counts[-1], 1))
        # The first words of an output may have few enough players to be exact, and the last not.
        few = [count for count in counts if count < budget.bit_length()]
        fits: list[tuple[Floats, float]] = []
        samples = len(ends)
        for group in filter(None, (few, list(counts[len(few) :]))):
            keep, importance = draw(group[-1], budget // 2 - 1, options.seed)
            # Rounding would be an exact value's only error.
            is_exact = group is few and options.precision == "auto" and can(model, Writes)
            asked = "float32" if is_exact else options.precision
            pairs, precision, _ = checked_scores(model, instance, np.vstack([keep, ~keep]), asked)
            samples += len(pairs)
            scores = bounded(np.concatenate([ends, pairs])).reshape(len(ends) + len(pairs), -1)
            fits += [explain(keep, importance, scores[:, counts.index(n)], n) for n in group]
        yield Weights(
            as_weights(instance, [weights for weights, _ in fits]),
            {
                "baseline": "removal",
                "samples": samples,
                "stability": min(steadiness for _, steadiness in fits),
                "log_odds": float(scores[0].sum()),
                "baseline_log_odds": float(scores[1].sum()),
                "precision": precision,
            },
        )


def draw(count: int, pairs: int, seed: int) -> tuple[Flags, Floats]:
    """The smaller subset of each pair [pair, unit], and its weight in the regression."""
    random = np.random.default_rng(seed)
    sizes = np.arange(1, count // 2 + 1)
    # At exactly half, the complements are among the subsets.
    sides = np.where(2 * sizes == count, 1, 2)
    mass = sides / (sizes * (count - sizes))
    existing = np.array([min(comb(count, min(size, 20)), 2 * pairs) for size in sizes.tolist()])
    # Between sampling by the kernel and sampling all sizes alike, which both measured noisier.
    numbers = _allot(pairs, np.sqrt(mass), existing * sides // 2)
    rows = [_distinct(count, size, int(n), random) for size, n in enumerate(numbers, 1) if n]
    keep = np.vstack([np.empty((0, count), dtype=bool), *rows])
    return keep, np.repeat(mass / np.maximum(numbers, 1), numbers)


def _allot(total: int, mass: Floats, most: Integers) -> Integers:
    """Share out `total` in proportion to `mass`. What a size cannot take goes to the others."""
    full = np.zeros(len(mass), dtype=bool)
    while not full.all():
        shares = np.where(full, most, mass * (total - most[full].sum()) / mass[~full].sum())
        if (shares <= most).all():
            reached: Integers = (shares.cumsum() + 0.5).astype(np.int64)
            return np.diff(reached, prepend=0)
        full |= shares > most
    return most.astype(np.int64)


def _distinct(count: int, size: int, number: int, random: np.random.Generator) -> Flags:
    found: dict[bytes, Flags] = {}
    while len(found) < number:
        rows = subsets(np.full(number, size), count, random)
        if 2 * size == count:
            rows ^= rows[:, :1].copy()
        found.update((row.tobytes(), row) for row in rows)
    return np.array(list(found.values())[:number])


def explain(
    keep: Flags, importance: Floats, scores: Floats, count: int | None = None
) -> tuple[Floats, float]:
    """Values that add up to the whole change, and their stability.

    `scores` are for the whole text, the empty one, each subset, and each complement. They
    depend on the first `count` units alone, whose values the others' presence does not change.
    """
    is_exact, keep = len(keep) == 2 ** (keep.shape[1] - 1) - 1, keep[:, :count]
    count, change = keep.shape[1], scores[0] - scores[1]
    if count == 1:
        return np.array([change]), 1.0
    # Each unit starts with an equal share, and the regression finds departures that sum to zero.
    share, scale = keep.mean(axis=1), np.sqrt(importance / importance.mean())
    with_subset, with_complement = np.split(scores[2:], 2)
    inputs = (keep - share[:, None]) * scale[:, None]
    outputs = ((with_subset - with_complement) / 2 - (share - 0.5) * change) * scale
    if is_exact:
        return np.linalg.lstsq(inputs, outputs, rcond=1e-9)[0] + change / count, 1.0
    # With few samples for each unit, plain least squares fits noise.
    chosen = RidgeCV(PENALTIES, fit_intercept=False).fit(inputs, outputs)
    steadiness = stability(
        lambda half: ridge_regression(inputs[half], outputs[half], chosen.alpha_, check_input=False)
    )
    return chosen.coef_ - chosen.coef_.mean() + change / count, steadiness
