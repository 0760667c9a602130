"""Running text in an SVG: each word with its mark, on lines that are broken here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import ceil
from typing import Any

from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.numbers import chance, share
from mkdocs_attention.figures.prose import LONGEST_UNBROKEN, Piece, Prose, visible
from mkdocs_attention.figures.shapes import Circle, Group, Rect, Segment, Shape
from mkdocs_attention.figures.word_marks import (
    TEXT_SIZE,
    Background,
    Disc,
    FontLuminance,
    FontSize,
    Underbar,
    sign_paint,
)
from mkdocs_attention.render.svg.boxes import Box, Text, paragraph
from mkdocs_attention.render.svg.pictures import character_width, picture_box
from mkdocs_attention.render.typesetting.lines import UNBOUNDED, TextLine, natural_width, set_lines
from mkdocs_attention.render.typesetting.runs import Fragment, Run, text_level

PITCH = 26
BAR_ROOM, TITLE_GAP = 4, 7
CHANCE_ROOM, CHANCE_SIZE = 14, 11
LANE_INDENT, LANE_GAP = 60, 3
COLUMN_WIDTH, COLUMN_GAP = 140, 16


class ProseLayout:
    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._base = text_level("".join(map(self._shown, prose.pieces)))
        self._bar_room = BAR_ROOM if isinstance(prose.mark, Underbar) else 0
        unread = "not weighed" if prose.explanation.focus else "not read"
        self._badge_text = Fragment(unread, 11, paint="quiet")
        self._pieces: dict[Fragment, Piece] = {}
        self._words: dict[Fragment, Box] = {}
        self._openings: dict[Fragment, int] = {}
        """A bracket or a quote that has the room for a circle, with the index of its word."""
        self._leading: dict[int, Run] = {}
        self._text = Box(group=Group((), role="attention-text"))
        self._extras = Box()
        """Whatever is not the document's own text."""

    def box(self, width: float) -> Box:
        prose, y = self._prose, 0.0
        lanes = {lane.start: lane.picture for lane in prose.lanes}
        indent, gap = (LANE_INDENT, LANE_GAP) if lanes else (0, 0)
        for in_columns, stretches in groupby(self._stretches(), self._is_cell):
            if in_columns:
                y = self._columns(list(stretches), width, y)
                continue
            for pieces in stretches:
                if pieces[0].start == prose.explanation.pair_at:
                    self._extras.items.append(Segment(0, y + 6, width, y + 6, "rule dashed"))
                    y += 12
                if 0 < pieces[0].start == prose.explanation.passage.body_at and y and not lanes:
                    y += TITLE_GAP
                if picture := lanes.get(pieces[0].start):
                    lane = picture_box(picture, width)
                    x = width - lane.width if self._base else 0
                    self._extras.add(lane, x, y + (PITCH - lane.height) / 2)
                lines = set_lines(self._fragments(pieces), width - indent, self._base)
                y = self._write(lines, 0 if self._base else indent, y) + gap
        return Box(width, y, [self._text, self._extras])

    def _stretches(self) -> Iterator[list[Piece]]:
        """The pieces, cut wherever a new line must start."""
        prose, stretch = self._prose, list[Piece]()
        for piece in prose.pieces:
            if piece.start in prose.line_starts and stretch:
                yield stretch
                stretch = []
            stretch.append(piece)
        yield stretch

    def _is_cell(self, pieces: Sequence[Piece]) -> bool:
        in_columns = self._prose.layout == "columns" and not self._prose.lanes
        return in_columns and not any(piece.unread for piece in pieces)

    def _columns(self, cells: Sequence[Sequence[Piece]], width: float, top: float) -> float:
        count = max(int((width + COLUMN_GAP) // (COLUMN_WIDTH + COLUMN_GAP)), 1)
        step = (width + COLUMN_GAP) / count
        room = step - COLUMN_GAP
        wrapped = [set_lines(self._fragments(cell), room, self._base) for cell in cells]
        tallest = ceil(sum(map(len, wrapped)) / count)
        column, filled, y, bottom = 0, 0, top, top
        for lines in wrapped:
            if filled >= tallest:
                column, filled, y = column + 1, 0, top
            filled += len(lines)
            y = self._write(lines, (count - 1 - column if self._base else column) * step, y)
            bottom = max(bottom, y)
        return bottom

    def _shown(self, piece: Piece) -> str:
        hidden = piece.unread and self._prose.hides_unread
        return "" if hidden else self._prose.explanation.text[piece.start : piece.end]

    def _fragments(self, pieces: Sequence[Piece]) -> list[Fragment]:
        fragments = []
        between = "faint" if isinstance(self._prose.mark, FontLuminance) else ""
        # What has no weight must not look heavier than any word that has.
        is_sized = isinstance(self._prose.mark, FontSize) and not self._prose.chances
        size = TEXT_SIZE * FontSize.size(0) if is_sized else TEXT_SIZE
        for piece in pieces:
            text = self._shown(piece)
            if piece.index is not None:
                fragments.append(self._word(text, piece.index))
                self._pieces[fragments[-1]] = piece
                if self._prose.chances and text.isspace():
                    fragments += [Fragment("\n", TEXT_SIZE) for _ in range(text.count("\n"))]
            elif piece.unread:
                # A blank that holds the badge's place, and is no part of the text.
                fragments.append(
                    Fragment("\u2060", TEXT_SIZE, lead=natural_width([self._badge_text]) + 18)
                )
                self._pieces[fragments[-1]] = piece
                fragments.append(Fragment(text, size, italic=True, paint="quiet"))
            else:
                fragments.append(Fragment(text, size, paint=between))
                self._pieces[fragments[-1]] = piece
        return self._with_held(fragments) if self._prose.held else fragments

    def _with_held(self, fragments: Sequence[Fragment]) -> list[Fragment]:
        """The room for a word's mark goes to the punctuation that it holds."""
        done: list[Fragment] = []
        rest = list(reversed(fragments))
        while rest:
            word = rest.pop()
            index = self._pieces[word].index if word in self._pieces else None
            if index is None or not (signs := self._prose.held.get(index)):
                done.append(word)
                continue
            plain = self._changed(word, lead=0, least=0)
            if isinstance(self._prose.mark, Disc):
                gap = done.pop()
                opening = self._changed(gap, text=signs, lead=word.lead)
                self._openings[opening] = index
                done += (self._changed(gap, text=gap.text.removesuffix(signs)), opening, plain)
            else:
                gap, least = rest.pop(), word.least - natural_width([plain])
                done += (plain, self._changed(gap, text=signs, least=least))
                rest.append(self._changed(gap, text=gap.text.removeprefix(signs)))
        return [fragment for fragment in done if fragment.text]

    def _changed(self, fragment: Fragment, **changes: Any) -> Fragment:
        self._pieces[changed := replace(fragment, **changes)] = self._pieces[fragment]
        return changed

    def _word(self, text: str, index: int) -> Fragment:
        mark, scale, weights = self._prose.mark, self._prose.scale, self._prose.explanation.weights
        least = natural_width([self._chance(index)]) + 3 if self._prose.chances else 0
        text = visible(text) if least and text.isspace() else text
        word = partial(Fragment, text, whole=len(text) <= LONGEST_UNBROKEN, least=least)
        if index >= len(weights):
            return word(TEXT_SIZE)
        weight = weights[index]
        tone = sign_paint(weight, "toned") if scale.signed else ""
        match mark:
            case FontSize():
                return word(TEXT_SIZE * mark.size(scale(weight)), paint=tone)
            case FontLuminance():
                return word(TEXT_SIZE, paint=f"shade {tone}".strip(), strength=scale(weight))
            case Disc():
                # In columns the words line up, whatever their circles.
                diameter = mark.diameter(1 if self._prose.layout == "columns" else scale(weight))
                return word(TEXT_SIZE, lead=diameter * TEXT_SIZE + 2)
            case Underbar():
                return word(TEXT_SIZE, least=max(_length(mark, scale(weight)), least))
        return word(TEXT_SIZE)

    def _chance(self, index: int) -> Fragment:
        return Fragment(share(self._prose.chances[index]), CHANCE_SIZE, paint="quiet")

    def _write(self, lines: Sequence[TextLine], left: float, top: float) -> float:
        for line in lines:
            baseline, height = line.metrics(TEXT_SIZE, PITCH)
            for run in line.runs:
                run.x += left
            for fragment, own in groupby(line.runs, lambda run: run.fragment):
                self._write_fragment(fragment, list(own), top + baseline)
            self._box_focus(line.runs, top + baseline)
            for run in line.rest:
                piece = self._pieces.get(run.fragment)
                # A weighted blank at a line's end has no room for a mark, but keeps its weight.
                if piece and piece.index is not None and self._shown(piece).isspace():
                    self._open(run.fragment, piece.index)
                self._words.get(run.fragment, self._text).items.append(Text(run, run.x, top))
            top += height + self._bar_room + (CHANCE_ROOM if self._prose.chances else 0)
        return top

    def _box_focus(self, runs: Sequence[Run], y: float) -> None:
        if not (focused := self._prose.focused):
            return
        spans = self._prose.explanation.spans
        first, last = spans[focused[0]][0], spans[focused[-1]][1]
        pieces = ((run, self._pieces.get(run.fragment)) for run in runs)
        within = [run for run, own in pieces if own and first <= own.start and own.end <= last]
        size = max([TEXT_SIZE, *(run.fragment.size for run in within)])
        for left, right in _covered(within, bare=True):
            # A circle stands before its word, and inside the box.
            lead = within[0].lead
            left, right = (left, right + lead) if within[0].rtl else (left - lead, right)
            box = Rect(left - 2, y - size, right - left + 4, size * 1.375, "hit whisker", corner=3)
            self._extras.items.append(box)

    def _write_fragment(self, fragment: Fragment, runs: Sequence[Run], y: float) -> None:
        prose, piece, parent = self._prose, self._pieces.get(fragment), self._text
        if piece and piece.unread:
            self._badge(runs[0], y)
            return
        if fragment in self._openings:
            self._leading[self._openings[fragment]] = runs[0]
        if piece and (index := piece.index) is not None:
            weights = prose.explanation.weights[index : index + 1]
            if (is_first := self._open(fragment, index)) and prose.chances:
                label, run = paragraph([self._chance(index)], UNBOUNDED), runs[0]
                x = run.x + run.width - label.width if run.rtl else run.x
                self._extras.add(label, x, y + 6 + self._bar_room)
            parent = self._words[fragment]
            under = y - 16 if self._bar_room else y + 7
            for left, right in _covered(runs, bare=True) if index in prose.changed else ():
                self._extras.items.append(Rect(left, under, right - left, 1.5, "ink"))
            marked = [self._leading[index]] if index in self._leading else runs
            parent.items += self._marks(marked, weights[0], y, is_first) if weights else ()
        parent.items += (Text(run, run.x, y) for run in runs)

    def _open(self, fragment: Fragment, index: int) -> bool:
        """Gives a word its group, and says whether it had none."""
        if is_first := fragment not in self._words:
            self._words[fragment] = Box(group=self._group(index))
            self._text.items.append(self._words[fragment])
        return is_first

    def _group(self, index: int) -> Group:
        prose, found = self._prose, self._prose.explanation
        hue = prose.hues[index] if prose.hues else None
        if index < len(found.weights):
            data = {"weight": repr(found.weights[index] + 0.0)}
            if found.is_sampled:
                data["error"] = repr(found.errors[index] + 0.0)
            return Group((), hue=hue, data=data)
        word = shorten(visible(found.text[slice(*found.spans[index])]), 300, 12)
        return Group((), tip=f"{word}\nprobability {chance(prose.chances[index])}")

    def _marks(
        self, runs: Sequence[Run], weight: float, y: float, is_first: bool
    ) -> Iterator[Shape]:
        mark, first, strength = self._prose.mark, runs[0], self._prose.scale(weight)
        stretches = _covered(runs, bare=isinstance(mark, Background))
        if isinstance(mark, Background):
            paint = "wash edged" if self._prose.explanation.unit == "token" else "wash"
            for left, right in stretches:
                yield Rect(left, y - 15.5, right - left, 21, sign_paint(weight, paint), strength, 3)
        elif isinstance(mark, Underbar) and is_first:
            left, right = next(
                ends for ends in stretches if ends[0] <= first.x + 0.01 < ends[1] + 0.02
            )
            length = _length(mark, strength)
            x = right - length if first.rtl else left
            yield Rect(x, y + 4.5, length, 5, sign_paint(weight, "mark"))
        elif isinstance(mark, Disc) and is_first:
            offset = first.lead / 2 + 1
            x = first.x + first.width + offset if first.rtl else first.x - offset
            radius = mark.diameter(strength) * TEXT_SIZE / 2
            yield Circle(x, y - 5, radius, sign_paint(weight, "mark"))

    def _badge(self, holder: Run, y: float) -> None:
        label = paragraph([self._badge_text], holder.lead)
        label.items.insert(0, Rect(-5, 0, label.width + 10, label.height, "hit edged", corner=3))
        self._extras.add(label, holder.x + (7 if holder.rtl else 11 - holder.lead), y - 12.5)


def _length(bar: Underbar, strength: float) -> float:
    return bar.longest * strength * character_width()


def _covered(runs: Sequence[Run], *, bare: bool) -> list[tuple[float, float]]:
    """From left to right, the stretches of a line that the runs take.

    Unless they are `bare`, that includes the room after each stretch, for a mark or a number.
    """
    stretches: list[tuple[float, float]] = []
    reach = 0.0
    for run in sorted(runs, key=lambda run: run.x):
        start = run.x - (run.trail if run.rtl else run.lead)
        trail = 0 if bare else run.trail
        left = run.x - trail if run.rtl else run.x
        right = left + run.width + trail
        if stretches and start - reach < 0.1:
            left = stretches.pop()[0]
        stretches.append((left, right))
        reach = start + run.room
    return stretches
