"""From words to rows of the embedding table."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mkdocs_attention.core.text.words import fold

PADDING = 0
UNKNOWN = 1
RESERVED = 2
REMEMBERED_WORDS = 2**15
_DIGIT = re.compile(r"\d")


def mask_digits(word: str) -> str:
    """The entry shared by numbers of one form: '00-year-old' stands for any such age."""
    return _DIGIT.sub("0", word)


class Vocabulary:
    """Folded words, numbered after the reserved ids, so that no text can spell one of those."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._ids = {word: index for index, word in enumerate(words, RESERVED)}
        self.id_of = lru_cache(REMEMBERED_WORDS)(self._id_of)

    def __len__(self) -> int:
        return RESERVED + len(self.words)

    def _id_of(self, word: str) -> int:
        folded = fold(word)
        return self._ids.get(folded) or self._ids.get(mask_digits(folded), UNKNOWN)
