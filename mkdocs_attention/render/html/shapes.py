"""Shapes as inline SVG. The style sheet paints them by class, to suit the page.

Their attributes hold the paint that a file has, which shows where the sheet does not reach.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from mkdocs_attention.figures.palette import combined
from mkdocs_attention.figures.shapes import (
    Bitmap,
    Circle,
    Group,
    Label,
    Outline,
    Rect,
    Segment,
    Shape,
)
from mkdocs_attention.render.html import classes
from mkdocs_attention.render.html.markup import attributes, escape, tag, without_maths
from mkdocs_attention.render.inks import shape_paint, text_paint
from mkdocs_attention.render.shapes import geometry, lengths, translation, turn

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_TEXT = shape_paint("", None, None)["fill"]


def shapes_svg(shapes: Iterable[Shape], hue: int | None = None) -> str:
    return "".join(_shape(shape, hue) for shape in shapes)


def _shape(shape: Shape, hue: int | None) -> str:
    match shape:
        case Group():
            content = shapes_svg(shape.shapes, hue if shape.hue is None else shape.hue)
            if shape.stretched:
                view = "0 0 {:g} {:g}".format(*shape.stretched)
                size = {"width": "100%", "height": "100%", "preserveAspectRatio": "none"}
                content = tag("svg", content, viewBox=view, **size)
            return tag("g", content, **group_attributes(shape))
        case Label():
            return _label(shape, hue)
        case Bitmap():
            return _image(shape)
    return _drawn(shape, hue)


@lru_cache(maxsize=8192)
def _drawn(shape: Rect | Circle | Segment | Outline, hue: int | None) -> str:
    """A grid has thousands of shapes, and few that differ."""
    name, place = geometry(shape)
    strength = shape.strength if isinstance(shape, Rect | Outline) else None
    return f"<{name}{attributes(place)}{_painted(shape.paint, strength, hue)}/>"


@lru_cache(maxsize=4096)
def _painted(paint: str, strength: float | None, hue: int | None) -> str:
    given: dict[str, object] = {"class": paint or None}
    given |= _in_page_ink(shape_paint(paint, None, hue) or {"fill": "none"})
    if strength is not None:
        opacity = "stroke-opacity" if given.get("fill") == "none" else "fill-opacity"
        given[opacity] = f"{round(strength, 2):g}"
    return attributes(given)


@lru_cache(maxsize=8192)
def _label(label: Label, hue: int | None) -> str:
    paint = combined(label.paint)
    given = lengths(x=label.x, y=label.y, dx=label.dx) | {
        **painted_text(label.paint, label.strength, hue),
        "font-size": round(label.size, 1) if label.size else paint.font_size,
        "font-weight": paint.font_weight,
        "text-anchor": paint.text_anchor,
        "transform": turn(label.x, label.y) if label.upright else None,
    }
    text = without_maths(escape(_NOT_XML.sub("\ufffd", label.text)), "<tspan/>")
    return tag("text", text, **{name: value for name, value in given.items() if value})


def _image(bitmap: Bitmap) -> str:
    # Imported late: it would add a twentieth to the warm build of a site of running text.
    from svgwrite.image import Image

    element = Image("", debug=False)
    element.attribs = {name: value for name, value in geometry(bitmap)[1].items() if value}
    return str(element.tostring())


def group_attributes(group: Group) -> dict[str, object]:
    names = ["attention-chosen" if group.chosen else group.role]
    lettering = combined(group.lettering)
    names.append(group.lettering)
    if group.hue is not None:
        names.append(classes.hue(group.hue))
    given: dict[str, object] = {
        "data_tip": _NOT_XML.sub("\ufffd", group.tip) or None,
        "data_choose": group.chooses and "{}:{}".format(*group.chooses),
        "class_": " ".join(filter(None, names)) or None,
        "font_size": lettering.font_size,
        "text_anchor": lettering.text_anchor,
        "transform": translation(*group.at),
    }
    return given | {f"data_{name}": value for name, value in group.data.items()}


@lru_cache(maxsize=4096)
def painted_text(paint: str, strength: float | None, hue: int | None) -> dict[str, object]:
    names = paint if strength is None else f"{paint} {classes.strength(strength)}"
    return {"class": names or None, **_in_page_ink(text_paint(paint, strength, hue))}


def _in_page_ink(paint: dict[str, str]) -> dict[str, str]:
    """A picture is filled with the colour of the page's text, unless a shape says otherwise."""
    own = {name: value for name, value in paint.items() if (name, value) != ("fill", _TEXT)}
    return own | {"stroke": "currentColor"} if own.get("stroke") == _TEXT else own
