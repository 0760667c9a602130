"""Shapes as data. A `paint` is names from the palette, of which the later win."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Share(NamedTuple):
    """A length as a share of the picture's, from 0 to 1."""

    of: float


class Characters(NamedTuple):
    """A length in widths of the running text's zero."""

    width: float


Length = float | Share
"""A plain number is in pixels."""
FULL = Share(1)


@dataclass(frozen=True, slots=True)
class Rect:
    x: Length
    y: Length
    width: Length
    height: Length
    paint: str
    strength: float | None = None
    """How much of its paint shows, from 0 to 1. An edge is always drawn in full."""
    corner: float = 0


@dataclass(frozen=True, slots=True)
class Circle:
    x: Length
    y: Length
    radius: Length
    paint: str


@dataclass(frozen=True, slots=True)
class Segment:
    x1: Length
    y1: Length
    x2: Length
    y2: Length
    paint: str


@dataclass(frozen=True, slots=True)
class Outline:
    steps: str
    """SVG's path data, in pixels."""
    paint: str
    strength: float | None = None


@dataclass(frozen=True, slots=True)
class Label:
    """Text on the baseline `y`. The paints `middle` and `end` align it."""

    x: Length
    y: Length
    text: str
    paint: str = ""
    strength: float | None = None
    dx: float = 0
    size: float | None = None
    """In pixels, in place of its paint's."""
    upright: bool = False
    """Whether it is turned about its anchor, to read upwards."""


@dataclass(frozen=True, slots=True)
class Bitmap:
    x: float
    y: float
    width: float
    height: float
    source: str
    """A data URI, which is stretched over the box."""
    pixelated: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    shapes: Sequence["Shape"]
    at: tuple[float, float] = (0, 0)
    role: str = ""
    """The name by which the script finds it."""
    hue: int | None = None
    """In place of the page's."""
    tip: str = ""
    """What pointing at it says."""
    chooses: tuple[str, int] | None = None
    """The picker, and the option of it, that a click sets."""
    chosen: bool = False
    """Whether a page outlines it at first, as that picker's choice."""
    data: Mapping[str, str | int] = field(default_factory=dict)
    """Values for the script."""
    lettering: str = ""
    """The size and alignment of all its labels, which a page then says only once."""
    stretched: tuple[float, float] | None = None
    """The size of the picture that its pixels are for. In a wider one they stretch to fill it."""


Shape = Rect | Circle | Segment | Outline | Label | Bitmap | Group
