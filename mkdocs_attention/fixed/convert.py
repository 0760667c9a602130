"""PDF and PNG, which Typst draws from the SVG with the very fonts that measured it."""

from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.fixed.sheet import Sheet

DOTS_PER_INCH = 300
MOST_PIXELS = 100_000_000
_DOCUMENT = b"""
#set document(title: sys.inputs.title, date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.points) * 1pt)
"""


def convert(sheet: Sheet, format: str) -> bytes:
    try:
        import typst
    except ImportError:
        raise AttentionError(
            f"{format.upper()} needs one more package: pip install 'mkdocs-attention[export]'. "
            "SVG works without it."
        ) from None
    if format == "png" and sheet.width * sheet.height * (DOTS_PER_INCH / 96) ** 2 > MOST_PIXELS:
        raise AttentionError(f"The PNG would have over {MOST_PIXELS:,} pixels: choose PDF or SVG.")
    fonts, names = _fonts(tuple(sorted({font.path.parent for font in sheet.set_in.values()})))
    root = deepcopy(sheet.root)
    for text, copy in zip(sheet.root.iter("text"), root.iter("text"), strict=True):
        font = sheet.set_in[text]
        # Typst would leave the text out without a word.
        if (font.path, font.index) not in names:
            raise AttentionError(f"The font {font.path} cannot be embedded. SVG works without it.")
        copy.set("font-family", f"'{names[font.path, font.index]}'")
        del copy.attrib["textLength"], copy.attrib["lengthAdjust"]
    inputs = {
        "svg": replace(sheet, root=root).svg().decode(),
        "points": str(sheet.width * 0.75),
        "title": root.findtext("title", ""),
    }
    compiler: Any = typst.Compiler(_DOCUMENT, font_paths=fonts, sys_inputs=inputs)
    return bytes(compiler.compile(format=format, ppi=DOTS_PER_INCH, pdf_tags=False))


@lru_cache(maxsize=16)
def _fonts(folders: tuple[Path, ...]) -> tuple[Any, dict[tuple[Path, int], str]]:
    """The fonts in those folders, and the name by which Typst knows each."""
    import typst

    fonts = typst.Fonts(False, False, list(folders))
    return fonts, {(Path(font.path or ""), font.index): font.family for font in fonts.fonts()}
