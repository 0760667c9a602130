"""`matrix` for a block with an output: each of its words against the words that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.grid import (
    LEVELS,
    BandScale,
    Grid,
    Shades,
    column_scale,
    merged,
    row_scale,
)
from mkdocs_attention.figures.legends import quantity, weight_legend
from mkdocs_attention.figures.output import Traces, rounded
from mkdocs_attention.figures.palette import HUE, HUE_AGAINST, INKS, rgb
from mkdocs_attention.figures.parts import Line, LiveData, Part, Picture, Stack, Styled, Variants
from mkdocs_attention.figures.prose import Prose, visible
from mkdocs_attention.figures.scale import Scale, ScaleOptions, scale_of_traces, sink_note
from mkdocs_attention.figures.shapes import Bitmap, Label, Outline, Rect, Segment, Shape
from mkdocs_attention.figures.word_marks import Background, sign_paint
from mkdocs_attention.idioms.base import Encoding, Idiom
from mkdocs_attention.idioms.inside import links
from mkdocs_attention.idioms.inside.common import STYLES, data_uri
from mkdocs_attention.idioms.inside.link_marks import WIDEST_LABEL
from mkdocs_attention.idioms.inside.links import LinkViewOptions

CHANCE_WIDTH = 40
MOST_SPOKEN = 40
MOST_SHAPES = 3_000
"""With more cells, a page has pixels for shapes and two digits for three, to stay light."""


@dataclass(frozen=True)
class _SignedShades(Shades):
    """A cell is its level, with the weight's sign. A row ends with its word's last source."""

    inputs: int
    as_pixels: bool = False

    def shapes(self, grid: Grid[int]) -> list[Shape]:
        side, rows = grid.rows.pitch, grid.values

        def box(row: int, column: int) -> str:
            return f"M{column * side} {row * side}h{side}v{side}h-{side}z"

        def of_sign(sign: int) -> Shape:
            sizes = [[max(sign * level, 0) for level in row] for row in rows]
            return merged(sizes, self.levels, sign_paint(sign, "mark"), box)

        edge, height = self.inputs * side, grid.rows.length
        stairs = "".join(f"H{len(row) * side}v{side}" for row in rows)
        cells = [_pixels(rows, side, side)] if self.as_pixels else map(of_sign, (1, -1))
        return [
            *cells,
            Outline(f"M0 0{stairs}H{grid.columns.length}V0z", "track"),
            Segment(edge, 0, edge, height, "rule"),
            Rect(0, 0, grid.columns.length, height, "hit edged"),
        ]


def draw(explanation: Explanation, encoding: Encoding[LinkViewOptions]) -> Part:
    _check_keys(explanation, encoding.options)
    traces = Traces(explanation)
    weights = [list(map(rounded, row)) for row in traces.rows]
    scale = scale_of_traces(explanation, weights, ScaleOptions(encoding.options.scale))
    inputs, outputs = explanation.words, [own.word for own in explanation.output_words]
    sources = [*inputs, *outputs][: len(weights[-1])]
    pitch = 20 if len(sources) <= 22 else 14
    names = [
        Styled(visible(word), "" if at < len(inputs) else "strong")
        for at, word in enumerate(sources)
    ]
    grid = Grid(
        [[_level(weight, scale) for weight in row] for row in weights],
        _rows(explanation, pitch),
        column_scale(names, pitch, WIDEST_LABEL, below=True),
        _SignedShades(range(LEVELS + 1), len(inputs)),
        _summary(outputs, sources, weights),
        pinned=True,
    )
    unit = explanation.unit
    title = quantity(explanation, f"the row's {unit}")
    drawn: list[Part] = [grid, weight_legend(title, scale, _swatch)]
    if is_large := sum(map(len, weights)) > MOST_SHAPES:
        mark = _SignedShades(range(LEVELS + 1), len(inputs), as_pixels=True)
        light = [replace(grid, mark=mark), weight_legend(title, scale, _pixel_swatch)]
        drawn = list(map(Variants, light, drawn))
    note = (
        f"Each row is a {unit} of the output. The columns are the input and then, in bold, the "
        "output so far."
    )
    unread = Prose(explanation, Background(), scale).unread
    parts = [
        traces.heading,
        drawn[1],
        sink_note(explanation, None, ((scale, row) for row in weights)),
        Line(f"The model did not read {numbers.counted(unread, 'word')}.", "warning")
        if unread
        else None,
        Stack([Line(note, "note"), drawn[0]], "matrix"),
    ]
    packed = traces.with_words(2 if is_large else 3, whole=False)
    data = {"traces": packed | {"pitch": pitch}}
    table = partial(traces.table, whole=False)
    return LiveData(table, Stack(parts, "traced", data), traces=lambda: packed)


def _check_keys(explanation: Explanation, options: LinkViewOptions) -> None:
    """The attention matrix's keys reach this one only through the method."""
    for name in ("part", "sink"):
        if getattr(options, name) is not None:
            raise SafeError(f"'{name}' does nothing with 'generate' or 'output'.", key=name)
    for name in ("layer", "head"):
        asked, used = getattr(options, name), explanation.evidence.get(name)
        differs = used is None or (isinstance(asked, int) and 0 <= asked != used)
        if differs and asked != getattr(LinkViewOptions(), name):
            raise SafeError(
                f"With 'generate' or 'output', '{name}' goes with 'method: attention'; in Python, "
                "give it to explain().",
                key=name,
            )


def _level(weight: float, scale: Scale) -> int:
    return round(scale(weight) * LEVELS) * (-1 if weight < 0 else 1)


def _rows(explanation: Explanation, pitch: int) -> BandScale:
    words = explanation.output_words
    scale = row_scale([Styled(visible(own.word), "strong") for own in words], pitch, WIDEST_LABEL)
    margin = scale.margin + CHANCE_WIDTH
    chances = (
        Label(margin - 8, pitch / 2 + 4, numbers.share(own.probability), "quiet small end")
        for own in words
    )
    names = [[*name, chance] for name, chance in zip(scale.names, chances, strict=True)]
    return replace(scale, names=names, margin=margin)


def _swatch(weight: float, strength: float) -> Picture:
    return Picture([Rect(0, 0, 22, 14, sign_paint(weight, "mark edged"), strength, 2)], 14, 22)


def _pixel_swatch(weight: float, strength: float) -> Picture:
    level = round(strength * LEVELS) * (-1 if weight < 0 else 1)
    return Picture([_pixels([[level]], 22, 14), Rect(0, 0, 22, 14, "hit edged")], 14, 22)


def _pixels(rows: Sequence[Sequence[int]], across: float, down: float) -> Bitmap:
    """A pixel for each cell, in mid tones that show on light and dark pages alike."""
    from PIL import Image

    rows = [[2 * round(level / 2) for level in row] for row in rows]  # A bit less for each cell.
    levels = sorted({0, *(level for row in rows for level in row)})
    places, width = {level: at for at, level in enumerate(levels)}, max(map(len, rows))
    cells = b"".join(
        bytes(map(places.__getitem__, [*row, *[0] * (width - len(row))])) for row in rows
    )
    picture = Image.frombytes("P", (width, len(rows)), cells)
    ink = INKS["mark"]
    lightness = (ink.on_light + ink.on_dark) / 2
    colours = (rgb(lightness, ink.chroma, HUE_AGAINST if level < 0 else HUE) for level in levels)
    picture.putpalette(b"".join(map(bytes, colours)))
    opacities = bytes(round(255 * abs(level) / LEVELS) for level in levels)
    source = data_uri(picture, "png", transparency=opacities, optimize=True)
    return Bitmap(0, 0, width * across, len(rows) * down, source, pixelated=True)


def _summary(outputs: Sequence[str], sources: Sequence[str], rows: Sequence[list[float]]) -> str:
    pairs = (
        f"{visible(word)[:40]} from {visible(sources[row.index(max(row, key=abs))])[:40]}"
        for word, row in zip(outputs[:MOST_SPOKEN], rows, strict=False)
    )
    return f"Largest weights: {'; '.join(pairs)}"


OUTPUT_MATRIX = Idiom(
    "Matrix",
    "A row for each word of an output, with a cell for each word that led to it.",
    LinkViewOptions,
    draw_weights=draw,
    assets=(STYLES, "output_matrix.js"),
    shows_output=True,
)
MATRIX = replace(links.MATRIX, for_output=OUTPUT_MATRIX)
