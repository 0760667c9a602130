"""The palette's paints as plain attributes, in dark ink for white paper."""

from functools import lru_cache

from mkdocs_attention.figures.palette import HUE, INKS, SERIES, Paint, combined, hex_colour


@lru_cache(maxsize=4096)
def shape_paint(names: str, strength: float | None, hue: int | None) -> dict[str, str]:
    """Nothing, for a shape that would not show."""
    paint = combined(names)
    fill, fill_opacity, stroke_opacity = paint.fill, paint.fill_opacity, paint.stroke_opacity
    if strength is not None and fill == "none":
        stroke_opacity = strength
    elif strength is not None:
        fill_opacity = strength
    found: dict[str, object] = {}
    if fill != "none" and fill_opacity != 0:
        found |= {"fill": _colour(fill or "text", paint, hue), "fill-opacity": fill_opacity}
    if paint.stroke:
        found.setdefault("fill", "none")
        found |= {
            "stroke": _colour(paint.stroke, paint, hue),
            "stroke-opacity": stroke_opacity,
            "stroke-width": paint.stroke_width,
            "stroke-dasharray": paint.stroke_dasharray,
            "stroke-linecap": paint.stroke_linecap,
        }
    if found:
        found |= {"opacity": paint.opacity}
    return {k: v if isinstance(v, str) else f"{v:.3g}" for k, v in found.items() if v is not None}


def text_paint(names: str, strength: float | None, hue: int | None) -> dict[str, str]:
    paint, plain = combined(names), shape_paint(names, None, hue)
    if strength is None:
        return plain
    return plain | {"fill": _colour(paint.fill or "text", paint, hue, strength)}


def _colour(name: str, paint: Paint, hue: int | None, strength: float = 1) -> str:
    """With less strength it fades to `faint`, which is a grey."""
    if name == "series":
        if paint.series is not None:
            return SERIES[paint.series]
        name = "text"
    ink, faint = INKS[name], INKS["faint"].on_light
    angle = next(own for own in (ink.hue, paint.hue, hue, HUE) if own is not None)
    lightness = faint + (ink.on_light - faint) * strength
    return hex_colour(lightness, ink.chroma * strength, angle)
