"""Finds sentences, as spans of code points."""

from itertools import pairwise

from mkdocs_attention.text.passage import Passage
from mkdocs_attention.text.patterns import compiled
from mkdocs_attention.text.words import Span

_END = r"""
      (?<!\b(?:e\.g|i\.e|vs|al|cf|ca|approx|Dr|Mrs?|Ms|Prof|St|Figs?|No|U\.S))
      (?<![.!?…]) [.!?…]++ ["'”’)\]]*+ \s++ (?!\p{Ll}\p{Ll}*+\b)
    | [。！？]++ [”’」』）]*+
    | [؟।]++ \s++
    | \n [^\S\n]*+ \n
"""


def find_sentences(passage: Passage) -> list[Span]:
    """Sentences without the space around them. A title and each segment of a pair end one."""
    text = passage.text
    cuts = {0, len(text), passage.body_at, passage.pair_at or 0}
    cuts.update(match.end() for match in compiled(_END).finditer(text))
    sentences = []
    for start, end in pairwise(sorted(cuts)):
        piece = text[start:end]
        if piece.strip():
            sentences.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return sentences
