"""The five ways to mark a word in running text, each with its legend's swatch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import sqrt

from mkdocs_attention.figures.parts import Picture
from mkdocs_attention.figures.shapes import FULL, Characters, Circle, Label, Rect

TEXT_SIZE = 16
"""The size, in pixels, at which swatches match the running text."""


def sign_paint(weight: float, paint: str) -> str:
    return f"{paint} minus" if weight < 0 else paint


class WordMark(ABC):
    name: str

    @abstractmethod
    def swatch(self, weight: float, strength: float, signed: bool) -> Picture: ...


class Background(WordMark):
    name = "background"

    def swatch(self, weight: float, strength: float, signed: bool) -> Picture:
        return Picture([Rect(0, 0, 22, 14, sign_paint(weight, "wash edged"), strength, 3)], 14, 22)


class FontLuminance(WordMark):
    name = "font-luminance"

    def swatch(self, weight: float, strength: float, signed: bool) -> Picture:
        paint = sign_paint(weight, "shade toned") if signed else "shade"
        return Picture([Label(0, 14, "Aa", paint, strength, size=TEXT_SIZE)], 18, 22)


class FontSize(WordMark):
    name = "font-size"

    @staticmethod
    def size(strength: float) -> float:
        """In units of the text's size; the smallest is still easy to read."""
        return 0.75 + 1.25 * strength

    def swatch(self, weight: float, strength: float, signed: bool) -> Picture:
        size, paint = self.size(strength) * TEXT_SIZE, sign_paint(weight, "toned") if signed else ""
        return Picture([Label(0, 25, "A", paint, size=size)], 32, round(size * 0.7))


@dataclass(frozen=True)
class Underbar(WordMark):
    longest: int
    """The length of a full bar, in characters."""
    name = "bar"
    MOST_CHARACTERS = 12

    def swatch(self, weight: float, strength: float, signed: bool) -> Picture:
        bar = Rect(0, 0, FULL, 5, sign_paint(weight, "mark"))
        return Picture([bar], 5, Characters(self.longest * strength))


class Disc(WordMark):
    name = "circle"

    @staticmethod
    def diameter(strength: float) -> float:
        """In units of the text's size. The area, not the radius, follows the strength."""
        return 1.4 * sqrt(strength)

    def swatch(self, weight: float, strength: float, signed: bool) -> Picture:
        size = 2 * round(self.diameter(strength) * TEXT_SIZE / 2, 1)
        disc = Circle(size / 2, size / 2, size / 2, sign_paint(weight, "mark"))
        return Picture([disc], size, size)
