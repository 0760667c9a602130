"""Finds words, as spans of code points, in any script."""

import re
from collections.abc import Iterable, Iterator
from sys import maxunicode
from unicodedata import normalize

from mkdocs_attention.core.text.patterns import ATTACHED, GRAPHEME, compiled

Span = tuple[int, int]

# Chinese and Japanese have no spaces; without a dictionary, a character is the honest unit.
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_IDEOGRAPH}--{ATTACHED}]"
_RUN = rf"{_LETTER}[{_LETTER}{ATTACHED}\u00ad_]*+"
# web/word_finder.js has this pattern too.
_WORD = rf"""
      (?:https?://|www\.)[!#-;=?-~]*[A-Za-z0-9/=_]{ATTACHED}*
    | \p{{GCB=Prepend}}{{0,8}}+ (?:(?<!\w)[@\#])? {_RUN}
      (?: (?:['’\-‐‑] | (?<=\d)[.,](?=\d)) {_RUN} )*+
    | (?<![\d)\]]) (?:[:;]['\-]?[()DPp/|]|<3) (?![\w/.,]|{ATTACHED})
    | (?=[{_IDEOGRAPH}\p{{Regional_Indicator}}[\p{{Extended_Pictographic}}--[©®™]]]) {GRAPHEME}
"""
_INNER_SPACE = re.compile(r"(?<=\S)\s+(?=\S)")


def find_words(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Words, numbers, addresses, emoji and emoticons. Punctuation lies between them."""
    # Letting other threads run at each word would cost a fifth of the time.
    return (own.span() for own in compiled(_WORD).finditer(text, start, end, concurrent=False))


def count_words(text: str, start: int = 0) -> int:
    return len(compiled(_WORD).findall(text, start))


def fold(word: str) -> str:
    """The form under which occurrences of a word, or of a phrase, count as the same."""
    if not word.isalnum():
        word = _INNER_SPACE.sub(" ", word)
    return normalize("NFC", word.lower()).replace("’", "'")


def number_occurrences(words: Iterable[str]) -> list[tuple[str, int]]:
    """Each word, folded, with the count of its occurrences so far."""
    counts: dict[str, int] = {}
    occurrences = []
    for word in map(fold, words):
        counts[word] = counts.get(word, 0) + 1
        occurrences.append((word, counts[word]))
    return occurrences


def occurrence_suffixes(words: Iterable[str]) -> list[str]:
    """What tells each word from its repeats, as in trial-2. A word that has none needs none."""
    occurrences = number_occurrences(words)
    repeated = {word for word, number in occurrences if number > 1}
    return [f"-{number}" * (word in repeated) for word, number in occurrences]


def character_classes() -> dict[str, list[int]]:
    """Those that `_WORD` is made of, for web/word_finder.js: the edges of their ranges.

    A browser lacks some of them, and has the rest from another version of Unicode.
    """
    classes = {
        "letter": _LETTER,
        "attached": ATTACHED,
        "extend": r"\p{GCB=Extend}",
        "prepend": r"\p{GCB=Prepend}",
        "word": r"\w",
        "digit": r"\d",
        "ideograph": _IDEOGRAPH,
        "pictograph": r"\p{Extended_Pictographic}",
    }
    every = "".join(map(chr, range(maxunicode + 1)))
    return {
        name: [edge for run in compiled(f"{source}+").finditer(every) for edge in run.span()]
        for name, source in classes.items()
    }
