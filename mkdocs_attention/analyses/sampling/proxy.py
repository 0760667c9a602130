"""A stand-in for the model, whose effects cost nothing to measure. Only the rest is sampled.

It is a mean of the units' values, in which some count more than others, as under attention. So one
strong word drowns the rest, and two that say the same cover for each other. No sum can do that.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from mkdocs_attention.models.base import Flags, Floats

LEAST_ROWS_PER_UNIT = 3
PENALTY, STEPS, MOST_LOG = 0.03, 30, 12
FREEDOM = 0.8
"""The degrees of freedom that it takes for each unit, beyond those of a sum. By calibration."""
GAINS_PER_ROW = 150
"""How many of the proxy's gains are drawn for each real sample, so that they add little noise."""


@dataclass(frozen=True)
class Proxy:
    parameters: Floats
    """Where the next fit starts."""
    scores: Floats
    """[row], but for a curve of the size."""
    slopes: Floats
    """[unit]: its effects under the mass, summing to 0."""
    noise: Floats
    """[unit]: their variances."""
    optimism: float
    """By what factor it would miss other rows more than those that it was fitted to."""


_ZERO = np.zeros(1)
NO_PROXY = Proxy(_ZERO, _ZERO, _ZERO, _ZERO, 1)


def fit_proxy(
    keep: Flags,
    scores: Floats,
    basis: Floats,
    mass: Floats,
    earlier: Proxy,
    random: np.random.Generator,
) -> Proxy:
    """`basis` is [row, curve], for what the size alone does."""
    count, kept, scale = keep.shape[1], keep.astype(float), scores.std() or 1
    axes = np.linalg.qr(basis)[0]

    def unpack(parameters: Floats) -> tuple[Floats, Floats]:
        """Each unit's value; and how much it counts, then the same for a unit of 0 always kept."""
        return parameters[:count], np.exp(parameters[count:].clip(-MOST_LOG, MOST_LOG))

    def means(values: Floats, heeds: Floats) -> tuple[Floats, Floats]:
        totals = kept @ heeds[:-1] + heeds[-1]
        return kept @ (heeds[:-1] * values) / totals, totals

    def loss(parameters: Floats) -> tuple[float, Floats]:
        values, heeds = unpack(parameters)
        fitted, totals = means(values, heeds)
        misses = fitted - scores / scale
        misses -= axes @ (misses @ axes)
        toward, away = (misses / totals) @ kept, misses * fitted / totals
        by_heed = np.append(values * toward - away @ kept, -away.sum())
        slope = np.append(heeds[:-1] * toward, heeds * by_heed) + PENALTY * parameters
        return float(misses @ misses + PENALTY * parameters @ parameters) / 2, slope

    start = np.broadcast_to(earlier.parameters, 2 * count + 1)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    values, heeds = unpack(found)
    orders = max(GAINS_PER_ROW * len(keep) // count, 10)
    slopes, noise = _effects(values * scale, heeds, mass, orders, random)
    optimism = (len(keep) - count) / (len(keep) - count - FREEDOM * count)
    return Proxy(found, means(values, heeds)[0] * scale, slopes, noise, optimism)


def _effects(
    values: Floats, heeds: Floats, mass: Floats, orders: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """From what each unit gains as the text is built up in random orders."""
    count = len(values)
    order = random.permuted(np.broadcast_to(np.arange(count), (orders, count)), axis=1)
    totals = heeds[order].cumsum(axis=1) + heeds[-1]
    gains = np.diff((heeds[:-1] * values)[order].cumsum(axis=1) / totals, prepend=0)
    gains = (gains - gains.mean(axis=0)) * _by_place(mass)
    slopes, squares = (np.bincount(order.ravel(), (gains**n).ravel()) / orders for n in (1, 2))
    return slopes - slopes.mean(), np.maximum(squares - slopes**2, 0) / orders


def _by_place(mass: Floats) -> Floats:
    """How much a gain counts at each place in an order, for each size to have its mass.

    A size's mass is a mean of two neighbouring places'. That is solved outward from the middle,
    the way in which errors shrink.
    """
    count = len(mass) - 1
    wanted, middle = mass * (count - 1), count // 2
    places = np.full(count, wanted[middle])
    for size in range(middle + 1, count):
        places[size] = (count * wanted[size] - (count - size) * places[size - 1]) / size
    for size in range(middle, 0, -1):
        places[size - 1] = (count * wanted[size] - size * places[size]) / (count - size)
    return places
