"""Empirical Bayes: most words matter little, so a small estimate is more likely to be noise.

The prior is a mixture of normal distributions around the median, fitted to the estimates
themselves (Stephens, 2017). As the noise vanishes, so does the shrinkage.
"""

import numpy as np

from mkdocs_attention.models.base import Floats

WIDTHS, STEPS = 10, 10


def shrunk(estimates: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Posterior means, counted from the median, and variances. `noise` holds variances too."""
    estimates = estimates - np.median(estimates)
    squares = estimates[:, None] ** 2
    widest = max(squares.max(), noise.mean())
    if noise.mean() <= 1e-16 * widest:
        return estimates, np.zeros(len(noise))
    widths = widest * (noise.mean() / 8 / widest) ** np.linspace(0, 1, WIDTHS)
    totals = noise[:, None] + widths
    likelihoods = np.exp(-squares / totals / 2) / np.sqrt(totals / widest)
    prior = np.ones(WIDTHS)
    for _ in range(STEPS):
        prior *= (1 / (likelihoods @ prior)) @ likelihoods
    chances = likelihoods * prior / (likelihoods @ prior)[:, None]
    trust = widths / totals
    mean_trust = (chances * trust).sum(axis=1, keepdims=True)
    variances = chances * ((trust - mean_trust) ** 2 * squares + trust * noise[:, None])
    return mean_trust[:, 0] * estimates, variances.sum(axis=1)
