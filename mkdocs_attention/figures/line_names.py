"""Where a line's name can stand beside it, so that a chart needs no legend."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_attention.figures.measure import most_width

NARROWEST = 234
"""A plot's width on a phone. In any wider one, a name takes a smaller share."""
SIZE, CLEAR, APART = 11, 3, 8
"""In pixels: a name's type, its gap from its own line, and the least from any other."""
STEPS = 20


class Spot(NamedTuple):
    """In shares of the plot, from its lower left."""

    left: float
    right: float
    low: float
    high: float


def name_spots(
    names: Sequence[str], xs: Sequence[float], lines: Sequence[Sequence[float]], height: float
) -> list[Spot] | None:
    """One for each line, clear of all the others; or None if some line has no such place."""

    def extent(line: Sequence[float], left: float, right: float) -> tuple[float, float]:
        within = (y for x, y in zip(xs, line, strict=True) if left < x < right)
        values = [_at(xs, line, left), _at(xs, line, right), *within]
        return min(values), max(values)

    def spots(own: int) -> Iterator[tuple[float, Spot]]:
        """Each with how far its line climbs along it, since a name reads best by a level one."""
        half, gap = most_width(names[own], SIZE) / NARROWEST / 2, APART / height
        for step in range(STEPS):
            left, right = step / STEPS - half, step / STEPS + half
            if left < 0 or right > 1:
                continue
            taken = [extent(line, left, right) for line in lines]
            least, most = taken.pop(own)
            taken += [(at.low, at.high) for at in placed if at.left < right and left < at.right]
            for low in (most + CLEAR / height, least - (CLEAR + SIZE) / height):
                high = low + SIZE / height
                start, end = min(low, least) - gap, max(high, most) + gap
                if low >= 0 and high <= 1 and all(b < start or a > end for a, b in taken):
                    yield most - least, Spot(left, right, low, high)

    placed: list[Spot] = []
    for own in range(len(lines)):
        climb, spot = min(spots(own), default=(0, None))
        if spot is None or climb * height > 2 * SIZE:
            return None
        placed.append(spot)
    return placed


def _at(xs: Sequence[float], ys: Sequence[float], x: float) -> float:
    after = min(max(bisect_right(xs, x), 1), len(xs) - 1)
    share = (x - xs[after - 1]) / (xs[after] - xs[after - 1])
    return ys[after - 1] + share * (ys[after] - ys[after - 1])
