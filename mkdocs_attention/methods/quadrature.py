"""Integrates each token's slope along the path from the baseline (0) to the text (1).

A confident classifier makes up its mind in a narrow stretch of that path, which evenly spread
points mostly miss. Each point also gives the score itself, so the true change over every
interval is known, and points can go where the estimate misses it.
"""

from collections.abc import Callable

import numpy as np

from mkdocs_attention.models.base import Floats

Probe = Callable[[Floats], tuple[Floats, Floats]]
"""From positions on the path to the scores there, and the slopes [position, token]."""

FIRST_POINTS = (5, 17)
MOST_POINTS = 128
# Where the score jumps, or only rounding is left, halving further would never help.
NARROWEST = 1e-5
RESIDUAL = 0.02
LOCAL_ERROR = 0.06
# Intervals this close to the worst are halved with it, to save passes through the model.
NEARLY_WORST = 0.6
# Changes of the log-odds below this are rounding.
NEGLIGIBLE = 1e-3


def residual(weights: Floats, change: float) -> float:
    """How far the weights' sum misses the change that they explain, as a share of it."""
    return float(abs(weights.sum() - change) / max(abs(change), NEGLIGIBLE))


def gauss_legendre(probe: Probe, steps: int) -> Floats:
    nodes, widths = np.polynomial.legendre.leggauss(steps)
    return widths / 2 @ probe((nodes + 1) / 2)[1]


def adaptive(probe: Probe, cheap_points: int) -> tuple[Floats, Floats]:
    """The integral, and the score at each point that was needed, in order along the path."""
    points: Floats = np.linspace(0, 1, np.clip(cheap_points, *FIRST_POINTS))
    scores, slopes = probe(points)
    while True:
        weights, errors = _estimate(points, scores, slopes)
        settled = np.linalg.norm(errors) < LOCAL_ERROR
        converged = settled and residual(weights, scores[-1] - scores[0]) < RESIDUAL
        jumps = np.diff(points)[errors.argmax()] < NARROWEST
        if converged or jumps or len(points) >= MOST_POINTS:
            return weights, scores
        worst = np.flatnonzero(errors >= NEARLY_WORST * errors.max())[: MOST_POINTS - len(points)]
        middles = (points[worst] + points[worst + 1]) / 2
        new_scores, new_slopes = probe(middles)
        points = np.insert(points, worst + 1, middles)
        scores = np.insert(scores, worst + 1, new_scores)
        slopes = np.insert(slopes, worst + 1, new_slopes, axis=0)


def _estimate(points: Floats, scores: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The integral of a cubic through the points, and each interval's relative error."""
    widths = np.diff(points)[:, None]
    bends = widths**2 / 12 * np.diff(np.gradient(slopes, points, axis=0, edge_order=2), axis=0)
    pieces = widths * (slopes[1:] + slopes[:-1]) / 2 - bends
    weights, changes = pieces.sum(axis=0), np.diff(scores)
    # Tokens' errors can cancel in the sum, so the curvature of each counts too.
    missed = (changes - pieces.sum(axis=1)) / max(np.abs(changes).sum(), NEGLIGIBLE)
    bent = np.linalg.norm(bends, axis=1) / max(float(np.linalg.norm(weights)), NEGLIGIBLE)
    return weights, np.hypot(missed, bent)
