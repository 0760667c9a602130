"""Parts for the versions of a text: swapped by the reader, or set word against word."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_attention.core.text.words import Span
from mkdocs_attention.figures.parts import Panels, Stack


@dataclass(frozen=True)
class Packed(Panels):
    """A page shows the first. It carries the others compressed, for web/swap.js to put in."""


@dataclass(frozen=True)
class Aligned(Stack):
    """Each of its parts is a label and a text. Their lines take turns, so that the stretches of a
    column stand one under another. A page needs web/aligned.js for that."""

    role: str = "aligned"
    columns: Sequence[Sequence[Span]] = ()


def in_page(text: str, start: int, end: int) -> int:
    """The distance between two places, as a script counts it."""
    size = len(text[min(start, end) : max(start, end)].encode("utf-16-le")) // 2
    return size if start <= end else -size
