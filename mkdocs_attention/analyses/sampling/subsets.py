"""Random subsets of a text's units, none twice, and the weight that each has in an estimate.

An array "by size" has an entry for each size from none of the units to all of them.
"""

from functools import lru_cache
from math import comb

import numpy as np

from mkdocs_attention.analyses.evaluator import row_names
from mkdocs_attention.models.base import Flags, Floats, Integers

COUNTLESS = 10**12
LEAST_IN_STRATUM = 8


@lru_cache(64)
def existing(count: int) -> Floats:
    """By size: how many subsets there are."""
    sizes = (min(size, count - size, 22) for size in range(count + 1))
    return np.array([min(comb(count, size), COUNTLESS) for size in sizes], dtype=float)


def shares(drawn: Integers, mass: Floats) -> Floats:
    """By size: the part of `mass` that one subset stands for. Rare sizes join their neighbours."""
    least, strata, stratum, held = min(LEAST_IN_STRATUM, len(drawn) - 1), [], 0, 0
    for number in drawn.tolist():
        strata.append(stratum)
        held += number
        if held >= least:
            stratum, held = stratum + 1, 0
    joined = np.minimum(strata, max(stratum - 1, 0))
    each: Floats = np.bincount(joined, mass) / np.maximum(np.bincount(joined, drawn), 1)
    return each[joined]


class Subsets:
    """Neither the empty one nor the whole is among them."""

    def __init__(self, count: int, seed: int) -> None:
        self._count, self._random = count, np.random.default_rng(seed)
        self._drawn = np.zeros(count + 1, dtype=np.int64)
        self._seen: set[bytes] = set()

    def draw(self, total: int, density: Floats) -> Flags:
        """[subset, unit]: enough more to make `total`, with sizes as near `density` as can be."""
        most, sizes, found = existing(self._count), np.arange(self._count + 1), []
        lacking = np.maximum(_allot(total, density, most) - self._drawn, 0)
        lacking *= (total - self._drawn.sum()) / lacking.sum()
        start = self._random.uniform(0.001, 0.999)
        wanted = np.diff((lacking.cumsum() + start).astype(np.int64), prepend=0)
        while wanted.any():
            tries = np.rint(wanted * most / np.maximum(most - self._drawn, 1)).astype(np.int64)
            tried = np.repeat(sizes, tries)
            rows = self._random.permuted(sizes[:-1] < tried[:, None], axis=1)
            left, names, fresh = wanted.tolist(), row_names(rows).tolist(), []
            for at, (size, name) in enumerate(zip(tried.tolist(), names, strict=True)):
                if left[size] and name not in self._seen:
                    self._seen.add(name)
                    left[size] -= 1
                    fresh.append(at)
            found.append(rows[fresh])
            self._drawn += wanted - left
            wanted = np.array(left)
        return np.vstack(found)


def _allot(total: int, density: Floats, most: Floats) -> Floats:
    """Share out `total` in proportion to `density`. What a size cannot take goes to the others."""
    is_open, numbers = density > 0, np.zeros(len(density))
    while is_open.any():
        left = total - numbers[~is_open].sum()
        numbers[is_open] = density[is_open] * left / density[is_open].sum()
        if not (is_over := numbers > most).any():
            break
        numbers[is_over] = most[is_over]
        is_open &= ~is_over
    return numbers
