"""Draws subsets in rounds until the estimates settle, spending most where it gains most.

A *part* is one score of a subset, such as that of one word of an output. It depends on some first
units alone, its *players*. Most targets have one part, and every unit plays.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mkdocs_attention.analyses.evaluator import row_names
from mkdocs_attention.analyses.sampling.noise import Noise
from mkdocs_attention.analyses.sampling.proxy import LEAST_ROWS_PER_UNIT, NO_PROXY, Proxy, fit_proxy
from mkdocs_attention.analyses.sampling.regression import Fit, curves, fit, steadied, unfitted
from mkdocs_attention.analyses.sampling.subsets import Subsets
from mkdocs_attention.analyses.scores import bounded
from mkdocs_attention.models.base import Flags, Floats, Integers

LEAST_FIRST = 160
"""In a first round. With fewer, a short text's rare effects went unseen."""
LEAST_GROWTH, MOST_GROWTH = 1.15, 1.8
PASS_IN_UNITS = 4
"""What a pass costs beside the units that it reads."""


class Observed(NamedTuple):
    """One part's distinct subsets, other than the empty and the whole."""

    players: int
    whole: float
    empty: float
    sizes: Integers
    scores: Floats


class Surrogate(NamedTuple):
    """What tells LIME from SHAP."""

    mass: Callable[[int], Floats]
    """For so many players, by size: how much the effects at that size count."""
    level: Callable[[Observed, Fit], tuple[float, float]]
    """The mean of the weights, and its variance."""


@dataclass(frozen=True)
class Estimate:
    observed: Observed
    fit: Fit
    weights: Floats
    variances: Floats
    """With the level's, which moves no correlation and so need not settle."""
    rows: Integers
    """Where its subsets stand among all that were drawn."""


def noise_of(estimates: Sequence[Estimate]) -> Noise:
    weights, fits = [own.weights for own in estimates], [own.fit for own in estimates]
    pulls = np.concatenate([own.pulls for own in fits])
    return Noise.of(weights, [own.variances for own in fits], pulls)


class Sampler:
    def __init__(
        self,
        score: Callable[[Flags], Floats],
        players: Sequence[int],
        surrogate: Surrogate,
        seed: int,
    ) -> None:
        """`score` gives [subset, part]. Its first rows are the whole text and the empty one."""
        self._score, self._players, self._surrogate = score, players, surrogate
        self._count = players[-1]
        self._subsets, self._scores = Subsets(self._count, seed), np.empty((0, len(players)))
        self._keep = np.array([[True], [False]]).repeat(self._count, axis=1)
        self._proxies: dict[int, Proxy] = {}
        self._fits: dict[int, Fit] = {}
        self._random = np.random.default_rng([seed, 1])
        self.estimates: list[Estimate] = []
        self.existing = 2 ** min(self._count, 62)

    @property
    def samples(self) -> int:
        return len(self._keep)

    def spend(self, samples: int) -> None:
        """So many samples, whatever their lengths."""
        if samples >= self.existing:
            self._draw(self.existing, np.ones(self._count + 1))
        else:
            self._rounds(samples, lambda: np.inf, np.ones(self._count + 1))

    def settle(self, most: int, noise: Callable[[], Noise], overhead: float = 0) -> None:
        """As few units as can be. `overhead` is what every pass reads besides, in units."""
        cost = np.arange(self._count + 1) + overhead + PASS_IN_UNITS
        self._rounds(most, lambda: noise().excess, cost)

    def _rounds(self, most: int, excess: Callable[[], float], cost: Floats) -> None:
        most, wanted = min(most, self.existing), max(2 * self._count + 64, LEAST_FIRST)
        while True:
            # Past half of the subsets, exact values are worth the rest.
            self._draw(most if 2 * wanted > self.existing else min(wanted, most), cost)
            if self.samples >= most or (over := excess()) <= 1:
                return
            wanted = int(self.samples * np.clip(1.05 * over**0.9, LEAST_GROWTH, MOST_GROWTH))

    def _draw(self, total: int, cost: Floats) -> None:
        if total > self.samples:
            fresh = self._subsets.draw(total - 2, self._density(cost))
            self._keep = np.vstack([self._keep, fresh])
        self._scores = np.vstack([self._scores, self._score(self._keep[len(self._scores) :])])
        parts = zip(self._players, bounded(self._scores).T, strict=True)
        self.estimates = [self._estimate(*part) for part in parts]

    def error_of_sum(self) -> tuple[Floats, Floats]:
        """The variances and pulls of the parts' weights added up. They share their subsets."""
        pulls, variances = np.zeros(len(self._keep)), np.zeros(self._count)
        apart = sum(own.fit.pulls @ own.fit.pulls for own in self.estimates)
        for estimate in self.estimates:
            pulls[estimate.rows] += estimate.fit.pulls
            variances[: estimate.observed.players] += estimate.variances
        return variances * (pulls @ pulls / apart if apart else 1), pulls

    def _estimate(self, count: int, scores: Floats) -> Estimate:
        keep = self._keep[:, :count]
        rows = np.unique(row_names(keep), return_index=True)[1]
        sizes = keep[rows].sum(axis=1)
        rows, sizes = rows[sizes % count > 0], sizes[sizes % count > 0]
        observed = Observed(count, scores[0], scores[1], sizes, scores[rows])
        if len(rows) > 1:
            self._fits[count] = self._fit(keep[rows], observed, self._fits.get(count))
            found = steadied(self._fits[count], sizes, self._mass(count))
        else:  # One player needs no subsets. Of more, nothing is known.
            found = unfitted(len(rows), count, float(np.ptp(scores)) ** 2 if count > 1 else 0)
        level, variance = self._surrogate.level(observed, found)
        return Estimate(observed, found, found.slopes + level, found.variances + variance, rows)

    def _fit(self, keep: Flags, observed: Observed, earlier: Fit | None) -> Fit:
        """From the second round on, with a proxy if that leaves less error."""
        count, mass = observed.players, self._mass(observed.players)
        plain = fit(keep, observed.scores, mass, earlier)
        if not (earlier and len(keep) >= LEAST_ROWS_PER_UNIT * count and plain.variances.any()):
            return plain
        basis, last = curves(count)[observed.sizes], self._proxies.get(count, NO_PROXY)
        self._proxies[count] = fit_proxy(keep, observed.scores, basis, mass, last, self._random)
        aided = fit(keep, observed.scores, mass, earlier, self._proxies[count])
        return min(plain, aided, key=lambda own: own.variances.sum())

    def _mass(self, count: int) -> Floats:
        mass = np.pad(self._surrogate.mass(count)[1:-1], 1)
        return np.asarray(mass / mass.sum())

    def _density(self, cost: Floats) -> Floats:
        """Neyman's allocation: more of the sizes that are noisy, and of those that are cheap."""
        kept = np.arange(self._count + 1) / self._count
        noise = (kept + 0.03) ** -0.5  # Until it is measured: short texts vary most.
        misses = np.zeros(len(self._keep))
        for estimate in self.estimates:
            misses[estimate.rows] += estimate.fit.misses**2
        if misses.any():
            basis = curves(self._count)
            near = basis[self._keep.sum(axis=1)]
            noise = np.sqrt(basis @ (misses @ near / np.maximum(near.sum(axis=0), 1e-9)))
            noise += noise.mean() / 10
        spread = np.maximum(kept * (1 - kept), 1e-9)
        return np.asarray(self._mass(self._count) * noise / np.sqrt(spread * cost))
