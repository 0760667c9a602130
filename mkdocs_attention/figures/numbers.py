"""Numbers as figures print them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import ceil, floor, isfinite, log10

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def weight(value: float, digits: int = 3) -> str:
    """To significant digits, with a true minus sign."""
    return f"{float(f'{value:.{digits}g}') + 0.0:g}".replace("-", "−")


def estimate(value: float, error: float | None) -> str:
    """A weight; and if it was sampled, two standard errors, which make a rough 95% interval."""
    return f"{weight(value)} ± {weight(2 * error, 2)}" if error else weight(value)


def percent(value: float) -> str:
    return f"{weight(value * 100)}%"


def probability(value: float) -> str:
    """Rounding never claims certainty."""
    if value > 0.999:
        return ">99.9%"
    return "<0.1%" if value < 0.001 else f"{value:.1%}"


def chance(value: float) -> str:
    """A token's probability. Most are small, and two small ones must still be told apart."""
    if value >= 0.01:
        return probability(value)
    if value == 0:
        return "≈0%"
    digits, _, power = f"{value * 100:.1e}".partition("e")
    if int(power) >= -4:
        return f"{value * 100:.{1 - int(power)}f}%"
    return f"{digits}×10{str(int(power) - 2).translate(RAISED)}"


def ratio(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e9 else weight(value)


def share(value: float) -> str:
    if 0 < value < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def score(value: float, places: int = 3) -> str:
    return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def column(values: Iterable[float], digits: int = 3) -> Callable[[float], str]:
    """How to print values that stand together: all with the decimals that the largest needs."""
    largest = max((abs(value) for value in values if isfinite(value)), default=0)
    power = int(f"{largest:.{digits - 1}e}".partition("e")[2])
    if -6 < power < 9:
        return lambda value: score(value, max(digits - 1 - power, 0))
    unit = f"×10{str(power).translate(RAISED)}"
    return lambda value: score(value / 10.0**power, digits - 1) + unit


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun.replace(' or ', 's or ') + 's'}"


def series(words: Sequence[str], conjunction: str) -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def listed(word: str) -> str:
    """In a list, a sign is quoted so as not to read as the list's own punctuation."""
    return word if any(map(str.isalnum, word)) else f"“{word}”"


def ranges(values: Sequence[int]) -> str:
    """As in "0 to 5, 8, 9"."""
    runs = groupby(enumerate(values), lambda pair: pair[1] - pair[0])
    named = ([str(value) for _, value in run] for _, run in runs)
    return ", ".join(f"{own[0]} to {own[-1]}" if own[2:] else ", ".join(own) for own in named)


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round values from `low` to `high`, about `most` of them."""
    rough = (high - low) / most
    if rough < 1e-300:
        return [low]
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    return [n * step for n in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
