"""Thresholds as figures print them. web/thresholds.js prints the same."""

from decimal import Decimal
from math import ceil, log10
from typing import Self

from mkdocs_attention.figures.numbers import RAISED

MOST_PLACES = 14
"""Of a percentage. A float near 1 has no more."""
TINY = Decimal("0.00001")


class Worded(float):
    """A number that claims check, with the words that prose prints for it."""

    text: str

    def __new__(cls, value: float, text: str) -> Self:
        made = super().__new__(cls, value)
        made.text = text
        return made


def threshold_text(threshold: float) -> str:
    """Scores may crowd near 0 or 1, so two digits of the distance from the nearer end are kept."""
    return f"{threshold:.{_places(threshold)}%}"


def exact_text(threshold: float, fewest: int = 1) -> str:
    """Every digit of it, with `fewest` decimals or more."""
    exact = Decimal(repr(threshold))
    gap = min(exact, 1 - exact)
    if 0 < gap < TINY and (gap == exact or not fewest):
        digits, _, power = f"{gap.normalize():e}".partition("e")
        small = f"{digits}×10{power.translate(RAISED)}".removeprefix("1×")
        return small if gap == exact else f"1−{small}"
    return f"{exact:.{max(-int(exact.normalize().as_tuple().exponent) - 2, fewest)}%}"


def beside_threshold(chance: float, threshold: float) -> tuple[str, str]:
    """Both, with the digits that it takes to tell which is the larger."""
    for places in range(_places(threshold), MOST_PLACES + 1):
        if chance == threshold or f"{chance:.{places}%}" != f"{threshold:.{places}%}":
            break
    # Rounding never claims certainty.
    least = 10.0 ** -(places + 2)
    sign = ">" if chance > 1 - least else "<" if chance < least else ""
    return f"{sign}{min(max(chance, least), 1 - least):.{places}%}", f"{threshold:.{places}%}"


def _places(threshold: float) -> int:
    gap = min(threshold, 1 - threshold)
    return min(max(ceil(-log10(gap) - 1e-6) - 1, 1), MOST_PLACES) if gap > 0 else 1
