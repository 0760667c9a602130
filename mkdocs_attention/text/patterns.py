"""Patterns over Unicode's properties. They compile on first use, which many builds never reach."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

GRAPHEME = r"\X"


@cache
def compiled(source: str) -> "Pattern[str]":
    import regex

    return regex.compile(source, regex.VERBOSE | regex.VERSION1)
