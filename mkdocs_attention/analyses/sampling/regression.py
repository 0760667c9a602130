"""Estimates, with its error, how much more than the average unit each one adds to a subset.

A unit's effect depends on the subset's size: one word of five counts for more than one of a
hundred. So a score is fitted as a curve of the size, plus the units' slopes times a *gain* that is
another such curve. The rows are weighted so that, whatever the curves, the slopes tend to the mean
of the effects under `mass`. Good curves only take away noise.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mkdocs_attention.analyses.sampling.proxy import NO_PROXY, Proxy
from mkdocs_attention.analyses.sampling.shrinkage import shrunk
from mkdocs_attention.analyses.sampling.subsets import LEAST_IN_STRATUM, existing, shares
from mkdocs_attention.models.base import Flags, Floats, Integers

MOST_KNOTS, ROWS_PER_KNOT = 5, 10
NO_PENALTY, FIRST_PENALTY = 1e-10, 0.3
LEAST_GAIN = 0.1


@dataclass(frozen=True)
class Fit:
    slopes: Floats
    """[unit], summing to 0."""
    variances: Floats
    """[unit]: the slopes' expected squared errors."""
    sums: Floats
    """[row]: the sum of its units' slopes, as the other rows give them."""
    misses: Floats
    """[row]: the error of its score, as the other rows give it."""
    pulls: Floats
    """[row]: its part in the slopes' errors."""
    gain: Floats
    """By size."""
    penalties: Floats
    """[unit]: with the gain, where the next fit starts."""
    assumed: Floats
    """By size: the gain that the slopes are in proportion to."""


@lru_cache(64)
def curves(count: int, knots: int = MOST_KNOTS) -> Floats:
    """[size, knot]: a basis of broken lines, finest among the small sizes."""
    places = np.linspace(1, np.sqrt(count - 1), min(knots, count - 1)) ** 2
    return np.stack([np.interp(range(count + 1), places, row) for row in np.eye(len(places))], 1)


def fit(
    keep: Flags, scores: Floats, mass: Floats, earlier: Fit | None, proxy: Proxy = NO_PROXY
) -> Fit:
    """From distinct rows, none empty or whole. `mass` is by size, and sums to 1."""
    rows, count = keep.shape
    sizes = keep.sum(axis=1)
    drawn, kept = np.bincount(sizes, minlength=count + 1), sizes / count
    importance = shares(drawn, mass)[sizes] / (kept * (1 - kept))
    # A size whose every subset is drawn has no error left.
    undrawn = (1 - drawn / existing(count))[sizes]
    basis = curves(count, min(MOST_KNOTS, 1 + rows // ROWS_PER_KNOT))
    centred = keep - kept[:, None]
    squares = centred**2
    # Unpenalised if it can be, so that a model which is a sum of its units is found exactly.
    penalty = NO_PENALTY if rows > 1.5 * count or not undrawn.any() else FIRST_PENALTY
    gain, penalties = np.ones(count + 1), np.full(count, penalty)
    if earlier:
        gain = earlier.gain
        penalties = earlier.penalties if undrawn.any() else penalties
    rest = scores - proxy.scores
    for _ in range(1 if earlier or not undrawn.any() else 2):
        # Beside a proxy, the gain acts only on the little that is left.
        own, assumed = gain[sizes], gain if proxy is NO_PROXY else np.ones(count + 1)
        slopes, residuals = _ridge(centred, own, basis[sizes], rest, importance / own, penalties)
        residuals *= proxy.optimism
        leverage, information = _leverage(squares, importance * own, penalties)
        leverage *= undrawn
        pulls = importance * residuals * np.sqrt(undrawn)
        noise = pulls**2 @ squares / information**2
        # A unit's own estimate of its noise is itself noisy.
        noise = (noise + noise.mean()) / 2 + proxy.noise
        means, variances = shrunk(proxy.slopes + slopes * (1 + penalties / information), noise)
        sums = centred @ (proxy.slopes + slopes) - residuals * leverage / own
        penalties = (noise * information).mean() / (means**2 + variances + 1e-300) + NO_PENALTY
        gain = _gain(basis, sizes, sums, scores, mass, gain)
    misses = residuals * (1 + leverage)
    pulls *= np.sqrt(kept * (1 - kept))
    return Fit(means - means.mean(), variances, sums, misses, pulls, gain, penalties, assumed)


def steadied(found: Fit, sizes: Integers, mass: Floats) -> Fit:
    """With the gain held level over the smallest sizes, where too few rows tell it.

    LIME draws hardly any of them. A wild gain there would stretch every slope.
    """
    rows = min(LEAST_IN_STRATUM, len(found.slopes), len(sizes))
    held = np.maximum(np.arange(len(mass)), np.sort(sizes)[rows - 1])
    scale, gain = mass @ found.assumed[held], found.gain[held]
    return replace(
        found,
        slopes=found.slopes * scale,
        variances=found.variances * scale**2,
        sums=found.sums * scale,
        gain=gain / (mass @ gain),
    )


def unfitted(rows: int, count: int, variance: float) -> Fit:
    """For too few rows to tell the units apart."""
    none, ones = np.zeros(rows), np.ones(count + 1)
    return Fit(np.zeros(count), np.full(count, variance), none, none, none, ones, ones[1:], ones)


def _ridge(
    centred: Floats, gain: Floats, basis: Floats, scores: Floats, weights: Floats, penalties: Floats
) -> tuple[Floats, Floats]:
    """The slopes and the residuals, beside an unpenalised curve."""
    scale = np.sqrt(weights)
    axes, lengths, _ = np.linalg.svd(basis * scale[:, None], full_matrices=False)
    axes = axes[:, lengths > 1e-9 * lengths[0]]
    # Counted from the first, so that a model which ignores the text gives exact zeros.
    inputs, outputs = centred * (gain * scale)[:, None], (scores - scores[0]) * scale
    inputs -= axes @ (axes.T @ inputs)
    outputs -= axes @ (axes.T @ outputs)
    if len(inputs) >= len(penalties):
        slopes = np.linalg.solve(inputs.T @ inputs + np.diag(penalties), outputs @ inputs)
    else:
        eased = inputs / penalties
        slopes = np.linalg.solve(eased @ inputs.T + np.eye(len(inputs)), outputs) @ eased
    unspent = np.maximum(1 - (axes**2).sum(axis=1), 0.1)
    return slopes, (outputs - inputs @ slopes) / scale / unspent


def _leverage(squares: Floats, weights: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """By what share each row's residual would grow were it left out, and what the rows tell of
    each slope. For random rows this fixed point gives both, with no matrix to invert."""
    leverage = np.zeros(len(squares))
    for _ in range(6):
        information = (weights / (1 + leverage)) @ squares
        leverage = weights * (squares @ (1 / (information + penalties)))
    return leverage, information


def _gain(
    basis: Floats, sizes: Integers, sums: Floats, scores: Floats, mass: Floats, earlier: Floats
) -> Floats:
    """Its curves include a constant, as in a sum, and one over the size, as in a mean."""
    falling = 1 / (np.linspace(0, 1, len(basis)) + 0.05)
    shapes = np.column_stack([np.ones(len(basis)), basis[:, :-1] * falling[:, None]])
    inputs = np.hstack([shapes[sizes] * sums[:, None], basis[sizes]])
    gain = shapes @ np.linalg.lstsq(inputs, scores - scores[0], rcond=1e-9)[0][: basis.shape[1]]
    if (mean := mass @ gain) <= 1e-9:
        return earlier
    gain = np.maximum(gain, LEAST_GAIN * mean)
    return np.asarray(gain / (mass @ gain))
