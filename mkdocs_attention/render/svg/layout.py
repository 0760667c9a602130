"""Lays a tree of parts out at a width."""

from collections.abc import Sequence
from dataclasses import replace

from mkdocs_attention.figures import parts
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.shapes import Segment
from mkdocs_attention.figures.versions import Aligned
from mkdocs_attention.render.svg.aligned import aligned_box
from mkdocs_attention.render.svg.boxes import Box, beside, flowed, paragraph
from mkdocs_attention.render.svg.pictures import picture_box
from mkdocs_attention.render.svg.prose import ProseLayout
from mkdocs_attention.render.typesetting.lines import least_width, natural_width
from mkdocs_attention.render.typesetting.runs import Fragment

SIZES = {"figure": 24, "title": 16, "heading": 14, "plain": 14, "interval": 12}
SMALL = 13
BOLD = ("title", "heading", "strong", "wrong", "warning")
PAINTED = {
    "note": "quiet",
    "quiet": "quiet",
    "interval": "quiet",
    "wrong": "wrong",
    "warning": "wrong",
}
GAP, SECTION_GAP = 9, 22
LEAST_COLUMN, COLUMN_GAP = 290, 28
CELL_GAP = 10


def part_box(part: parts.Part, width: float) -> Box:
    """It may come out wider than it was asked to be: nothing is ever cut to fit."""
    match part:
        case parts.Line():
            return paragraph(_fragments(part), width)
        case parts.Picture():
            return picture_box(part, width)
        case Prose():
            return ProseLayout(part).box(width)
        case Aligned(columns=[_, *_]):
            return aligned_box(part, width)
        case parts.Stack():
            return _stack(part, width)
        case parts.Legend():
            return _legend(part, width)
        case parts.Tabular():
            return _table(part, width)
        case parts.Pinned():
            return _pinned(part, width)
    raise TypeError(f"{type(part).__name__} is no part for paper")


def _stack(stack: parts.Stack, width: float) -> Box:
    children = [part for part in stack.parts if part]
    if isinstance(stack, parts.Row):
        box = _row(children, width)
    elif stack.role == "facts":
        box = flowed([_fact(part, width) for part in children], width, 22)
    else:
        box, gap = Box(), 0
        for part in children:
            box.below(part_box(part, width), gap)
            gap = _gap_after(part, stack.role)
    if stack.role == "header":
        box.below(_rule(width), 6)
    return box


def _fact(part: parts.Part, width: float) -> Box:
    if isinstance(part, parts.Line):
        width = min(width, natural_width(_fragments(part)) + 1)
    return part_box(part, width)


def _row(children: Sequence[parts.Part], width: float) -> Box:
    most = min(int((width + COLUMN_GAP) // (LEAST_COLUMN + COLUMN_GAP)), len(children))
    for count in range(max(most, 1), 0, -1):
        step = (width + COLUMN_GAP) / count
        columns = [[part_box(own, step - COLUMN_GAP) for own in _halves(part)] for part in children]
        if all(box.width <= step - COLUMN_GAP + 1 for halves in columns for box in halves):
            break
    whole = Box()
    for start in range(0, len(columns), count):
        beside_each_other, top = columns[start : start + count], whole.height + 18 * bool(start)
        lead = max(head.height and head.height + GAP for head, _ in beside_each_other)
        for index, (head, rest) in enumerate(beside_each_other):
            whole.add(head, index * step, top)
            whole.add(rest, index * step, top + lead)
    return whole


def _halves(column: parts.Part) -> tuple[parts.Stack, parts.Stack]:
    """What leads to its picture, and the rest, so that pictures side by side start level."""
    head: list[parts.Part] = []
    rest = [column]
    while rest:
        first = rest[0]
        if isinstance(first, parts.Stack) and first.role == "stack":
            rest[:1] = filter(None, first.parts)
        elif isinstance(first, parts.Line | parts.Legend):
            head.append(rest.pop(0))
        else:
            break
    return parts.Stack(head), parts.Stack(rest)


def _legend(legend: parts.Legend, width: float) -> Box:
    entries = []
    for picture, label in legend.entries:
        swatch = picture_box(picture, width)
        name = _fact(parts.Line(label, "label"), width - swatch.width - 5)
        entries.append(beside([swatch, name], 5))
    title = [_fact(parts.Line(legend.title, "note"), width)] if legend.title else []
    return flowed([*title, flowed(entries, width, 14)], width, 14)


def _table(table: parts.Tabular, width: float) -> Box:
    rows = [[_fragments(parts.Line(heading, "note")) for heading in table.headings]]
    for row in table.rows:
        cells = (cell if isinstance(cell, parts.Line) else parts.Line(str(cell)) for cell in row)
        rows.append([_fragments(replace(cell, role="label")) for cell in cells])
    widths = _column_widths(list(zip(*rows, strict=True)), width)
    whole = Box()
    for fragments in rows:
        x, top = 0.0, whole.height + 4
        for index, (cell, room) in enumerate(zip(fragments, widths, strict=True)):
            whole.add(paragraph(cell, room, end=index > 0), x, top)
            x += room + CELL_GAP
        whole.below(_rule(x - CELL_GAP), 3)
    return whole


def _pinned(pinned: parts.Pinned, width: float) -> Box:
    whole = Box()
    left, corner = picture_box(pinned.left, width), picture_box(pinned.corner, width)
    x, y = max(left.width, corner.width), pinned.body.height
    whole.add(left, 0, 0)
    whole.add(picture_box(pinned.body, width - x), x, 0)
    whole.add(corner, 0, y)
    whole.add(picture_box(pinned.bottom, width - x), x, y)
    return whole


def filling(part: parts.Part, width: float) -> Box:
    """Where one part needs more room, all get it, so that legends stay true to their marks."""
    box = part_box(part, width)
    if box.width > width + 1:
        box = part_box(part, box.width)
    box.width = max(box.width, width)
    return box


def _fragments(line: parts.Line) -> list[Fragment]:
    fragments = []
    for run in line.styled:
        text, style = run.text, run.style
        look = style if style in (*BOLD, *PAINTED) else line.role
        fragments.append(
            Fragment(
                text.replace("\n", " "),
                SIZES.get(style) or SIZES.get(line.role, SMALL),
                bold=look in BOLD,
                italic=style == "emphasis",
                paint=PAINTED.get(look, ""),
                whole=style == "interval",
                isolated=bool(style),
            )
        )
    return fragments


def _gap_after(part: parts.Part, within: str) -> int:
    role = part.role if isinstance(part, parts.Line | parts.Stack) else ""
    if role == "figure":
        return 0
    if role == "heading" or within in ("header", "list"):
        return 3
    return SECTION_GAP if role == "section" else GAP


def _rule(width: float) -> Box:
    return Box(width, 1, [Segment(0, 0.5, width, 0.5, "grid")])


def _column_widths(columns: Sequence[Sequence[Sequence[Fragment]]], width: float) -> list[float]:
    """Each column gets its longest word, and then a share of what is left."""
    least = [min(max(map(least_width, cells)), width / 2) + 1 for cells in columns]
    most = [max(map(natural_width, cells)) + 1 for cells in columns]
    room = width - CELL_GAP * (len(columns) - 1)
    if sum(most) <= room:
        return [wanted + (room - sum(most)) / len(most) for wanted in most]
    share = max(room - sum(least), 0) / max(sum(most) - sum(least), 1)
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)]
