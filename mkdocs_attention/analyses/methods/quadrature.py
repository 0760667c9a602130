"""Integrates each token's slope along the path from the baseline (0) to the text (1).

A confident classifier makes up its mind in a narrow stretch of that path, which evenly spread
points mostly miss. Each point also gives the score itself, so the true change over every
interval is known, and points can go where the estimate misses it.
"""

from collections.abc import Callable

import numpy as np

from mkdocs_attention.models.base import Floats

Sampler = Callable[[Floats], tuple[Floats, Floats]]
"""From positions on the path to the scores there, and the slopes [position, token].

With a written output they are [position, part] and [position, part, token].
"""

FIRST_POINTS = (9, 17)
MOST_POINTS = 128
# An interval this narrow that still holds an error is taken to hold a cliff.
NARROW = 0.04
# Below this, float32 can hardly tell the inputs apart.
NARROWEST = 1e-5
RESIDUAL = 0.02
LOCAL_ERROR = 0.06
# Intervals this close to the worst are halved with it, to save passes through the model.
NEARLY_WORST = 0.35
# Found against converged integrals: how many times its estimate the error at a cliff may be, and
# how far a cliff's shares may lie from its flanks', for each root of the interval's width.
CAUTION, DRIFT = 8, 0.5
# Changes of the log-odds below this are rounding.
NEGLIGIBLE = 1e-3


def residual(weights: Floats, change: Floats | float) -> float:
    """How far the weights' sum misses the change that they explain, as a share of it.

    With parts, it is the worst of theirs and the whole's.
    """
    missed = weights.sum(axis=-1) - change
    missed, changes = np.append(missed, missed.sum()), np.append(change, np.sum(change))
    return float((np.abs(missed) / np.maximum(np.abs(changes), NEGLIGIBLE)).max())


def gauss_legendre(sample: Sampler, steps: int) -> Floats:
    nodes, widths = np.polynomial.legendre.leggauss(steps)
    return np.tensordot(widths / 2, sample((nodes + 1) / 2)[1], 1)


def adaptive(sample: Sampler, cheap_points: int) -> tuple[Floats, Floats]:
    """The integral, and the score at each point that was needed, in order along the path."""
    points: Floats = np.linspace(0, 1, np.clip(cheap_points, *FIRST_POINTS))
    if len(points) > FIRST_POINTS[0]:
        # A second round would cost as much as all of these, and an LSTM turns near the baseline.
        points = points**2
    scores, slopes = sample(points)
    while True:
        weights, errors = _unsettled(points, scores, slopes)
        if not errors.any() or len(points) >= MOST_POINTS:
            return weights, scores
        worst = np.flatnonzero(errors >= NEARLY_WORST)[: MOST_POINTS - len(points)]
        middles = (points[worst] + points[worst + 1]) / 2
        new_scores, new_slopes = sample(middles)
        points = np.insert(points, worst + 1, middles)
        scores = np.insert(scores, worst + 1, new_scores, axis=0)
        slopes = np.insert(slopes, worst + 1, new_slopes, axis=0)


def _unsettled(points: Floats, scores: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The integral; and each interval's error beside the worst's, in what has yet to converge."""
    if scores.ndim > 1:
        each = [_unsettled(points, own, slopes[:, at]) for at, own in enumerate(scores.T)]
        weights, errors = map(np.stack, zip(*each, strict=True))
        # The parts' changes can cancel, which leaves the whole a larger residual than any.
        if residual(weights.sum(axis=0), (scores[-1] - scores[0]).sum()) >= RESIDUAL:
            misses = _estimate(points, scores.sum(axis=1), slopes.sum(axis=1))[1]
            errors = np.vstack([errors, misses / (misses.max() or 1)])
        return weights, errors.max(axis=0)
    weights, errors = _estimate(points, scores, slopes)
    settled = np.linalg.norm(errors) < LOCAL_ERROR
    converged = settled and residual(weights, scores[-1] - scores[0]) < RESIDUAL
    return weights, 0 * errors if converged else errors / (errors.max() or 1)


def _estimate(points: Floats, scores: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The integral, and each interval's relative error where halving could lessen it."""
    widths = np.diff(points)[:, None]
    # A cubic through the points: the trapezoid rule, less a term for the curvature at either end.
    curves = np.diff(np.diff(slopes, axis=0) / widths, axis=0) / (widths[1:] + widths[:-1])
    curves = np.vstack([curves[:1], curves, curves[-1:]])
    bends = np.stack([curves[:-1], curves[1:]]) * widths**3 / 6
    pieces = widths * (slopes[1:] + slopes[:-1]) / 2 - bends.mean(axis=0)
    missed = np.diff(scores) - pieces.sum(axis=1)
    # Tokens' errors can cancel in the sum, so the curvature of each counts too.
    errors = np.hypot(missed, np.linalg.norm(bends.mean(axis=0), axis=1))
    if len(narrow := np.flatnonzero(widths < NARROW)):
        shared, doubt = _across_cliffs(missed[narrow], bends[:, narrow], widths[narrow, 0])
        is_surer = doubt < errors[narrow]
        pieces[narrow[is_surer]] += shared[is_surer]
        errors[narrow[is_surer]] = doubt[is_surer]
    weights = pieces.sum(axis=0)
    size = max(float(np.linalg.norm(weights)), NEGLIGIBLE)
    return weights, np.where(widths[:, 0] >= NARROWEST, errors / size, 0)


def _across_cliffs(missed: Floats, bends: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """What each interval misses, shared among the tokens as the bends at its ends are; the doubt.

    On a long text an LSTM's state can flip within a sliver of the path, where no point will ever
    land. But the tokens share the slope alike all across such a cliff, and on its flanks nothing
    else bends as sharply.
    """
    totals = bends.sum(axis=2, keepdims=True)
    # Bends that cancel in the sum tell nothing of who caused a change.
    mass = np.sum(totals**2, axis=(0, 2)) + np.sum(bends**2, axis=(0, 2)) / 200
    mass = np.where(mass == 0, 1, mass)
    shares = (bends * totals).sum(axis=0) / mass[:, None]
    discord = np.sum((bends - totals * shares) ** 2, axis=(0, 2)) * (1 + missed**2 / mass)
    doubt = CAUTION * np.sqrt(discord + (DRIFT * missed) ** 2 * widths)
    return missed[:, None] * shares, np.hypot(doubt, missed * (1 - shares.sum(axis=1)))
