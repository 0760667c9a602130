"""Explained texts in columns, so that each word stands against its counterpart."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.alignment import Column, align, differs
from mkdocs_attention.core.text.words import Span, count_words, find_words
from mkdocs_attention.figures.prose import direction
from mkdocs_attention.figures.versions import in_page

LEAST_SHARED = 0.25
"""Of a text's words. With fewer in common, columns would only scatter the texts."""
FEW_WORDS = 4


class Columns:
    """Of the parts that the model read."""

    def __init__(self, found: Sequence[Explanation]) -> None:
        self._found, self.texts = found, [own.text for own in found]
        self.extents = list(map(_read, found))
        cuts = list(map(_cuts, found, self.extents))
        segments = [_segments(*own) for own in zip(found, cuts, strict=True)]
        if len(set(map(len, segments))) > 1:
            segments = [[own] for own in cuts]
        self._fine = [
            own for part in zip(*segments, strict=True) for own in align(self.texts, part)
        ]
        self.has_differences = any(self._differs(own, 0) for own in self._fine)
        each = zip(*self._joined(), strict=True)
        self.columns: list[Column] = list(zip(*map(_signs_held, self.texts, each), strict=True))

    @property
    def is_close(self) -> bool:
        """Whether each text has enough in common with the first."""
        for at in range(1, len(self.texts)):
            both = self.texts[0], self.texts[at]
            words = [
                [
                    text[slice(*span)].strip().casefold()
                    for text, span in zip(both, (own[0], own[at]), strict=True)
                ]
                for own in self._fine
            ]
            counts = [sum(any(map(str.isalnum, pair[side])) for pair in words) for side in (0, 1)]
            shared = sum(a == b and any(map(str.isalnum, a)) for a, b in words)
            if max(counts) > FEW_WORDS and shared < max(LEAST_SHARED * min(counts), 1):
                return False
        return True

    def changed(self, at: int) -> frozenset[int]:
        """The units of one text that hold a difference."""
        spans = (own[at] for own in self._fine if self._differs(own, at))
        return frozenset(unit for span in spans for unit in units_within(self._found[at], span))

    def data(self) -> dict[str, object]:
        """For each text, the length of its stretch of each column; and the columns that differ."""
        lengths = [
            [in_page(text, *own[at]) for own in self.columns] for at, text in enumerate(self.texts)
        ]
        differing = [
            [n for n, own in enumerate(self.columns) if self._differs(own, at)]
            for at in range(len(self.texts))
        ]
        return {"cells": lengths, "differing": differing}

    def _differs(self, column: Column, at: int) -> bool:
        """A word is not missing from a text just because the model stopped short of it there."""
        ends = zip(self.texts, self.extents, column, strict=True)
        is_past = any(span == (end, end) and end < len(text) for text, (_, end), span in ends)
        return not is_past and differs(self.texts, column, at)

    def _joined(self) -> Iterator[Column]:
        """No line starts at a comma, or within a word; and opposite words keep their order."""
        last, base = self._fine[0], direction(self.texts[0])
        was_opposite = self._is_opposite(last, base)
        for column in self._fine[1:]:
            is_opposite = self._is_opposite(column, base)
            if (was_opposite and is_opposite) or self._clings(last, column):
                last = tuple((a[0], b[1]) for a, b in zip(last, column, strict=True))
            else:
                yield last
                last = column
            was_opposite = is_opposite
        yield last

    def _is_opposite(self, column: Column, base: str) -> bool:
        ways = (
            direction(text[slice(*span)]) for text, span in zip(self.texts, column, strict=True)
        )
        return any(way not in ("", base) for way in ways)

    def _clings(self, before: Column, column: Column) -> bool:
        for found, (first, start), (_, end) in zip(self._found, before, column, strict=True):
            text, (left, right) = found.text, found.focus or (0, 0)
            if first < start < end and not text[start - 1].isspace():
                is_sign = not (count_words(text[first:start]) and count_words(text[start:end]))
                if is_sign or (text[start - 1 : start + 1].isascii()):
                    return True
            if left < start < right:
                return True
        return False


def units_within(found: Explanation, span: Span) -> range:
    """Those that share a character with it."""
    start, end = span
    first = bisect_left(found.spans, start + 1, key=itemgetter(1))
    return range(first, bisect_left(found.spans, end, key=itemgetter(0)) if start < end else first)


def _signs_held(text: str, spans: Sequence[Span]) -> list[Span]:
    """A comma stays with its word, though another text has words between them."""
    held, last = list(spans), 0
    for at, (start, end) in enumerate(spans):
        is_loose = start and not text[start - 1].isspace() and not count_words(text[start:end])
        if start < end and is_loose:
            held[last : at + 1] = [(held[last][0], end), *[(end, end)] * (at - last)]
        elif start < end:
            last = at
    return held


def _read(found: Explanation) -> Span:
    start, end = found.spans[0][0], found.spans[-1][1]
    before, after = count_words(found.text[:start]), count_words(found.text, end)
    # A model may pass over a word or two, such as an emoji, in which the texts differ.
    most = 0 if found.cut_short else FEW_WORDS
    return start if before > most else 0, end if after > most else len(found.text)


def _cuts(found: Explanation, extent: Span) -> list[int]:
    """Where each word and each run of signs starts, unless that is within a unit."""
    text, (first, last) = found.text, extent
    edges = set(chain(*find_words(text, first, last), *found.spans))
    edges |= {at for at in range(first + 1, last) if text[at - 1].isspace()}
    inside = {at for start, end in found.spans for at in range(start + 1, end)}
    kept = (at for at in edges - inside if first < at < last and not text[at].isspace())
    return [first, *sorted(kept), last]


def _segments(found: Explanation, cuts: list[int]) -> list[list[int]]:
    """A title stands against a title, and a pair's second text against another."""
    passage = found.passage
    ends = [
        bisect_left(cuts, at)
        for at in (passage.body_at, passage.pair_at or 0)
        if cuts[0] < at < cuts[-1]
    ]
    return [cuts[a : b + 1] for a, b in zip([0, *ends], [*ends, len(cuts)], strict=True)]
