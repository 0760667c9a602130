"""Chooses the heatmap's rows, and finds them in each document."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_attention.errors import AttentionError, unknown
from mkdocs_attention.results.explanation import Explanation
from mkdocs_attention.text.words import Span, find_words, fold, number_occurrences

Occurrence = tuple[str, int]
Places = dict[Occurrence, int | None]
"""Where each occurrence stands among a document's weights; None if the model did not read it."""


def row_name(row: Occurrence) -> str:
    return f"{row[0]}-{row[1]}"


def find_places(explanation: Explanation) -> Places:
    def every_word() -> Iterator[tuple[Span, int | None]]:
        position = 0
        for index, (start, end) in enumerate(explanation.spans):
            if start - position > 1:
                yield from ((span, None) for span in find_words(text, position, start))
            yield (start, end), index
            position = end
        yield from ((span, None) for span in find_words(text, position))

    text = explanation.text
    spans, indices = zip(*every_word(), strict=True)
    occurrences = number_occurrences(text[start:end] for start, end in spans)
    return dict(zip(occurrences, indices, strict=True))


def named_rows(names: Sequence[str], places: Sequence[Places]) -> list[Occurrence]:
    """`controlled-2` is one row; `controlled` is a row for each time that it is read."""
    present: dict[str, int] = {}
    read: dict[str, int] = {}
    for document in places:
        for (word, number), index in document.items():
            present[word] = max(present.get(word, 0), number)
            read[word] = max(read.get(word, 1), 1 if index is None else number)
    rows: list[Occurrence] = []
    for name in map(fold, names):
        word, _, suffix = name.rpartition("-")
        # The whole name comes first, so that COVID-19 is not the 19th COVID.
        if name in present:
            rows += [(name, number) for number in range(1, read[name] + 1)]
        elif word in present and suffix.isdecimal() and len(suffix) < 9:
            if not 1 <= int(suffix) <= present[word]:
                raise AttentionError(
                    f"There is no '{name}': '{word}' occurs at most {present[word]}× in a document."
                )
            rows.append((word, int(suffix)))
        else:
            raise unknown("word", name, present, private=True)
    return list(dict.fromkeys(rows))


def automatic_rows(
    explanations: Sequence[Explanation], places: Sequence[Places], count: int
) -> list[Occurrence]:
    """Among occurrences that several documents share, those with the most weight in all."""
    totals: dict[Occurrence, float] = {}
    documents: Counter[Occurrence] = Counter()
    for explanation, found in zip(explanations, places, strict=True):
        for row, index in found.items():
            if index is not None:
                totals[row] = totals.get(row, 0) + abs(explanation.weights[index])
                documents[row] += 1
    shared = [row for row in totals if documents[row] >= min(2, len(explanations))]
    if not shared:
        raise AttentionError("The documents share no word: name the rows in 'words'.")
    return sorted(shared, key=lambda row: -totals[row])[:count]
