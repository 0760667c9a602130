"""Every colour and paint, stated once for the style sheet and for files."""

from dataclasses import dataclass
from functools import cache
from math import cos, radians, sin

HUE, HUE_AGAINST = 58, 250
"""In OKLCH degrees: for the target, or for unsigned weights; and against it."""
SERIES = ("#8f6fd0", "#35a795", "#d3b13a", "#d9667a", "#5fb4e5", "#7a8a2e", "#b0509f", "#8c8c8c")
"""For classes and series: mid tones, which show on light and dark ground alike."""


@dataclass(frozen=True)
class Ink:
    """A colour in OKLCH."""

    on_light: float
    on_dark: float
    """Its lightness on each ground."""
    chroma: float = 0
    hue: float | None = None
    """None follows the mark's sign, or its group's hue."""


INKS = {
    "text": Ink(0.25, 0.9),
    "paper": Ink(1, 0.22),
    "strong": Ink(0.1, 1),
    "quiet": Ink(0.5, 0.74),
    "faint": Ink(0.53, 0.67),
    "wrong": Ink(0.5, 0.76, 0.19, 22),
    "mark": Ink(0.65, 0.74, 0.16),
    "wash": Ink(0.78, 0.43, 0.14),
    "tone": Ink(0.5, 0.8, 0.16),
}
"""On a page, `text` and `paper` are the page's own. The ink `series` is one of `SERIES`."""


@dataclass(frozen=True)
class Paint:
    """What a name sets. A shape is filled with `text`, and not stroked, unless it says so."""

    fill: str | None = None
    """An ink, or `none`."""
    fill_opacity: float | None = None
    stroke: str | None = None
    stroke_opacity: float | None = None
    stroke_width: float | None = None
    stroke_dasharray: str | None = None
    stroke_linecap: str | None = None
    opacity: float | None = None
    font_size: float | None = None
    font_weight: int | None = None
    text_anchor: str | None = None
    hue: float | None = None
    series: int | None = None


PAINTS = {
    "mark": Paint("mark"),
    "wash": Paint("wash"),
    "ink": Paint("text"),
    "neutral": Paint("text", 0.45),
    "track": Paint("text", 0.07),
    "tile": Paint("text", 0.07),
    "hit": Paint("text", 0),
    "solid": Paint("series"),
    "soft": Paint("series", 0.45),
    "edged": Paint(stroke="text", stroke_opacity=0.14),
    "outline": Paint("none", stroke="text", stroke_opacity=0.14),
    "grid": Paint(stroke="text", stroke_opacity=0.14),
    "rule": Paint(stroke="text", stroke_opacity=0.45),
    "whisker": Paint(stroke="text", stroke_opacity=0.7),
    "range": Paint(stroke="mark", stroke_opacity=0.55, stroke_width=2),
    "curve": Paint(stroke="series", stroke_width=2, stroke_linecap="round"),
    "frame": Paint("none", stroke="wrong", stroke_width=2),
    "link": Paint("none", stroke="mark", stroke_width=2),
    "unit": Paint("none", stroke="text", stroke_width=0.6, stroke_linecap="round"),
    "on": Paint(stroke="mark", stroke_opacity=0.85, stroke_width=1.3),
    "faded": Paint(opacity=0.5),
    "dashed": Paint(stroke_dasharray="4 3"),
    "dotted": Paint(stroke_dasharray="2 3"),
    "long-dashed": Paint(stroke_dasharray="7 3"),
    "dash-dotted": Paint(stroke_dasharray="10 3 2 3"),
    "minus": Paint(hue=HUE_AGAINST),
    **{f"c{index}": Paint(series=index) for index in range(len(SERIES))},
    "quiet": Paint("quiet"),
    "faint": Paint("faint"),
    "wrong": Paint("wrong", font_weight=700),
    "shade": Paint("strong"),
    "toned": Paint("tone"),
    "small": Paint(font_size=11),
    "tiny": Paint(font_size=10),
    "strong": Paint(font_weight=600),
    "middle": Paint(text_anchor="middle"),
    "end": Paint(text_anchor="end"),
}
"""A label's strength mixes its ink with `faint`. Any other shape's is its opacity."""


@cache
def combined(names: str) -> Paint:
    """Names outside the palette are a page's business, and set nothing."""
    paints = [vars(PAINTS[name]) for name in names.split() if name in PAINTS]
    return Paint(
        **{key: value for own in paints for key, value in own.items() if value is not None}
    )


def rgb(lightness: float, chroma: float = 0, hue: float = 0) -> tuple[int, int, int]:
    """From OKLCH, by Björn Ottosson's matrices, clipped to sRGB."""
    a, b = chroma * cos(radians(hue)), chroma * sin(radians(hue))
    long = (lightness + 0.3963378 * a + 0.2158038 * b) ** 3
    medium = (lightness - 0.1055613 * a - 0.0638542 * b) ** 3
    short = (lightness - 0.0894842 * a - 1.2914855 * b) ** 3

    def channel(of_long: float, of_medium: float, of_short: float) -> int:
        linear = min(max(of_long * long + of_medium * medium + of_short * short, 0), 1)
        encoded = linear * 12.92 if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055
        return round(255 * encoded)

    return (
        channel(4.0767417, -3.3077116, 0.2309699),
        channel(-1.2684380, 2.6097574, -0.3413194),
        channel(-0.0041961, -0.7034186, 1.7076147),
    )


def hex_colour(lightness: float, chroma: float = 0, hue: float = 0) -> str:
    return "#" + bytes(rgb(lightness, chroma, hue)).hex()
