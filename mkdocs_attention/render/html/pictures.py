"""A picture as an `<svg>` between its margins."""

from mkdocs_attention.figures.axes import LABEL_SIZE
from mkdocs_attention.figures.parts import Picture, Pinned
from mkdocs_attention.figures.shapes import Characters
from mkdocs_attention.render.html import classes
from mkdocs_attention.render.html.markup import tag
from mkdocs_attention.render.html.shapes import shapes_svg


def picture_html(picture: Picture) -> str:
    """With no style sheet it has no margins, so it is centred, to leave room for its labels."""
    margins = classes.margins(picture.left, picture.right)
    match picture.width:
        case None:
            width = "60%" if margins else "100%"
        case Characters(count):
            width = in_ems(count)
        case pixels:
            width = f"{pixels:g}"
    svg = tag(
        "svg",
        shapes_svg(picture.shapes),
        width=width,
        height=f"{picture.height or 1:g}",  # WebKit takes 0 for 150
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
    """What goes into the box that scrolls."""
    return "".join(tag("div", picture_html(picture)) for picture in vars(pinned).values())


def in_ems(characters: float) -> str:
    """WebKit takes no `ch` in an attribute. The style sheet makes this `em` exactly two of them."""
    return f"{round(characters / 2, 2):g}em".removeprefix("0") if characters >= 0.01 else "0"
