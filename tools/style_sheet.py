"""Writes the style sheet of colours and paints, web/palette.css, from figures/palette.py.

The inks come in three grades, and a browser uses the last that it understands. The first is plain
CSS that reads on any ground. The second mixes each ink with the page's text, and the third picks
the ink's own value for a light or a dark page.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from mkdocs_attention.figures.palette import (
    HUE,
    HUE_AGAINST,
    INKS,
    PAINTS,
    SERIES,
    Ink,
    Paint,
    hex_colour,
    rgb,
)
from mkdocs_attention.figures.word_marks import TEXT_SIZE, Disc, FontSize, Underbar
from mkdocs_attention.render.html import classes

SHEET = Path(__file__).parent.parent / "mkdocs_attention/web/palette.css"
START = "/* From figures/palette.py: run tools/style_sheet.py to write this file. */\n"

ROOTS = ".attention, .attention-cue, .attention-error"
AGAINST = '.attention .minus, .attention [data-weight^="-"]'
HUED = f"{ROOTS}, .attention [data-weight], .attention .minus, .attention g[class]"
"""Only where the hue or the strength can change: a grid has thousands of elements."""
SHADED = ".attention [data-mark=font-luminance] [data-weight], .attention .shade"
SIGNED = ".attention [data-signed][data-mark=font-luminance] [data-weight], .attention .shade.toned"
THEMES = ("md-default-bg-color", "color-background-primary", "pst-color-background", "bs-body-bg")
"""The page's colour under Material, Furo, PyData and Bootstrap."""
BRIGHT, DEEP = 0.68, 0.59
"""Lightnesses that serve on either ground: for marks, and for text."""
WASH = "calc(var(--v, 1) * .44)"
"""So that dark text and light text both stay readable on it."""


def rule(selector: str, **declared: object) -> str:
    """`fill_opacity` becomes `fill-opacity`, and `__mark` becomes `--mark`."""
    body = " ".join(f"{name.replace('_', '-')}: {value};" for name, value in declared.items())
    return f"{selector} {{ {body} }}"


def supports(condition: str, rules: Iterable[str]) -> str:
    return "\n  ".join([f"@supports {condition} {{", *rules]) + "\n}"


def hue_of(ink: Ink) -> object:
    return "var(--hue)" if ink.hue is None else ink.hue


def hues() -> Iterator[str]:
    def of(hue: float, followed: str) -> dict[str, str]:
        bright = ",".join(map(str, rgb(BRIGHT, INKS["mark"].chroma, hue)))
        pale = ",".join(map(str, rgb(INKS["wash"].on_light, INKS["wash"].chroma, hue)))
        return {"__hue": followed, "__rgb": bright, "__on_paper": pale}

    hooks = {"__attention_hue": HUE, "__attention_hue_against": HUE_AGAINST}
    yield rule("figure.attention.attention, .attention-cue", **hooks)
    yield rule(ROOTS, **of(HUE, "var(--attention-hue)"))
    yield rule(AGAINST, **of(HUE_AGAINST, "var(--attention-hue-against)"))
    for step in range(classes.HUES):
        turn = step * 360 // classes.HUES
        yield rule(f".attention .h{step}", **of(HUE + turn, f"calc(var(--attention-hue) + {turn})"))


def plain_inks() -> Iterator[str]:
    wrong, grey = INKS["wrong"], rgb(DEEP)[0]
    yield rule(
        ROOTS,
        __paper="".join(f"var(--{name}, " for name in THEMES) + "var(--guess)" + ")" * len(THEMES),
        __guess="transparent",
        __frost="blur(24px)",
        __line=f"rgba({grey}, {grey}, {grey}, {2 * (PAINTS['grid'].stroke_opacity or 0)})",
        __wrong=hex_colour(DEEP, wrong.chroma, wrong.hue or 0),
        **{f"__{name}": "currentColor" for name in ("text", "strong", "quiet", "faint")},
    )
    yield rule(
        HUED, __mark="rgb(var(--rgb))", __wash=f"rgba(var(--rgb), {WASH})", __tone="var(--deep)"
    )
    for selector, hue in ((HUED, HUE), (AGAINST, HUE_AGAINST)):
        tone = DEEP, INKS["tone"].chroma, hue
        mixed = ", ".join(f"calc({grey} + {end - grey} * var(--v, 1))" for end in rgb(*tone))
        yield rule(selector, __deep=hex_colour(*tone), __toned=f"rgb({mixed})")
    yield rule(SHADED, __shade="currentColor", __fade="calc(.66 + .34 * var(--v, 1))")
    yield rule(SIGNED, __shade="var(--toned)", __fade=1)
    tip = {"background": INKS["paper"].on_dark, "color": INKS["strong"].on_dark}
    yield rule(".attention-tip", **{name: hex_colour(value) for name, value in tip.items()})


def mixed_inks() -> Iterator[str]:
    def mixed(ink: Ink) -> str:
        """So much of the page's text that the mixture has the ink's lightness on both grounds."""
        text = INKS["text"]
        share = (ink.on_dark - ink.on_light) / (text.on_dark - text.on_light)
        lightness = (ink.on_light - share * text.on_light) / (1 - share)
        own = f"oklch({lightness:.2f} {ink.chroma / (1 - share):.2f} {hue_of(ink)})"
        return f"color-mix(in oklab, currentColor {share:.0%}, {own})"

    yield rule(ROOTS, **{f"__{name}": mixed(INKS[name]) for name in ("quiet", "faint", "wrong")})
    inks = {f"__{name}": mixed(INKS[name]) for name in ("mark", "tone")}
    wash = f"oklch({BRIGHT} {INKS['mark'].chroma} var(--hue) / {WASH})"
    yield rule(HUED, **inks, __wash=wash, __toned="initial")
    for selector, ink in ((SHADED, "strong"), (SIGNED, "tone")):
        shade = f"color-mix(in oklab, var(--{ink}) calc(var(--v, 1) * 100%), var(--faint))"
        yield rule(selector, __shade=shade, __fade=1)


def exact_inks() -> Iterator[str]:
    def exact(ink: Ink, opacity: object = 1) -> str:
        """The clamp is 1 where the page's text is dark, and 0 where it is light."""
        step = ink.on_light - ink.on_dark
        lightness = f"calc({ink.on_dark} + {step:.2f} * clamp(0, (.6 - l) * 99, 1))"
        return f"oklch(from currentColor {lightness} {ink.chroma} {hue_of(ink)} / {opacity})"

    hued = {f"__{name}": exact(INKS[name]) for name in ("mark", "tone")}
    yield rule(HUED, **hued, __wash=exact(INKS["wash"], "var(--v, 1)"))
    inks = {f"__{name}": exact(INKS[name]) for name in ("strong", "quiet", "faint", "wrong")}
    yield rule(ROOTS, **inks, __guess=exact(INKS["paper"]), __frost="none")
    yield "/* Some themes' grey is too pale for a wash. */"
    darkened = "oklch(from currentColor min(l, max(.36, (l - .7) * 99)) c h)"
    yield rule("figure.attention.attention", color=darkened)


def paint_rule(name: str, paint: Paint) -> str:
    declared = {key: value for key, value in asdict(paint).items() if value is not None}
    declared.pop("hue", None)
    for key in ("fill", "stroke"):
        if ink := declared.get(key):
            special = {"none": "none", "series": "var(--series, var(--text))"}
            declared[key] = special.get(ink, f"var(--{ink})")
    for key in declared.keys() & {"font_size", "stroke_width"}:
        declared[key] = f"{declared[key]}px"
    if "series" in declared:
        declared["__series"] = SERIES[declared.pop("series")]
    return rule(f".attention svg .{name}", **declared) if declared else ""


def paints() -> Iterator[str]:
    # Outlines last, so that `wrong frame` is not filled.
    ordered = sorted(PAINTS.items(), key=lambda pair: pair[1].stroke is not None)
    yield from filter(None, (paint_rule(name, paint) for name, paint in ordered))
    yield rule(".attention svg text.shade", fill="var(--shade)", opacity="var(--fade)")


def in_lines(rules: Iterable[str], each: int = 4) -> Iterator[str]:
    listed = [text.replace(": ", ":") for text in rules]
    return (" ".join(listed[at : at + each]) for at in range(0, len(listed), each))


def strength_rule(strength: float) -> str:
    """With its lengths worked out, since WeasyPrint has little `calc()`."""
    return rule(
        f".attention .{classes.strength(strength)}",
        __v=f"{strength:g}",
        __size=f"{FontSize.size(strength) * TEXT_SIZE:g}px",
        __diameter=f"{Disc.diameter(strength):.2f}em",
    )


def lengths() -> Iterator[str]:
    """What `style` attributes would say, were they allowed under every security policy."""
    yield from in_lines(strength_rule(step / 100) for step in range(101))
    yield from in_lines(
        rule(f".attention .p{step}", __room=f"{step / 2:g}ch")
        for step in range(1, 2 * Underbar.MOST_CHARACTERS + 1)
    )
    yield from in_lines(
        rule(f".attention .{side[0]}{pixels}", **{f"padding_{side}": f"{pixels}px"})
        for side in ("left", "right")
        for pixels in classes.MARGINS[1:]
    )


def generated() -> str:
    # Firefox 128 claims relative colours, and takes currentColor for black in them. Every browser
    # that knows ::details-content has that right.
    relative = "(color: oklch(from currentColor l c h)) and selector(::details-content)"
    rules = [
        *hues(),
        *plain_inks(),
        supports("(color: color-mix(in oklab, red, oklch(0 0 0)))", mixed_inks()),
        supports(relative, exact_inks()),
        *paints(),
        *lengths(),
    ]
    return START + "\n".join(rules) + "\n"


if __name__ == "__main__":
    SHEET.write_text(generated(), "utf-8")
