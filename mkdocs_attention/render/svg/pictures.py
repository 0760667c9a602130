"""A picture at a known width, with its shares worked out."""

from dataclasses import replace
from functools import lru_cache
from math import hypot, sqrt

from mkdocs_attention.figures.parts import Picture
from mkdocs_attention.figures.shapes import Characters, Group, Label, Shape, Share
from mkdocs_attention.figures.word_marks import TEXT_SIZE
from mkdocs_attention.render.svg.boxes import Box, Item
from mkdocs_attention.render.typesetting.lines import natural_width
from mkdocs_attention.render.typesetting.runs import Fragment

LEAST_PLOT = 90
"""A picture that fills its room still needs this much between its margins."""


def character_width() -> float:
    """CSS's `ch`, in running text."""
    return natural_width([Fragment("0", TEXT_SIZE)])


def picture_box(picture: Picture, room: float) -> Box:
    width = picture.width
    if width is None:
        width = max(room - picture.left - picture.right, LEAST_PLOT)
    elif isinstance(width, Characters):
        width = width.width * character_width()
    shapes = _item(Group(picture.shapes, (picture.left, 0)), width, picture.height)
    return Box(picture.left + width + picture.right, picture.height, [shapes], label=picture.label)


def _item(shape: Shape, width: float, height: float) -> Item:
    if not isinstance(shape, Group):
        return _in_pixels(shape, width, height)
    # With no picker, nothing is chosen or outlined.
    group = Group((), shape.at, hue=shape.hue, tip=shape.tip, data=shape.data)
    lettered = (
        replace(own, paint=f"{shape.lettering} {own.paint}".strip())
        if shape.lettering and isinstance(own, Label)
        else own
        for own in shape.shapes
    )
    return Box(items=[_item(inner, width, height) for inner in lettered], group=group)


@lru_cache(maxsize=8192)
def _in_pixels(shape: Shape, width: float, height: float) -> Shape:
    wholes = dict.fromkeys(("x", "x1", "x2", "width"), width)
    wholes |= dict.fromkeys(("y", "y1", "y2", "height"), height)
    wholes["radius"] = hypot(width, height) / sqrt(2)
    lengths = {name: getattr(shape, name, None) for name in wholes}
    shares = {name: v.of * wholes[name] for name, v in lengths.items() if isinstance(v, Share)}
    return replace(shape, **shares) if shares else shape  # type: ignore[arg-type]
