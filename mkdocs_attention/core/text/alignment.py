"""Sets texts word against word."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from operator import eq

from mkdocs_attention.core.text.words import Span, fold

Column = tuple[Span, ...]
"""A stretch of each text, which may be empty. A text's stretches, in order, make the whole."""
Place = tuple[int, int]
"""Where a word stands against the first text: before which of its words, and how far down."""
_AGAINST = 1 << 30


def align(texts: Sequence[str], cuts: Sequence[Sequence[int]]) -> list[Column]:
    """`cuts` are, for each text, where its words start and where the last ends."""
    words = [
        [fold(text[start:end].strip()) for start, end in pairwise(own)]
        for text, own in zip(texts, cuts, strict=True)
    ]
    places = [set(_places(words[0], own)) for own in words]
    columns, taken = [], [0] * len(texts)
    for place in sorted(set().union(*places)):
        after = [count + (place in own) for count, own in zip(taken, places, strict=True)]
        columns.append(tuple((c[a], c[b]) for c, a, b in zip(cuts, taken, after, strict=True)))
        taken = after
    return columns


def differs(texts: Sequence[str], column: Column, at: int) -> bool:
    """Whether a text differs there from the first; or the first from any."""
    words = [text[slice(*span)].strip() for text, span in zip(texts, column, strict=True)]
    return words[at] != words[0] if at else len(set(words)) > 1


def _shared_start(first: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, first, other)))


def _places(first: list[str], other: list[str]) -> Iterator[Place]:
    """For each word of `other`. Words that replace others stand against them, in turn."""
    # The matcher takes quadratic time, and most pairs differ only somewhere in the middle.
    head = _shared_start(first, other)
    tail = _shared_start(first[head:][::-1], other[head:][::-1])
    middles = first[head : len(first) - tail], other[head : len(other) - tail]
    yield from ((at, _AGAINST) for at in range(head))
    matcher = SequenceMatcher(None, *middles, autojunk=len(middles[1]) > 1000)
    for _, start, end, left, right in matcher.get_opcodes():
        for step in range(right - left):
            extra = step - (end - start)
            yield (head + start + step, _AGAINST) if extra < 0 else (head + end, extra)
    yield from ((at, _AGAINST) for at in range(len(first) - tail, len(first)))
