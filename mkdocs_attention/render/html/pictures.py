"""A picture as an `<svg>` between its margins."""

from typing import cast

from mkdocs_attention.figures.axes import LABEL_SIZE
from mkdocs_attention.figures.grid import Growing
from mkdocs_attention.figures.parts import Picture, Pinned
from mkdocs_attention.figures.shapes import Characters
from mkdocs_attention.render.html import classes
from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.render.html.shapes import shapes_svg

SCALABLE = 100
"""From this width a picture has a view box, by which the style sheet can fit it to its room."""
FITS_A_PHONE, FITS_A_SCREEN = 470, 1480
"""The widest grids that do, once shrunk as far as their names can be read."""


def picture_html(picture: Picture, scale: float | None = None) -> str:
    """With no style sheet it has no margins, so it is centred, to leave room for its labels."""
    margins = classes.margins(picture.left, picture.right)
    height, view = picture.height, None
    match picture.width:
        case None:
            width = "60%" if margins else "100%"
        case Characters(count):
            width = in_ems(count)
        case pixels:
            if scale or pixels >= SCALABLE:
                view = f"0 0 {pixels:g} {height:g}"
            width, height = f"{pixels * (scale or 1):g}", height * (scale or 1)
    svg = tag(
        "svg",
        shapes_svg(picture.shapes),
        width=width,
        height=f"{height or 1:g}",  # WebKit takes 0 for 150
        viewBox=view,
        fill="currentColor",
        font_size=None if isinstance(picture.width, Characters) else LABEL_SIZE,
        overflow="visible" if margins else None,
        role="img" if picture.label else None,
        aria_label=picture.label or None,
    )
    if isinstance(picture.width, Characters):
        return tag("span", svg, class_="attention-characters")
    if picture.width is not None and not margins:
        return svg
    return tag("div", svg, class_=" ".join(["attention-picture", *margins]), align="center")


def pinned_html(pinned: Pinned) -> str:
    """What goes into the box that scrolls: two rows, whose pictures shrink in step.

    A strut stops that, at a share of the grid's width which the style sheet sets by its `em`.
    """
    scale = pinned.growth if isinstance(pinned, Growing) else 1
    rows = (
        tag("div", "".join(tag("div", picture_html(picture, scale)) for picture in pair))
        for pair in ((pinned.left, pinned.body), (pinned.corner, pinned.bottom))
    )
    width = cast(float, pinned.left.width) + cast(float, pinned.body.width)
    fits = "phone" if width <= FITS_A_PHONE else "screen" if width <= FITS_A_SCREEN else None
    strut = tag("svg", width=f"{width / 100:g}em", height=1, data_fits=fits, aria_hidden="true")
    return "".join(rows) + strut


def in_ems(characters: float) -> str:
    """WebKit takes no `ch` in an attribute. The style sheet makes this `em` exactly two of them."""
    return f"{round(characters / 2, 2):g}em".removeprefix("0") if characters >= 0.01 else "0"
