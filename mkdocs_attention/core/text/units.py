"""Groups a model's tokens into the units that a figure shows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.patterns import GRAPHEME, compiled
from mkdocs_attention.core.text.phrases import Phrases, find_phrases
from mkdocs_attention.core.text.sentences import find_sentences
from mkdocs_attention.core.text.words import Span, find_words

UNITS = ("word", "token", "sentence")
Grouping = str | Phrases
"""One of `UNITS`; or phrases, with the rest of the text in words."""


class Unit(NamedTuple):
    span: Span
    tokens: tuple[int, ...]
    """Positions in the list of token spans."""


def unit_name(unit: Grouping) -> str:
    return unit if isinstance(unit, str) else "word or phrase"


def phrases_of(unit: Grouping) -> Phrases:
    return () if isinstance(unit, str) else unit


def group_tokens(passage: Passage, tokens: Sequence[Span | None], unit: Grouping) -> list[Unit]:
    """Units in reading order, never overlapping and never splitting a grapheme.

    A token without a span (a special one) joins no unit. A token outside every word, such as
    punctuation, is a unit of its own.
    """
    placed = sorted((span, index) for index, span in enumerate(tokens) if span is not None)
    if not placed:
        return []
    first, last = placed[0][0][0], max(end for (_, end), _ in placed)
    first, last = _grapheme_at(passage.text, first)[0], _grapheme_at(passage.text, last - 1)[1]
    wholes = _wholes(passage, unit, first, last)
    starts = [start for start, _ in wholes]
    groups: list[tuple[int, int, list[int]]] = []
    for (start, end), index in placed:
        opening = bisect_right(starts, start) - 1
        closing = bisect_right(starts, end - 1) - 1
        if opening >= 0 and wholes[opening][1] > start:
            start = wholes[opening][0]
        if closing >= 0 and wholes[closing][1] > end:
            end = wholes[closing][1]
        if groups and start < groups[-1][1]:
            start, reach, members = groups.pop()
            end = max(end, reach)
        else:
            members = []
        members.append(index)
        groups.append((start, end, members))
    return [Unit((start, end), tuple(members)) for start, end, members in groups]


def _grapheme_at(text: str, position: int) -> Span:
    clusters = compiled(GRAPHEME).finditer(text, text.rfind(" ", 0, max(position - 1, 0)) + 1)
    return next(cluster.span() for cluster in clusters if cluster.end() > position)


def _wholes(passage: Passage, unit: Grouping, first: int, last: int) -> list[Span]:
    """The spans that must not be divided, within the part that was read."""
    text = passage.text
    if unit == "sentence":
        return _within(find_sentences(passage), first, last)
    if not isinstance(unit, str):
        wholes: list[Span] = []
        for start, end in _within(find_phrases(passage, tuple(unit)), first, last):
            wholes += [*_wholes(passage, "word", first, start), (start, end)]
            first = end
        return wholes + _wholes(passage, "word", first, last)
    words = list(find_words(text, first, last)) if unit == "word" else []
    if text.isascii():
        return words
    wholes, position = [], first
    for start, end in [*words, (last, last)]:
        if start - position > 1:  # One character cannot be divided.
            wholes += [own.span() for own in compiled(GRAPHEME).finditer(text, position, start)]
        wholes.append((start, end))
        position = end
    return wholes[:-1]


def _within(spans: Sequence[Span], first: int, last: int) -> list[Span]:
    """They are in order, and do not overlap."""
    met = spans[bisect_right(spans, first, key=itemgetter(1)) : bisect_left(spans, (last, 0))]
    return [(max(start, first), min(end, last)) for start, end in met]
