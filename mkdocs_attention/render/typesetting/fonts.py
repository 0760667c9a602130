"""This machine's fonts: which one sets a character, and how wide it sets a text."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import regex
import uharfbuzz as hb

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.render.typesetting.font_files import font_files

SANS = ("Arial", "Liberation Sans", "Helvetica", "Arimo")
"""They have the same widths, and nearly every machine has one of them."""
_PREFERRED = (*SANS, "Noto Sans", "DejaVu Sans")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s]")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
_EAST_ASIAN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u3000-\u303f\uff00-\uffef]"
)


@dataclass(frozen=True, eq=False)
class Font:
    family: str
    path: Path
    index: int
    """Its place in a file of several."""
    shaper: hb.Font

    @cached_property
    def weight(self) -> float:
        return float(self.shaper.get_style_value(hb.StyleTag.WEIGHT))

    @cached_property
    def italic(self) -> bool:
        return bool(self.shaper.get_style_value(hb.StyleTag.ITALIC))

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far its letters go above and below the baseline, in units of its size."""
        extents, unit = self.shaper.get_font_extents("ltr"), self.shaper.face.upem
        return extents.ascender / unit, -extents.descender / unit

    def covers(self, text: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(char)) for char in _INVISIBLE.sub("", text))


def font_family(*names: str) -> str:
    return ", ".join([*(f"'{name}'" for name in names), "sans-serif"])


@cache
def families() -> dict[str, list[Font]]:
    found: dict[str, list[Font]] = {}
    for path in font_files():
        blob = hb.Blob.from_file_path(str(path))
        for index in range(hb.Face(blob).count):
            shaper = hb.Font(hb.Face(blob, index))
            family = shaper.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY)
            # macOS hides fonts whose names start with a dot; one of them is all empty boxes.
            if family and family[0] != "." and shaper.get_style_value(hb.StyleTag.WIDTH) == 100:
                found.setdefault(family, []).append(Font(family, path, index, shaper))
    return found


def han_region(text: str) -> str:
    """Japanese and Korean have their own forms of many Chinese characters."""
    if regex.search(r"[\p{Hiragana}\p{Katakana}]", text):
        return "JP"
    return "KR" if regex.search(r"\p{Hangul}", text) else "SC"


@lru_cache(maxsize=16384)
def font_for(grapheme: str, bold: bool, italic: bool, region: str) -> Font | None:
    script = unicodedata.name(grapheme[0], "?").split()[0].title()
    if _EAST_ASIAN.match(grapheme):
        script = f"CJK {region}"
    emoji = bool(_EMOJI.search(grapheme))
    for family in _candidates("Emoji" if emoji else script):
        font = min(
            families()[family],
            key=lambda font: (font.italic != italic, abs(font.weight - (700 if bold else 400))),
        )
        if font.covers(grapheme):
            return font
    return None


@cache
def _candidates(script: str) -> list[str]:
    def rank(family: str) -> tuple[object, ...]:
        meant = script in family and ("Sans" in family or script == "Emoji")
        preferred = _PREFERRED.index(family) if family in _PREFERRED else len(_PREFERRED)
        ahead = meant if script == "Emoji" else family in SANS
        return not ahead, not meant, preferred, "Sans" not in family, len(family), family

    return sorted(families(), key=rank)


@lru_cache(maxsize=65536)
def advance(font: Font, text: str) -> float:
    """The shaped text's width, in units of the font's size."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.shaper.face.upem)


def missing_font(text: str) -> AttentionError:
    char = (_INVISIBLE.sub("", text) or text)[0]
    name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
    return AttentionError(
        f"No font on this machine has '{text[:20]}' ({name}). Install one that does; on Debian "
        "and Ubuntu, fonts-noto-core, fonts-noto-cjk and fonts-noto-color-emoji cover most scripts."
    )
