"""How the weights of a variant differ from the original's."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import fsum

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.edits import Move
from mkdocs_attention.core.text.words import Span, count_words, occurrence_suffixes
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Line, Part, Styled, Tabular
from mkdocs_attention.figures.versions import in_page
from mkdocs_attention.idioms.what_if.columns import units_within

MOST_MOVED, MOST_LISTED = 3, 3


class Changes:
    def __init__(self, original: Explanation, found: Explanation, moves: Sequence[Move]) -> None:
        self._original, self._found, self._moves = original, found, moves
        self.swapped = [at for move in moves for at in units_within(found, move.after)]
        starts = [move.after[1] for move in moves]
        places = {span: at for at, span in enumerate(original.spans)}
        self._places: list[int | None] = []
        """For each of the variant's words, its place in the original."""
        for start, end in found.spans:
            passed = bisect_right(starts, start)
            shift = moves[passed - 1].before[1] - moves[passed - 1].after[1] if passed else 0
            self._places.append(places.get((start + shift, end + shift)))
        for at in self.swapped:
            self._places[at] = None
        self.before = [None if at is None else original.weights[at] for at in self._places]

    def before_in_tips(self) -> list[str | None]:
        weights, error = self._original.weights, self._original.error
        return [
            None if at is None else numbers.estimate(weights[at], error(at)) for at in self._places
        ]

    def table(self) -> Part | None:
        """The swapped words, and the others whose weights moved most."""
        found, words = self._found, self._found.words
        rows: list[tuple[Line, float | None, float | None]] = []
        for swap in dict.fromkeys(move.swap for move in self._moves):
            before, after, _ = zip(*(own for own in self._moves if own.swap == swap), strict=True)
            old, new = self._original.text[slice(*before[0])], found.text[slice(*after[0])]
            times = f" (sum of {len(before):,})" if before[1:] else ""
            name = Line([named(old, "word"), " → ", named(new), times])
            if (weights := (_total(self._original, before), _total(found, after))) != (None, None):
                rows.append((name, *weights))
        rows = sorted(rows, key=lambda row: -abs((row[2] or 0) - (row[1] or 0)))[:MOST_LISTED]
        sizes = {
            at: abs(found.weights[at] - was)
            for at, was in enumerate(self.before)
            if was is not None
        }
        largest = [abs(own) for own in (*self._original.weights, *found.weights)]
        show = numbers.column(largest)
        suffixes = occurrence_suffixes(words)
        for at in sorted(sizes, key=lambda at: -sizes[at])[:MOST_MOVED]:
            if show(sizes[at]) != show(0):
                name = Line([Styled(shorten(words[at], 200, 12), "word"), suffixes[at]])
                rows.append((name, self.before[at], found.weights[at]))

        def cells(was: float | None, now: float | None) -> list[str]:
            change = show((now or 0) - (was or 0))
            sign = "+" * (change != show(0) and (now or 0) > (was or 0))
            return [*("–" if own is None else show(own) for own in (was, now)), sign + change]

        listed: list[list[str | Line]] = [[name, *cells(was, now)] for name, was, now in rows]
        heading = "Weights that moved" + ", for the whole output" * bool(found.output_words)
        return Tabular([heading, "Original", "Swapped", "Change"], listed) if rows else None


def _total(found: Explanation, spans: Sequence[Span]) -> float | None:
    places = {at for span in spans for at in units_within(found, span)}
    return fsum(found.weights[at] for at in places) if places else None


def slots(found: Explanation, moves: Sequence[Move]) -> Iterator[list[int]]:
    """Each as its picker, a unit, and how far from that unit's start it starts and ends.

    A page may fold away what the model did not read, so no count runs through that.
    """
    starts = [start for start, _ in found.spans]
    for _, (start, end), picker in moves:
        at = max(bisect_right(starts, start) - 1, 0)
        left, right = found.spans[at]
        is_read = start == end or units_within(found, (start, end))
        if is_read and not count_words(found.text[right:start] + found.text[end:left]):
            yield [picker, at, in_page(found.text, left, start), in_page(found.text, left, end)]


def named(words: str, style: str = "strong") -> Styled:
    return Styled(shorten(words, 240, 12), style) if words else Styled("nothing", "word")
