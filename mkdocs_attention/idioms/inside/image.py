"""`image`: grids of weights over a picture, soft or hard (Xu et al., 2015)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from mkdocs_attention.analyses.probes.registry import GRIDS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.keys import Choice, Integer, Several, key
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.outcomes import Grids
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import name_label
from mkdocs_attention.figures.parts import (
    Line,
    LiveData,
    Part,
    Picture,
    SmallPrint,
    Stack,
    Styled,
    Variants,
)
from mkdocs_attention.figures.scale import Scale, curve_key
from mkdocs_attention.figures.shapes import Bitmap, Group, Rect
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View, always
from mkdocs_attention.idioms.inside.common import MOST_DOCUMENTS, STYLES, data_uri, each_document
from mkdocs_attention.idioms.subject import Need

MOST_PIXELS = 50_000_000
FEW_TILES, LARGE_TILE, SMALL_TILE = 3, 208, 150
DENSITY = 2
"""The picture's pixels to each of the page's, for fine screens."""
TOP = 20
VEILED = 0.14
"""How much of the picture shows where there is no weight."""
POINTABLE = 8


@dataclass(frozen=True)
class ImageOptions:
    mode: tuple[str, ...] = key(
        Several(Choice("soft", "hard")),
        "`soft` lights each cell by its weight; `hard` shows only the heaviest.",
        ("soft",),
    )
    patches: int = key(Integer(1, 10_000), "How many cells `hard` shows.", 1)
    scale: str = curve_key()


def draw(case: Case, grids: Grids, scope: Scope[ImageOptions]) -> View:
    options = scope.options
    modes, patches = options.mode, options.patches
    side = LARGE_TILE if len(grids.names) * len(modes) < FEW_TILES else SMALL_TILE
    picture = _read(grids.picture, DENSITY * side)
    tiles, facts = [_tile(picture, Styled("Picture", "quiet"), case.text)], dict[str, Fact]()
    for name, weights in zip(grids.names, grids.weights, strict=True):
        order = sorted(range(len(weights)), key=lambda at: -weights[at])
        total = sum(weights) or 1
        for mode in modes:
            if mode == "soft":
                scale = Scale(max(weights), curve=options.scale)
                strengths = list(map(scale, weights))
            else:
                kept = set(order[:patches])
                strengths = [float(at in kept and w > 0) for at, w in enumerate(weights)]
            title = name if len(modes) == 1 else f"{name}, {mode}"
            shares = {at: weights[at] / total for at in sorted(order[:POINTABLE])}
            cells = list(_pointable(picture, grids, shares, title))
            shown = _veiled(picture, grids, strengths, smooth=mode == "soft")
            label = f"{title}: heaviest at {_place(grids, order[0])}"
            tiles.append(_tile(shown, Styled(title, "strong"), label, cells))
        row, column = divmod(order[0], grids.columns)
        held = sum(weights[at] for at in order[:patches]) / total
        own = {"row": row + 1, "column": column + 1, "held": held}
        facts = own | {f"{fact}.{name}": value for fact, value in own.items()} | facts
    heaviest = "heaviest cell" if patches == 1 else f"{patches} heaviest cells"
    notes = {
        "soft": "Soft: the brighter, the more weight, on each grid's own "
        + ("scale." if options.scale == "linear" else f"{options.scale} scale."),
        "hard": f"Hard: only the {heaviest}.",
    }
    source = f"Computed elsewhere, on a grid of {grids.rows} by {grids.columns}."
    key_line = Line(" ".join(notes[mode] for mode in modes), "note")
    data = {"names": grids.names, "columns": grids.columns, "weights": grids.weights}
    parts = [key_line, Stack(tiles, "facts"), SmallPrint([Line(source, "note")])]
    part = Stack(parts, "tiles", {"deferred": data})
    return View(LiveData(lambda: _table(grids), part), facts)


def _table(grids: Grids) -> Table:
    rows = [
        (name, at // grids.columns + 1, at % grids.columns + 1, weight)
        for name, weights in zip(grids.names, grids.weights, strict=True)
        for at, weight in enumerate(weights)
    ]
    return Table(("grid", "row", "column", "weight"), rows)


def _read(path: Path, side: int) -> Image.Image:
    """Only the pixels are published: no camera's notes, and no more detail than is shown."""
    try:
        with Image.open(path, formats=["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"]) as file:
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(file)
            if upright.mode.startswith(("I", "F")):
                # Converting would clip a deep grey picture, such as a scan, to white.
                deep = upright.convert("F")
                top: Any = deep.getextrema()[1]
                upright = deep.point(lambda value: value * (255 / (top or 1)))
            width, height = (max(round(n * side / max(upright.size)), 1) for n in upright.size)
            fitted = upright.convert("RGBA").resize((width, height))
    except Image.DecompressionBombError:
        raise AttentionError(f"{path.name} has more than {MOST_PIXELS:,} pixels.") from None
    except FileNotFoundError:
        raise AttentionError(f"The picture {path.name} does not exist.") from None
    except (OSError, ValueError, SyntaxError):
        raise AttentionError(f"Cannot read {path.name} as a picture. Save it as PNG.") from None
    paper = Image.new("RGB", fitted.size, "white")
    paper.paste(fitted, mask=fitted)
    return paper


def _veiled(
    picture: Image.Image, grids: Grids, strengths: Sequence[float], smooth: bool
) -> Image.Image:
    shown = bytes(round(255 * (VEILED + (1 - VEILED) * strength)) for strength in strengths)
    blend = Image.Resampling.BICUBIC if smooth else Image.Resampling.NEAREST
    mask = Image.frombytes("L", (grids.columns, grids.rows), shown).resize(picture.size, blend)
    # Over a dark part of the picture, a dark veil alone would hide the weight.
    lit = Image.blend(picture, Image.new("RGB", picture.size, "white"), 0.25)
    return Image.composite(lit, Image.new("RGB", picture.size), mask)


def _tile(picture: Image.Image, title: Styled, label: str, cells: Sequence[Group] = ()) -> Part:
    width, height = picture.width / DENSITY, picture.height / DENSITY
    room = max(width, SMALL_TILE)
    heading = name_label(0, 13, title, "", room)

    def saved(format: str, quality: int) -> Picture:
        bitmap = Bitmap(0, TOP, width, height, data_uri(picture, format, quality=quality))
        return Picture([heading, bitmap, *cells], TOP + height + 6, room, label=label)

    # WebP is a third of the size, but not every reader of SVG files knows it.
    return Variants(saved("webp", 60), saved("jpeg", 82))


def _pointable(
    picture: Image.Image, grids: Grids, shares: Mapping[int, float], title: str
) -> Iterator[Group]:
    """`shares` are of the weight, by cell."""
    across, down = picture.width / DENSITY / grids.columns, picture.height / DENSITY / grids.rows
    for at, share in shares.items():
        row, column = divmod(at, grids.columns)
        tip = f"{title}, {_place(grids, at)}\n{numbers.share(share)} of the weight"
        yield Group([Rect(column * across, TOP + row * down, across, down, "hit")], tip=tip)


def _place(grids: Grids, at: int) -> str:
    row, column = divmod(at, grids.columns)
    return f"row {row + 1}, column {column + 1}"


IMAGE = Idiom(
    "Image",
    "A grid of weights, computed elsewhere, over a picture.",
    ImageOptions,
    needs=always(Need(GRIDS)),
    draw_block=each_document(draw),
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=(STYLES, "image.js"),
)
