"""The five ways to mark a word in running text, each with its legend's swatch.

A mark gives the style sheet numbers: `--v` is the strength, `--s` a shape's size, and `--p` the
room that a word leaves for it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

from mkdocs_attention.drawing import svg
from mkdocs_attention.drawing.markup import tag
from mkdocs_attention.drawing.measure import least_width, length_in_characters
from mkdocs_attention.drawing.parts import Picture

TEXT_SIZE = 16
"""The size, in pixels, at which swatches match the running text."""


def sign_paint(weight: float, paint: str) -> str:
    return f"{paint} minus" if weight < 0 else paint


def _short(number: float, places: int = 2) -> str:
    return f"{number:.{places}f}".strip("0").removesuffix(".") or "0"


_STRENGTHS = [f"--v:{_short(step / 100)}" for step in range(101)]


def strength_style(strength: float) -> str:
    return _STRENGTHS[round(strength * 100)]


class WordMark(ABC):
    name: str
    shape = ""
    """Inline SVG that goes with each word."""

    def style(self, word: str, strength: float) -> str:
        return strength_style(strength)

    @abstractmethod
    def swatch(self, weight: float, strength: float) -> Picture: ...


class Background(WordMark):
    name = "background"

    def swatch(self, weight: float, strength: float) -> Picture:
        paint = sign_paint(weight, "wash edged")
        return Picture(
            [svg.rect(0, 0, 22, 14, paint, rx=3, style=strength_style(strength))], 14, 22
        )


class FontLuminance(WordMark):
    name = "font-luminance"

    def swatch(self, weight: float, strength: float) -> Picture:
        paint, style = sign_paint(weight, "shade"), strength_style(strength)
        return Picture([tag("text", "Aa", y=14, class_=paint, style=style)], 18, 22)


class FontSize(WordMark):
    name = "font-size"

    @staticmethod
    def size(strength: float) -> float:
        """In units of the text's size; the smallest is still easy to read."""
        return 0.75 + 1.25 * strength

    def style(self, word: str, strength: float) -> str:
        return f"font-size:{_short(self.size(strength))}em"

    def swatch(self, weight: float, strength: float) -> Picture:
        size = self.size(strength) * TEXT_SIZE
        paint = sign_paint(weight, "sized")
        letter = tag("text", "A", y=25, class_=paint, style=f"font-size:{size:.1f}px")
        return Picture([letter], 32, round(size * 0.7))


@dataclass(frozen=True)
class Bar(WordMark):
    longest: int
    """The length of a full bar, in characters."""
    name = "bar"
    shape = f"<svg>{svg.rect(0, 0, '100%', '100%', '')}</svg>"
    MOST_CHARACTERS = 12

    @classmethod
    def fitted(cls, words: Iterable[str]) -> "Bar":
        longest = 0
        for word in words:
            longest = max(longest, length_in_characters(word))
            if longest >= cls.MOST_CHARACTERS:
                return cls(cls.MOST_CHARACTERS)
        return cls(longest)

    def style(self, word: str, strength: float) -> str:
        length = self.longest * strength
        overhang = length - least_width(word)
        return f"--s:{_short(length)}ch" + (f";--p:{_short(overhang)}ch" if overhang > 0 else "")

    def swatch(self, weight: float, strength: float) -> Picture:
        bar = svg.rect(0, 0, "100%", 5, sign_paint(weight, "mark"))
        return Picture([bar], 5, f"{self.longest * strength:.2f}ch")


class Circle(WordMark):
    name = "circle"
    shape = f"<svg>{svg.circle('50%', '50%', '50%', '')}</svg>"

    @staticmethod
    def diameter(strength: float) -> float:
        """In units of the text's size. The area, not the radius, follows the strength."""
        return 1.4 * sqrt(strength)

    def style(self, word: str, strength: float) -> str:
        return f"--s:{_short(self.diameter(strength), 3)}em"

    def swatch(self, weight: float, strength: float) -> Picture:
        size = round(self.diameter(strength) * TEXT_SIZE, 2)
        disc = svg.circle(size / 2, size / 2, size / 2, sign_paint(weight, "mark"))
        return Picture([disc], size, size)
