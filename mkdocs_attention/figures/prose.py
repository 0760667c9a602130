"""Running text with a mark on each word: real text, which the browser wraps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from string import punctuation, whitespace
from unicodedata import bidirectional

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import Span, count_words
from mkdocs_attention.figures.measure import least_width
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.figures.parts import ADDRESS, Line, Part, Picture
from mkdocs_attention.figures.scale import Scale
from mkdocs_attention.figures.table import ERROR, Cell, Table
from mkdocs_attention.figures.word_marks import Disc, Underbar, WordMark

MOST_UNREAD_SHOWN = 500
MOST_UNFOLDED = 30
LONGEST_UNBROKEN = 16
_WORDLESS = punctuation + whitespace
_OPENERS = r"(\[{“‘«‹¿¡「『（【《〈"
_CLOSING = re.compile(rf"\S{{1,8}}(?=\s)|[^\s{_OPENERS}]{{1,8}}")
_OPENING = re.compile(rf"(?<=\s)\S{{1,8}}\Z|[{_OPENERS}]{{1,8}}\Z")


def exact(weight: float) -> str:
    """As a page holds it. Tips, ranks and tables are made from that."""
    return repr(weight + 0.0).removesuffix(".0")


def direction(word: str) -> str:
    """`ltr` or `rtl` by the first letter that has one; else empty."""
    found = ({"L": "ltr", "R": "rtl", "AL": "rtl"}.get(bidirectional(char)) for char in word)
    return next(filter(None, found), "")


@lru_cache(maxsize=1)  # Each chunk of a long text asks.
def _base_direction(text: str) -> str:
    is_mixed = not text.isascii() and "rtl" in map(direction, set(text))
    return direction(text) if is_mixed else ""


def visible(word: str) -> str:
    """For a label. A model may write a line end, or a space, as a token of its own."""
    return " ".join(word.split()) or ("↵" if "\n" in word else "␣")


@dataclass(slots=True)
class Piece:
    """A stretch of the text: a weighted word, an unread passage, or what lies between."""

    start: int
    end: int
    index: int | None = None
    """The word's position among the weights."""
    unread: int = 0
    """How many words it holds that the model did not read."""


@dataclass(frozen=True)
class Lane:
    """A line of its own that starts with a picture, for the text from `start` on."""

    start: int
    picture: Picture
    columns: Mapping[str, Cell]
    """What the table says of each of its words."""


@dataclass(frozen=True)
class Prose(Part):
    explanation: Explanation
    mark: WordMark
    scale: Scale
    layout: str = "flow"
    extent: Span | None = None
    """The part of the text to show; all of it by default."""
    lanes: Sequence[Lane] = ()
    hues: Sequence[int] = ()
    """For each word, a hue in place of the page's."""
    quantity: str = ""
    """What the weights measure, where the method's own wording will not do."""
    chances: Sequence[float] = ()
    """For an output, each word's probability. Only its first words may have weights."""
    room: Sequence[float] = ()
    """Where a script changes the marks: each word's largest strength, which a page leaves free."""
    changed: frozenset[int] = frozenset()
    """The words that differ from another version of the text. A line marks them."""
    bare: bool = False
    """Whether a page gets only the text and where its words are, for the script to mark."""

    @property
    def assets(self) -> Sequence[str]:
        return [ADDRESS] if self.explanation.without else []

    @cached_property
    def words(self) -> list[tuple[int, int, Span]]:
        """For each word in view: where the gap before it starts, its index, and its span."""
        position, last = self.extent or (0, len(self.explanation.text))
        spans, found = self.explanation.spans, []
        for index in range(*(bisect_left(spans, edge, key=min) for edge in (position, last))):
            if position <= (span := spans[index])[0] and span[1] <= last:
                found.append((position, index, span))
                position = span[1]
        return found

    @property
    def tail(self) -> Span:
        """What follows the last word in view."""
        start, last = self.extent or (0, len(self.explanation.text))
        if self.words:
            *_, (_, start) = self.words[-1]
        return start, last

    @cached_property
    def pieces(self) -> list[Piece]:
        pieces = []
        for gap, index, (start, end) in self.words:
            pieces += [*self.between(gap, start), Piece(start, end, index)]
        return [*pieces, *self.between(*self.tail)]

    @cached_property
    def unread(self) -> int:
        text = self.explanation.text
        gaps = [(at, start) for at, _, (start, _) in self.words if text[at:start].strip(_WORDLESS)]
        return sum(piece.unread for gap in [*gaps, self.tail] for piece in self.between(*gap))

    @property
    def hides_unread(self) -> bool:
        return self.unread > MOST_UNREAD_SHOWN

    @property
    def table(self) -> Table:
        text, weights, rows = self.explanation.text, self.explanation.weights, []
        starts = [lane.start for lane in self.lanes]
        extras = [lane.columns for lane in self.lanes] or [{}]
        for number, (_, index, (start, end)) in enumerate(self.words, 1):
            of_lane = extras[bisect_right(starts, start) - 1]
            rows.append((number, text[start:end], weights[index], *of_lane.values()))
        table = Table(("position", "word", "weight", *extras[0]), rows)
        errors = (self.explanation.errors[index] for _, index, _ in self.words)
        return table.with_column(ERROR, errors) if self.explanation.is_sampled else table

    @cached_property
    def focused(self) -> list[int]:
        """The words in view that the prediction is about."""
        first, last = self.explanation.focus or (0, 0)
        return (
            [at for _, at, (start, end) in self.words if start < last and end > first]
            if last
            else []
        )

    @cached_property
    def base_direction(self) -> str:
        """That of a text with any right-to-left letter in it; else empty."""
        return _base_direction(self.explanation.text)

    def overhang(self, word: str, strength: float) -> float:
        """By how many characters a bar may be longer than its word."""
        mark = self.mark
        return mark.longest * strength - least_width(word) if isinstance(mark, Underbar) else 0

    @cached_property
    def held(self) -> dict[int, str]:
        """By word: the punctuation that stays with it, though its mark takes room.

        A bar's room comes after what closes the word, and a circle before what opens it.
        """
        text, weights, found = self.explanation.text, self.explanation.weights, {}
        is_bar = isinstance(self.mark, Underbar) and self.layout != "columns"
        if not (is_bar or isinstance(self.mark, Disc)) or self.bare or self.chances:
            return {}
        ends = [*(start for _, _, (start, _) in self.words[1:]), self.tail[1]]
        for (gap, index, (start, end)), following in zip(self.words, ends, strict=False):
            if not (text[end:following][:1] if is_bar else text[gap:start][-1:]).strip():
                continue
            word = text[start:end]
            strength = self.room[index] if self.room else self.scale(weights[index])
            if is_bar and self.overhang(word, strength) <= 0:
                continue
            own = self.base_direction and direction(word)
            if own not in ("", self.base_direction) or index in self.focused:
                continue
            if is_bar:
                piece = next(self.between(end, following))
                signs = _CLOSING.match(text[piece.start : piece.end])
            else:
                *_, piece = self.between(gap, start)
                follows_word = piece.start == gap and index != self.words[0][1]
                signs = _OPENING.search(" " * (not follows_word) + text[piece.start : piece.end])
            if signs and not piece.unread and (end if is_bar else start) not in self.line_starts:
                found[index] = signs[0]
        return found

    def focus_note(self) -> Line | None:
        return Line("The box marks what the prediction is about.", "note") if self.focused else None

    def unread_note(self) -> Line | None:
        if not self.unread:
            return None
        words = counted(self.unread, "word")
        if self.explanation.focus:
            rest = (
                f"{words} outside it are left out"
                if self.hides_unread
                else "the rest is in italics"
            )
            return Line(f"The weights are for the window that holds the box; {rest}.", "note")
        if self.hides_unread:
            return Line(f"{words} that the model did not read are left out.", "note")
        which = f"another {words}" if self.unread > MOST_UNFOLDED else f"the {words} in italics"
        return Line(f"The model did not read {which}.", "note")

    def between(self, start: int, end: int) -> Iterator[Piece]:
        """Cut at the end of the title and of a pair's first segment, where lines break."""
        if start == end:
            return
        for cut in self.breaks:
            if start < cut < end:
                yield from self.between(start, cut)
                start = cut
        gap = self.explanation.text[start:end]
        unread = count_words(gap) if gap.strip(_WORDLESS) else 0
        # A full stop stays with the last word that was read.
        closing = _CLOSING.match(gap) if unread and start and start not in self.breaks else None
        if closing and not count_words(closing[0]):
            yield Piece(start, start := start + closing.end())
        after_space = start + gap.rfind(" ") + 1
        if self.layout == "columns" and not unread and start < after_space < end:
            yield Piece(start, after_space)
            start = after_space
        yield Piece(start, end, unread=unread)

    @cached_property
    def cell_starts(self) -> set[int]:
        """In columns, an opening bracket or a minus sign starts the line of its word."""
        text, starts = self.explanation.text, {self.pieces[0].start}
        for before, piece in pairwise(self.pieces):
            if piece.index is not None or piece.unread:
                leads = (
                    before.index is None
                    and not before.unread
                    and not text[before.end - 1].isspace()
                )
                follows_space = text[before.start - 1 : before.start].isspace() or not before.start
                starts.add(before.start if leads and follows_space else piece.start)
        return starts

    @cached_property
    def line_starts(self) -> set[int]:
        return {*self.breaks, *(self.cell_starts if self.layout == "columns" else ())}

    @cached_property
    def breaks(self) -> list[int]:
        passage = self.explanation.passage
        cuts = {passage.body_at, passage.pair_at or 0, *(lane.start for lane in self.lanes)}
        return sorted(cuts - {0})
