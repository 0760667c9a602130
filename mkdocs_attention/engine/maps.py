"""Maps: imported weights with no model's prediction, such as the words that people marked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import Span, find_words
from mkdocs_attention.corpus.document import Document

_PIECE = re.compile(r"\w+|\S")


def is_map(line: Explanation) -> bool:
    return line.has_classes and not line.probabilities and line.score is None


def with_spans(record: Any) -> Any:
    """In a document where people marked nothing, every word weighs zero."""
    is_unmarked = isinstance(record, dict) and record.get("spans") == record.get("weights") == []
    if not is_unmarked or record.get("probabilities") or not isinstance(record.get("text"), str):
        return record
    words = list(find_words(record["text"]))
    return record | {"spans": words, "weights": [0] * len(words)}


def in_full(line: Explanation) -> Explanation:
    """A map that lists only its marked stretches gives each word a weight: the rest were read."""
    if not is_map(line) or len(set(line.weights)) > 1 or line.weights[0] <= 0:
        return line
    marked = {at for start, end in line.spans for at in range(start, end)}
    words = list(find_words(line.text))
    weights = [0.0 if marked.isdisjoint(range(*word)) else line.weights[0] for word in words]
    return replace(line, spans=words, weights=weights, errors=()) if any(weights) else line


def laid_over(line: Explanation, document: Document) -> Explanation | None:
    """On the document's text, if it is of a part of that. People may have seen other spacing, or
    the markup that the corpus's reader took out."""
    passage = document.passage
    if (shift := passage.text.rfind(line.text)) >= 0:
        weighed = list(zip(line.spans, line.weights, strict=True))
    else:
        seen, forms = _unspaced(line.text), [passage, (document.written or document).passage]
        if not any(seen in _unspaced(own.text) for own in forms):
            return None
        # A body often starts with the words of its title.
        is_body = any(seen in _unspaced(own.text[own.body_at :]) for own in forms)
        shift = passage.body_at * is_body
        weighed = list(_word_weights(line, passage.text[shift:]))
    spans = [(start + shift, end + shift) for (start, end), _ in weighed]
    weights = [weight for _, weight in weighed]
    moved = replace(
        line, text=passage.text, pair_at=passage.pair_at, spans=spans, weights=weights, errors=()
    )
    return moved if spans else None


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _word_weights(line: Explanation, text: str) -> Iterator[tuple[Span, float]]:
    """Each word of the text takes the heaviest weight among the pieces that stand against it."""
    given: list[list[float]] = [[] for _ in line.text]
    for (start, end), weight in zip(line.spans, line.weights, strict=True):
        for at in range(start, end):
            given[at].append(weight)
    old, new = (list(_PIECE.finditer(own)) for own in (line.text, text))
    matcher = SequenceMatcher(None, [own[0] for own in old], [own[0] for own in new])
    taken: dict[int, list[float]] = {}
    for kind, first, last, left, right in matcher.get_opcodes():
        for step, piece in enumerate(new[left:right]):
            sources = [old[first + step]] if kind == "equal" else old[first:last]
            weights = [w for own in sources for each in given[slice(*own.span())] for w in each]
            taken |= dict.fromkeys(range(*piece.span()), weights)
    for word in find_words(text):
        if weights := [weight for at in range(*word) for weight in taken.get(at, ())]:
            yield word, max(weights, key=abs)
