"""Finds the phrases that an author names, as spans of code points."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.patterns import GRAPHEME, compiled
from mkdocs_attention.core.text.words import Span, find_words, fold

Phrases = tuple[str, ...]

# These scripts put no space between words, so a phrase may start or end within a run of letters.
_UNSPACED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_END = ""


@lru_cache(maxsize=256)  # Each chunk of a text asks.
def find_phrases(passage: Passage, phrases: Phrases) -> list[Span]:
    """In reading order. Of two that overlap, the one that starts first; or else the longer."""
    spans: list[Span] = []
    longest = dict(span for span, _ in _occurrences(passage, phrases))
    for start in sorted(longest):
        if not spans or spans[-1][1] <= start:
            spans.append((start, longest[start]))
    return spans


def has_phrase(passage: Passage, phrases: Phrases) -> bool:
    """The text is read no further than the first of them."""
    return any(_occurrences(passage, phrases))


def absent_phrases(phrases: Phrases, passages: Iterable[Passage]) -> Phrases:
    """Those in none of the passages, which are read no further than is needed."""
    for passage in passages if phrases else ():
        found = {phrase for _, own in _occurrences(passage, phrases) for phrase in own}
        if not (phrases := tuple(phrase for phrase in phrases if phrase not in found)):
            break
    return phrases


def words_and_phrases(text: str, found: Sequence[Span], first: int, last: int) -> Iterator[Span]:
    """In a stretch of a text: the phrases `found` that lie wholly within, and the other words."""
    for start, end in islice(found, bisect_left(found, (first, 0)), None):
        if end > last:
            break
        yield from (*find_words(text, first, start), (start, end))
        first = end
    yield from find_words(text, first, last)


def pieces_of(phrase: str) -> list[str]:
    """Its words and signs, in the form under which they match."""
    return [_form(phrase[start:end]) for start, end in _pieces(phrase, 0, len(phrase))]


def _occurrences(passage: Passage, phrases: Phrases) -> Iterator[tuple[Span, list[str]]]:
    """By their ends. None runs on from a title, or from the first segment of a pair."""
    text, tree = passage.text, _tree(phrases)
    squeezed = _squeezed(text)  # Most documents have no phrase, which this tells quickly.
    if not any(own in squeezed for own in _all_squeezed(phrases)):
        return
    for segment in pairwise(sorted({0, passage.body_at, passage.pair_at or 0, len(text)})):
        begun: list[tuple[int, dict[str, Any]]] = []
        for start, end in _pieces(text, *segment):
            form = _form(text[start:end])
            begun = [(at, node[form]) for at, node in (*begun, (start, tree)) if form in node]
            yield from (((at, end), node[_END]) for at, node in begun if _END in node)


@lru_cache(maxsize=16)
def _tree(phrases: Phrases) -> dict[str, Any]:
    """Each piece leads to those that may follow it, and `_END` to the phrases that end there."""
    tree: dict[str, Any] = {}
    for phrase in phrases:
        node = tree
        for piece in pieces_of(phrase):
            node = node.setdefault(piece, {})
        node.setdefault(_END, []).append(phrase)
    return tree


@lru_cache(maxsize=16)
def _all_squeezed(phrases: Phrases) -> list[str]:
    return list(map(_squeezed, phrases))


def _squeezed(text: str) -> str:
    return _form("".join(text.split()).replace("\u200b", ""))


def _pieces(text: str, first: int, last: int) -> Iterator[Span]:
    """Words, and each sign between them."""
    for start, end in chain(find_words(text, first, last), [(last, last)]):
        if compiled(_UNSPACED).search(text, start, end):
            continue
        if text[first:start] != " ":
            signs = compiled(GRAPHEME).finditer(text, first, start)
            yield from (sign.span() for sign in signs if sign[0].strip().strip("\u200b"))
        if start < end:
            yield start, end
        first = end


def _form(piece: str) -> str:
    # The small form of Turkish İ is an i with a second dot.
    return fold(piece).casefold().replace("i\u0307", "i")
