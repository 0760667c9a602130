"""Whether a document has some word or phrase."""

import re

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.phrases import Phrases, has_phrase, pieces_of

_HYPHEN = re.compile(r"(?<=\w)[-‐‑](?=\w)")
# A hyphen or an apostrophe inside a word, or the sign that opens a handle or a hashtag.
_JOINTS = re.compile(r"[-‐‑'’@#](?=\w)(?:(?<=\w.)|(?<=[@#]))")


class Search:
    """As a database of abstracts does, it finds "placebo" in "placebo-controlled" too."""

    def __init__(self, phrases: Phrases) -> None:
        if not all(map(pieces_of, phrases)):
            raise SafeError("'contains' needs a word or a phrase.")
        self._phrases = phrases
        self._parted = tuple(_HYPHEN.sub(" ", phrase) for phrase in phrases)

    def finds(self, passage: Passage) -> bool:
        if has_phrase(passage, self._phrases):
            return True
        parted = Passage(_JOINTS.sub(" ", passage.text), passage.body_at, passage.pair_at)
        return has_phrase(parted, self._parted)
