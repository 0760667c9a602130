"""Texts word against word in an SVG: their lines take turns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mkdocs_attention.figures.prose import Piece, Prose
from mkdocs_attention.figures.shapes import Segment
from mkdocs_attention.figures.versions import Aligned
from mkdocs_attention.figures.word_marks import TEXT_SIZE
from mkdocs_attention.render.paper import leaves
from mkdocs_attention.render.svg.boxes import Box, paragraph
from mkdocs_attention.render.svg.prose import PITCH, ProseLayout
from mkdocs_attention.render.typesetting.lines import UNBOUNDED, natural_width, set_lines
from mkdocs_attention.render.typesetting.runs import Fragment, text_level

GUTTER, WORD_GAP, BAND_GAP = 22, 5, 12


class _Row(ProseLayout):
    """One text, which is written a cell at a time."""

    def __init__(self, prose: Prose, columns: Sequence[tuple[int, int]], base: int) -> None:
        super().__init__(prose)
        self._base, pieces = base, iter(_cut(prose, [end for _, end in columns]))
        self.cells = [self._fragments(own) for own in pieces]

    def write(self, cells: Iterable[tuple[int, float, float]], top: float) -> float:
        """Each cell is a column, its left edge and its width. They share a baseline."""
        lines = [(set_lines(self.cells[at], width, self._base), left) for at, left, width in cells]
        drops = [own[0].metrics(TEXT_SIZE, PITCH)[0] if own else 0 for own, _ in lines]
        pairs = zip(lines, drops, strict=True)
        ends = (self._write(*own, top + max(drops) - drop) for own, drop in pairs if own[0])
        return max([top + PITCH, *ends])

    def whole(self) -> Box:
        return Box(items=[self._text, self._extras])


def _cut(prose: Prose, ends: Sequence[int]) -> Iterator[list[Piece]]:
    waiting = list(reversed(prose.pieces))
    for end in ends:
        cell = []
        while waiting and waiting[-1].start < end:
            piece = waiting.pop()
            if piece.end > end and piece.index is None:
                waiting.append(replace(piece, start=end))
                piece = replace(piece, end=end)
            cell.append(piece)
        yield cell


def aligned_box(part: Aligned, width: float) -> Box:
    texts = [own for own in leaves(part) if isinstance(own, Prose)]
    base, room = text_level(texts[0].explanation.text), width - GUTTER
    rows = [_Row(own, [c[at] for c in part.columns], base) for at, own in enumerate(texts)]
    each = zip(*(row.cells for row in rows), strict=True)
    widths = [min(max(map(natural_width, cells)) + 0.1, room) for cells in each]
    whole, y = Box(width, 0, [row.whole() for row in rows]), 0.0
    for band in _bands(texts, part.columns, widths, room):
        if y:
            whole.items.append(Segment(0, y + BAND_GAP / 2, width, y + BAND_GAP / 2, "grid"))
            y += BAND_GAP
        for number, row in enumerate(rows, 1):
            label = paragraph([Fragment(str(number), 12, paint="quiet")], UNBOUNDED)
            whole.add(label, width - label.width if base else 0, y + 6)
            lefts = ((at, room - x - widths[at] if base else GUTTER + x) for at, x in band)
            y = row.write(((at, left, widths[at]) for at, left in lefts), y)
    whole.height = y
    return whole


def _bands(
    texts: Sequence[Prose],
    columns: Sequence[Sequence[tuple[int, int]]],
    widths: Sequence[float],
    room: float,
) -> Iterator[list[tuple[int, float]]]:
    """The columns that share a line, each with its distance from the line's start."""
    band, x = list[tuple[int, float]](), 0.0
    for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
        spans = list(zip(texts, column, strict=True))
        breaks = any(start in own.breaks for own, (start, end) in spans if start < end)
        if band and (breaks or x + width > room):
            yield band
            band, x = [], 0.0
        band.append((at, x))
        is_spaced = any(
            own.explanation.text[start:end][-1:].isspace() for own, (start, end) in spans
        )
        x += width + WORD_GAP * is_spaced
    yield band
