"""Numbers and dates, as exports and spreadsheets spell them."""

import re
from contextlib import suppress
from math import isfinite

Date = tuple[int, ...]
"""A year, then as much of the month and day as is known."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b")
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:e.+)?"
    )
    for mark, group in (".,", ",.")
}
_GROUPING = {mark: re.compile(rf"[^-+\de{mark}]") for mark in ".,"}
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}[-/.](\d\d?)(?!\d)(?:[-/.](\d\d?)(?!\d))?")
_YEAR_LAST = re.compile(r"(?:(\d\d?)([-/.]) ?)?(\d\d?)[-/.] ?\d{4}")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:")
_PACKED = re.compile(r"([12]\d{3})(0[1-9]|1[0-2])([0-3]\d)")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_DATE_WORDS = re.compile(r"spring|summer|autumn|fall|winter|[ap]m|utc|gmt|st|nd|rd|th")


def read_number(cell: str, mark: str) -> float | None:
    """The number, if the cell is one where `mark` is the decimal point or comma."""
    cell = " ".join(cell.replace("−", "-").lower().split())
    if _NUMBERS[mark].fullmatch(cell):
        with suppress(ValueError):
            number = float(_GROUPING[mark].sub("", cell).replace(mark, "."))
            return number if isfinite(number) else None
    return None


def read_dates(cell: str, *, in_prose: bool = False) -> dict[str, Date]:
    """The date under each order, "dmy" and "mdy", that makes sense of the cell.

    `in_prose` finds a year among any words, for a column known to hold dates.
    """
    cell = cell.strip().lower()
    if in_prose and (packed := _PACKED.fullmatch(cell)):
        cell = "-".join(packed.groups())
    if not (found := _YEAR.search(cell)):
        return {}
    if not (in_prose or _TIMESTAMP.match(cell)):
        words = re.findall(r"[^\W\d_]+", _MONTH.sub("", cell))
        if not all(map(_DATE_WORDS.fullmatch, words)):
            return {}
    year = int(found[0])
    if (parts := _YEAR_LAST.match(cell)) and parts[1]:
        first, second = int(parts[1]), int(parts[3])
        orders = {"dmy": (year, second, first), "mdy": (year, first, second)}
        return {
            order: date
            for order, date in orders.items()
            if date[1] <= 12 and (order == "dmy" or parts[2] != ".")
        }
    if parts:
        rest = [parts[3]]
    elif parts := _YEAR_FIRST.match(cell):
        rest = list(filter(None, parts.groups()))
    elif month := _MONTH.search(cell):
        rest = [str(_MONTHS.index(month[1]) + 1), *_DAY.findall(cell)[:1]]
    else:
        rest = []
    is_month = rest and 1 <= int(rest[0]) <= 12
    return dict.fromkeys(("dmy", "mdy"), (year, *map(int, rest)) if is_month else (year,))
