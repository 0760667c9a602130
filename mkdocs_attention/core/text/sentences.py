"""Finds sentences, as spans of code points."""

from functools import lru_cache
from itertools import pairwise

from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.patterns import compiled
from mkdocs_attention.core.text.words import Span

_END = r"""
      (?<!\b(?:e\.g|i\.e|vs|al|cf|ca|approx|[Dd]r|[Mm]rs?|Ms|Prof|St|Figs?|No|U\.S))
      (?<![.!?…]) [.!?…]++ ["'”’)\]]*+ \s++
    | [。！？]++ [”’」』）]*+
    | (?<![؟।]) [؟।]++ \s++
    | \n [^\S\n]*+ \n
"""

_SMALL_WORD = r"\p{Ll}++\b"


@lru_cache(maxsize=256)  # Each chunk of a text asks.
def find_sentences(passage: Passage) -> list[Span]:
    """Sentences without the space around them. A title and each segment of a pair end one."""
    text = passage.text
    cuts = {0, len(text), passage.body_at, passage.pair_at or 0}
    has_capitals = not text.islower()
    for match in compiled(_END).finditer(text):
        # Where sentences start with capitals, a small word shows that a full stop ended none.
        if not (
            has_capitals and "." in match[0] and compiled(_SMALL_WORD).match(text, match.end())
        ):
            cuts.add(match.end())
    sentences = []
    for start, end in pairwise(sorted(cuts)):
        piece = text[start:end]
        if piece.strip():
            sentences.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return sentences
