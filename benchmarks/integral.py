"""A converged integral of the gradients, which shares no quadrature with ours or with Captum's.

The path is cut into panels. Each is halved until Clenshaw-Curtis rules of 5 and of 9 points agree
on every token's weight, and those weights add up to the true change across the panel.

On a long text, an LSTM's output can jump between two neighbouring float64 numbers. A panel of
10⁻¹² that still holds a jump shares it out as its slopes do, which there all point one way.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

NODES = np.sin(np.pi * np.arange(-4, 5) / 8)
NARROWEST = 2.0**-40


def polynomials(slopes):
    """[panel, degree, token] through [panel, node, token], of all the nodes or every other."""
    nodes = NODES[:: 8 // (slopes.shape[1] - 1)]
    return np.linalg.inv(chebyshev.chebvander(nodes, len(nodes) - 1)) @ slopes


def areas(panels, scores, slopes):
    """[panel, token]."""
    widths, changes = np.diff(panels), scores[:, -1:] - scores[:, :1]
    found = widths / 2 * chebyshev.chebint(polynomials(slopes), lbnd=-1, axis=1).sum(axis=1)
    for at in np.flatnonzero(widths <= NARROWEST):
        steepest = max(slopes[at], key=np.linalg.norm)
        found[at] = changes[at] * steepest / steepest.sum()
    return found


@dataclass
class Integral:
    panels: np.ndarray
    """[panel, its two ends], in order."""
    scores: np.ndarray
    """[panel, node]."""
    slopes: np.ndarray
    """[panel, node, token]."""

    @cached_property
    def weights(self):
        return areas(self.panels, self.scores, self.slopes).sum(axis=0)

    @property
    def residual(self):
        return abs(self.weights.sum() / (self.scores[-1, -1] - self.scores[0, 0]) - 1)

    @property
    def doubling(self):
        """How much the weights changed from 5 points in a panel to 9."""
        rough = areas(self.panels, self.scores, self.slopes[:, ::2])
        return error(rough.sum(axis=0), self.weights)

    def by_rule(self, points, widths):
        """What another rule would find, by interpolation and so without running the model."""
        panel = np.searchsorted(self.panels[1:, 0], points, side="right")
        start, end = self.panels[panel].T
        terms = chebyshev.chebvander(2 * (points - start) / (end - start) - 1, 8)
        shares = np.zeros(self.scores.shape)
        np.add.at(shares, panel, terms * widths[:, None])
        return np.tensordot(shares, self._polynomials, 2)

    @cached_property
    def _polynomials(self):
        return polynomials(self.slopes)


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def integrate(sample, tolerance):
    """`sample` gives a row for each point of the path: the score, and then the tokens' slopes."""
    known, done, panels = {}, [], np.array([[0, 0.25], [0.25, 0.5], [0.5, 0.75], [0.75, 1]])
    while len(panels):
        points = panels[:, :1] + np.diff(panels) * (NODES + 1) / 2
        new = sorted(set(points.flat) - set(known))
        known.update(zip(new, sample(np.array(new)), strict=True))
        table = np.array([[known[point] for point in own] for own in points])
        scores, slopes = table[..., 0], table[..., 1:]
        fine, rough = areas(panels, scores, slopes), areas(panels, scores, slopes[:, ::2])
        missed = fine.sum(axis=1) - (scores[:, -1] - scores[:, 0])
        errors = np.hypot(missed, np.linalg.norm(fine - rough, axis=1))
        settled = (errors < tolerance) | (np.diff(panels)[:, 0] <= NARROWEST)
        done += zip(panels[settled], scores[settled], slopes[settled], strict=True)
        starts, ends = panels[~settled].T
        middles = (starts + ends) / 2
        panels = np.column_stack([[*starts, *middles], [*middles, *ends]])
    done.sort(key=lambda panel: panel[0][0])
    return Integral(*map(np.array, zip(*done, strict=True)))
