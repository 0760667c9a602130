"""LIME and SHAP by their definitions. `value` takes a sorted tuple of the places that are kept."""

from itertools import combinations
from math import comb

import numpy as np
from sklearn.linear_model import LinearRegression


def shapley(value, count):
    return [
        sum(
            (value(tuple(sorted((*others, at)))) - value(others)) / count / comb(count - 1, size)
            for size in range(count)
            for others in combinations(sorted({*range(count)} - {at}), size)
        )
        for at in range(count)
    ]


def lime_weights(value, count):
    """With their R². Each size but the whole is as likely; that is one sample in 5,000."""
    subsets = [own for size in range(count + 1) for own in combinations(range(count), size)]
    keep = np.array([[at in own for at in range(count)] for own in subsets])
    chance = [1 / count / comb(count, len(own)) for own in subsets[:-1]] + [1 / 5000]
    weights = np.exp(-((1 - np.sqrt(keep.mean(axis=1))) ** 2) / 0.125) * chance
    scores = [float(value(own)) for own in subsets]
    line = LinearRegression().fit(keep, scores, weights)
    return line.coef_, line.score(keep, scores, weights)
